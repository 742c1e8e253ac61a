import { useState } from "preact/hooks";
import type { StepTrace } from "../../../protocol/runs.ts";
import { duration } from "../format.ts";
import { Badge, Empty, More, Warnings } from "../parts/display.tsx";
import { Screenshot } from "../parts/stored-file.tsx";
import { dialogText } from "../sessions/happenings.tsx";

function StepDetails({ step }: { step: StepTrace }) {
  const { index, url, screenshot, error, healed, warnings = [], messages, dialogs = [], requests, tree_diff } = step;
  return (
    <div class="stack">
      {error && <p class="problem">{error.message}</p>}
      <Warnings
        texts={[
          ...warnings.map(({ path, reason }) => `${path}: ${reason}`),
          ...(healed ? [`${healed.from} has become ${healed.to}.`] : []),
        ]}
      />
      {[...messages.map(({ text }) => `The page said “${text}”`), ...dialogs.map(dialogText)].map((text) => (
        <p key={text}>{text}</p>
      ))}
      <code class="faint">{[step.description, url].filter(Boolean).join(" → ")}</code>
      {screenshot && <Screenshot id={screenshot} alt={`The page after step ${index + 1}`} />}
      {tree_diff && (
        <More title="What changed on the page">
          <pre>{tree_diff}</pre>
        </More>
      )}
      {requests.length > 0 && (
        <More title="Requests">
          <pre>{requests.map(({ method, url, status }) => `${status ?? "no answer"} ${method} ${url}`).join("\n")}</pre>
        </More>
      )}
    </div>
  );
}

/** Its picture is fetched only once it is opened. */
function Step({ step, startsOpen }: { step: StepTrace; startsOpen: boolean }) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  const { description = "", type, status, duration_ms } = step;
  // The words around a control only tell it from others, and are in the details.
  const subject = description === type ? "" : description.replace(/(?<=^\w+ "[^"]*") in ".*/s, "");
  return (
    <li>
      <details
        open={isOpen}
        onToggle={({ currentTarget }) => currentTarget.open !== isOpen && choose(currentTarget.open)}
      >
        <summary>
          <b>{type.replace("_", " ")}</b> {subject} {status !== "succeeded" && <Badge status={status} />}{" "}
          {duration_ms !== undefined && <small>{duration(duration_ms)}</small>}
        </summary>
        {isOpen && <StepDetails step={step} />}
      </details>
    </li>
  );
}

export function Trace({ steps, opensLast }: { steps: StepTrace[]; opensLast: boolean }) {
  if (steps.length === 0) return <Empty>No steps.</Empty>;
  return (
    <ol class="steps trace">
      {steps.map((step) => (
        <Step key={step.index} step={step} startsOpen={opensLast && step === steps.at(-1)} />
      ))}
    </ol>
  );
}
