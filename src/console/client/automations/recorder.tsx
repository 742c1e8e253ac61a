// What a session or a run has done so far, as steps to save as an automation.

import { useState } from "preact/hooks";
import type { AutomationSummary } from "../../../protocol/automations.ts";
import type { ScriptItem } from "../../../protocol/script.ts";
import { api, failedWith } from "../api.ts";
import { Button, type Entries, Field, Form } from "../parts/controls.tsx";
import { Empty, Loaded, Warnings } from "../parts/display.tsx";
import { useLoaded } from "../parts/use-resource.ts";
import { go } from "../routing.ts";
import { candidatesOf, InputMarks, inputsOf, type Marks } from "./input-marks.tsx";
import { allItems, itemAt, withoutItems } from "./script-items.ts";
import { Steps } from "./steps.tsx";
import { lacksPassword, PasswordFields, withPassword } from "./typed-password.tsx";
import { newSecrets } from "./webhook.tsx";
import { itemText, type SavedRun } from "./wording.ts";

const REFRESH_MS = 5000;

/** The warning in the words of the list of steps, or none if it is beside the point here. */
function reworded(warning: string, { script }: SavedRun, dropped: ScriptItem[]): string[] {
  const [place = ""] = /^script\[\S+/.exec(warning) ?? [];
  const item = itemAt(script, place);
  // The form asks for that password instead.
  if (warning.includes("the variable {{password}}") || (item && dropped.includes(item))) return [];
  return [item ? `The step “${itemText(item)}”${warning.slice(place.length)}` : warning];
}

/** `slips` are the clicks and drags on no control that the person has taken back, as JSON. */
async function record(source: string, marks: Marks, slips: string[]) {
  const scriptWith = (inputs?: object) =>
    api<{ run: SavedRun; warnings: string[] }>("POST", `${source}/script`, { inputs });
  const plain = await scriptWith();
  const candidates = candidatesOf(plain.run.script);
  const inputs = inputsOf(candidates, marks);
  const { run, warnings } = Object.keys(inputs).length > 0 ? await scriptWith(inputs) : plain;
  const dropped = allItems(run.script).filter(({ action }) => slips.includes(JSON.stringify(action)));
  return {
    run: { ...run, script: withoutItems(run.script, dropped) } as SavedRun,
    candidates,
    warnings: warnings.flatMap((warning) => reworded(warning, run, dropped)),
  };
}

interface RecorderProps {
  /** The path of a browser or a run. */
  source: string;
  /** Given while more steps may come. */
  changes?: number;
  isShown?: boolean;
  onSaved?(): Promise<unknown>;
}

export function Recorder({ source, changes, isShown = true, onSaved }: RecorderProps) {
  const [marks, setMarks] = useState<Marks>({});
  const [slips, setSlips] = useState<string[]>([]);
  const removal = (item: ScriptItem) =>
    item.action?.type.endsWith("_at") && (
      <Button
        class="small"
        aria-label={`Remove: ${itemText(item)}`}
        onClick={() => setSlips([...slips, JSON.stringify(item.action)])}
      >
        Remove
      </Button>
    );
  const load = () =>
    record(source, marks, slips).catch((error: unknown) =>
      failedWith(error, "conflict") ? null : Promise.reject(error),
    );
  const recording = useLoaded(
    JSON.stringify([isShown && changes, marks, slips]),
    async (): Promise<Awaited<ReturnType<typeof load>> | undefined> => (isShown ? load() : recording.value),
    () => (isShown && changes !== undefined ? REFRESH_MS : undefined),
  );

  async function save(entries: Entries): Promise<void> {
    const { run } = await record(source, marks, slips);
    const create = (saved: SavedRun) =>
      api<AutomationSummary & { secret: string }>("POST", "/automations", {
        name: entries.text("name"),
        run: { ...saved, trace: true },
      });
    const { id, secret } = await (lacksPassword(run) ? withPassword(run, entries, create) : create(run));
    newSecrets.set(id, secret);
    go(`automations/${id}`);
    await onSaved?.();
  }

  return (
    <Loaded from={recording}>
      {(recorded) => {
        if (!recorded) return <Empty>Nothing has been done that a script could repeat.</Empty>;
        const { run, candidates, warnings } = recorded;
        if (changes !== undefined && !run.url && run.script?.length === 1 && run.script[0]?.action?.type === "navigate")
          return (
            <Empty>
              Do the job once: take over, then click and type on the picture, or use the controls under Tree. Your steps
              appear here. To read something from the page, pick it under Values.
            </Empty>
          );
        return (
          <>
            <Steps run={run} beside={removal} />
            <InputMarks candidates={candidates} marks={marks} onChange={setMarks} />
            <Warnings texts={warnings} />
            <Form action="Save automation" onSubmit={save}>
              {lacksPassword(run) && <PasswordFields run={run} />}
              <Field label="Automation name" name="name" maxLength={200} autocapitalize="sentences" required />
            </Form>
          </>
        );
      }}
    </Loaded>
  );
}
