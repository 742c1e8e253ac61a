import { useState } from "preact/hooks";
import { dateTime } from "../format.ts";
import { Button, Choice, type Entries, Field, Form } from "../parts/controls.tsx";
import { Card } from "../parts/display.tsx";
import { cronText, fromCron, hasTime, REPEATS, toCron } from "./cron.ts";
import { InputFields, variablesIn } from "./input-fields.tsx";
import type { Editing } from "./saved.ts";

function Timing({ automation: { schedule, paused, paused_because, next_run_at, ticks }, change }: Editing) {
  if (!schedule) return null;
  const skipped = ticks.filter(({ outcome }) => outcome === "skipped").length;
  return (
    <div class="stack notable" role="status">
      <p>
        <b>{cronText(schedule.cron)}</b> ({schedule.timezone ?? "UTC"}).{" "}
        {next_run_at && `Next: ${dateTime(next_run_at)}, your time.`}
        {paused && (paused_because || "It is paused.")}
        {skipped > 0 && ` Of the last ${ticks.length}, ${skipped} were skipped, as a run was still going.`}
      </p>
      <div class="row">
        <Button class="small" onClick={() => change({ paused: !paused })}>
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button class="small" onClick={() => change({ schedule: null })}>
          Remove schedule
        </Button>
      </div>
    </div>
  );
}

export function Schedule({ automation, change }: Editing) {
  const { schedule, inputs, run } = automation;
  const saved = fromCron(schedule?.cron ?? toCron("day"));
  const [repeat, setRepeat] = useState(saved.repeat);
  const timezone = schedule ? (schedule.timezone ?? "UTC") : Intl.DateTimeFormat().resolvedOptions().timeZone;
  function save(entries: Entries): Promise<void> {
    const { text } = entries;
    return change({
      schedule: { cron: text("cron") ?? toCron(repeat, text("time")), timezone: text("timezone") },
      run: inputs.length > 0 ? { ...run, variables: variablesIn(inputs, entries) } : undefined,
    });
  }
  return (
    <Card title="Schedule">
      <Timing automation={automation} change={change} />
      <Form action={schedule ? "Change schedule" : "Schedule it"} onSubmit={save}>
        <div class="row top">
          <Choice label="Repeat" options={REPEATS} value={repeat} onChange={setRepeat} />
          {hasTime(repeat) && (
            <Field label="At" name="time" type="time" defaultValue={saved.time ?? "09:00"} required />
          )}
          {repeat === "custom" && (
            <Field
              label="Cron expression"
              name="cron"
              defaultValue={schedule?.cron}
              placeholder="0 9 * * mon-fri"
              required
            />
          )}
          <Field label="Time zone" name="timezone" defaultValue={timezone} />
        </div>
        <InputFields inputs={inputs} saved={run.variables} />
        {inputs.length > 0 && <small>Scheduled runs use these values, and so does a call that leaves one out.</small>}
      </Form>
    </Card>
  );
}
