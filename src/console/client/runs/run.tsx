import { useState } from "preact/hooks";
import type { AutomationSummary } from "../../../protocol/automations.ts";
import type { RunInfo, StepTrace } from "../../../protocol/runs.ts";
import { api } from "../api.ts";
import { Recorder } from "../automations/recorder.tsx";
import { dateTime, duration, withoutScheme } from "../format.ts";
import { Button, CopyButton } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Badge, Card, Data, Figures, Heading, Loaded, More, Warnings } from "../parts/display.tsx";
import { SaveFile, Screenshot } from "../parts/stored-file.tsx";
import { useLoaded } from "../parts/use-resource.ts";
import { go } from "../routing.ts";
import { Question } from "./question.tsx";
import { Trace } from "./trace.tsx";

interface Traced {
  run: RunInfo;
  steps: StepTrace[];
}

function LastPage({ run: { last_observation: page }, steps }: Traced) {
  const { screenshot, url = page?.url } = steps.at(-1) ?? {};
  if (!screenshot && !page) return null;
  return (
    <Card title="Its last page">
      <code class="faint">{url}</code>
      {screenshot && <Screenshot id={screenshot} alt="The page on which the run failed" />}
      {page && (
        <details open={!screenshot}>
          <summary>As text, after the last finished step</summary>
          <pre>{page.tree}</pre>
        </details>
      )}
    </Card>
  );
}

/** An action's result is the next observation, which the trace shows better. */
const isObservation = (value: unknown): boolean => typeof value === "object" && value !== null && "frame_id" in value;

function Results({ run: { status, output, outputs, changes, files, steps } }: Traced) {
  const result = Object.keys(outputs).length > 0 ? outputs : isObservation(output) ? null : output;
  const said = status === "succeeded" && steps.flatMap(({ messages = [] }) => messages).at(-1)?.text;
  if (result === null && files.length === 0 && !said) return null;
  return (
    <Card title="Result">
      {result === null && said && <p>The page said “{said}”</p>}
      {result !== null && <Data value={result} />}
      <div class="row">
        {result !== null && <CopyButton text={JSON.stringify(result, null, 2)} what="the result as JSON" />}
        {files.map(({ id, filename }) => (
          <SaveFile key={id} id={id} filename={filename} />
        ))}
      </div>
      {changes && (
        <More title="What has changed since the last run">
          <Data value={changes} />
        </More>
      )}
    </Card>
  );
}

function Reuse({ id }: { id: string }) {
  const [isAsked, ask] = useState(false);
  return (
    <Card title="Repeat it">
      {isAsked ? (
        <Recorder source={`/runs/${id}`} />
      ) : (
        <Button onClick={() => ask(true)}>Make an automation of this run</Button>
      )}
    </Card>
  );
}

function Details({ run, steps, reload }: Traced & { reload(): void }) {
  const {
    id,
    status,
    url,
    session_id,
    automation_id,
    created_at,
    started_at,
    finished_at,
    usage,
    waiting,
    error,
    callback,
  } = run;
  const automation = useLoaded(
    id,
    async () => automation_id && api<AutomationSummary>("GET", `/automations/${automation_id}`),
  ).value;
  return (
    <>
      <Heading title={automation ? `Run of ${automation.name}` : url ? `Run on ${withoutScheme(url)}` : "Run"}>
        <span role="status">
          <Badge status={status} />
        </span>
        {automation && <a href={`#automations/${automation_id}`}>Its automation</a>}
        {session_id && <a href={`#sessions/${session_id}`}>{finished_at ? "Its session" : "Watch it"}</a>}
        <code class="last faint">{id}</code>
        {finished_at ? (
          <DeleteButton
            path={`/runs/${id}`}
            name="this run"
            consequence="Its downloads stay."
            onDone={() => go("runs")}
          />
        ) : (
          <Button onClick={() => api("POST", `/runs/${id}/cancel`).then(reload)}>Cancel run</Button>
        )}
      </Heading>
      {error && <p class="problem">{error.message}</p>}
      <Warnings texts={run.warnings} />
      {waiting && (
        <Question
          key={waiting.expires_at}
          waiting={waiting}
          runId={id}
          sessionId={session_id ?? ""}
          onAnswered={reload}
        />
      )}
      <div class="halves">
        <div class="stack">
          {status === "failed" && <LastPage run={run} steps={steps} />}
          <Results run={run} steps={steps} />
          <Figures
            values={{
              Started: dateTime(created_at),
              Took: started_at && finished_at ? duration(Date.parse(finished_at) - Date.parse(started_at)) : undefined,
              Steps: usage.steps,
              "Model calls": usage.inference_calls,
              Tokens: usage.inference_calls ? `${usage.input_tokens} + ${usage.output_tokens}` : undefined,
              Callback: callback ? [callback.state, callback.last_error].filter(Boolean).join(": ") : undefined,
            }}
          />
          {status === "succeeded" && !automation_id && <Reuse id={id} />}
        </div>
        <Card title="Trace">
          <Trace steps={steps} opensLast={status === "succeeded"} />
        </Card>
      </div>
    </>
  );
}

export function Run({ id }: { id: string }) {
  // In this order, so that the trace of a run that has ended is whole.
  const load = async (): Promise<Traced> => ({
    run: await api("GET", `/runs/${id}`),
    ...(await api<Pick<Traced, "steps">>("GET", `/runs/${id}/trace`)),
  });
  const traced = useLoaded(id, load, ({ run }) => {
    if (run.finished_at) return run.callback?.state === "pending" ? 5000 : undefined;
    return run.waiting ? 3000 : 1000;
  });
  return <Loaded from={traced}>{(value) => <Details {...value} reload={traced.reload} />}</Loaded>;
}
