// Decides whether a run of an automation with `notify` has news.
import { compareOutputs } from "../output-changes.ts";
import type { RunRecord } from "../records.ts";
import type { Automations } from "./automations.ts";
import type { RunStore } from "./run-store.ts";

/** Both sides of a change are stored in one row, which holds 2 MB. */
const LARGEST_COMPARED = 250_000;

/** Call it as a run that succeeded is published. The first run only sets what later ones are compared with. */
export function noteChanges(runs: RunStore, automations: Automations, { id, automation_id }: RunRecord): void {
  const notify = automation_id ? automations.find(automation_id)?.notify : undefined;
  if (!automation_id || !notify) return;
  const { outputs, output, steps, warnings, callback } = runs.describe(id);
  const value = Object.hasOwn(outputs, notify.output)
    ? outputs[notify.output]
    : notify.output === "output"
      ? output
      : undefined;
  if (JSON.stringify(value ?? null).length > LARGEST_COMPARED) {
    const warning = `"${notify.output}" is over ${LARGEST_COMPARED} characters of JSON, so it was not compared. Keep less.`;
    return void runs.update(id, { warnings: [...warnings, warning] });
  }
  // Each healed step gives one warning, and is no reason for doubt.
  const isInDoubt = (value ?? null) === null || warnings.length > steps.filter(({ healed }) => healed).length;
  const last = automations.baseline(automation_id);
  const { changes, baseline } = last
    ? compareOutputs(last.value, value, notify.key, isInDoubt)
    : { changes: undefined, baseline: value };
  if (last || !isInDoubt) automations.setBaseline(automation_id, baseline);
  if (changes) runs.keepChanges(id, changes);
  runs.update(id, {
    warnings: isInDoubt
      ? [...warnings, `Since this run is in doubt, nothing in "${notify.output}" counts as removed.`]
      : warnings,
    ...(callback &&
      !changes && {
        callback: { url: callback.url, attempts: 0, state: "unchanged" },
        sealedCallbackSecret: undefined,
      }),
  });
}
