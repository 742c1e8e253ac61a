// A route's example as a curl command. Only the body is written by hand; the rest follows from the declaration.
import { shellWord } from "../../text/shell-word.ts";
import type { Route } from "../route.ts";

/** By collection, what its ids are called where that is not its singular and `_ID`. */
const ID_NAMES: Record<string, string> = { profiles: "PROFILE_NAME", triggers: "TRIGGER_ID", resume: "RESUME_ID" };

function addressOf({ path }: Route): string {
  const named = path.replace(/([a-z]+)\/:(\w+)/g, (_, collection: string, parameter: string) => {
    const thing = parameter === "id" ? collection.slice(0, -1) : parameter;
    const name = ID_NAMES[collection] ?? (thing === "version" ? thing : `${thing}_id`).toUpperCase();
    return `${collection}/$${name}`;
  });
  return `"$TILLER${named}"`;
}

function proofOf({ path, scope }: Route): string | undefined {
  if (scope !== "public") return "$TILLER_API_KEY";
  return path.startsWith("/v1/triggers/") ? "$AUTOMATION_SECRET" : undefined;
}

/** Undefined for a route that takes JSON and declares no example. */
export function exampleCall(route: Route): string | undefined {
  const { method, body, consumes, produces, example } = route;
  const isUpload = consumes === "multipart/form-data";
  if ((body ?? consumes) && !isUpload && example === undefined) return undefined;
  const proof = proofOf(route);
  const compact = JSON.stringify(example);
  const isImplied = method === (example || isUpload ? "POST" : "GET");
  const lines = [
    `curl ${isImplied ? "" : `-X ${method} `}${addressOf(route)}`,
    proof && `-H "Authorization: Bearer ${proof}"`,
    isUpload && "-F file=@invoice.pdf",
    example && `-d ${shellWord(compact.length > 90 ? JSON.stringify(example, null, 2) : compact)}`,
    produces === "application/octet-stream" && "--remote-name --remote-header-name",
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}
