import { api } from "../api.ts";
import { Button } from "./controls.tsx";

interface DeleteProps {
  path: string;
  name: string;
  /** What the person should know first. */
  consequence: string;
  verb?: string;
  onDone(): void;
}

export const DeleteButton = ({ path, name, consequence, verb = "Delete", onDone }: DeleteProps) => (
  <Button
    class="small"
    aria-label={`${verb} ${name}`}
    question={`${verb} ${name}? ${consequence}`}
    onClick={() => api("DELETE", path).then(onDone)}
  >
    {verb}
  </Button>
);
