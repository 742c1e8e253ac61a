import { useState } from "preact/hooks";
import type { AutomationSummary } from "../../../protocol/automations.ts";
import type { RunAccepted, RunSummary } from "../../../protocol/runs.ts";
import { api } from "../api.ts";
import { dateTime, parseJson, withoutScheme } from "../format.ts";
import { Choice, Field, Form, Lines } from "../parts/controls.tsx";
import { Badge, Card, Heading, More, Table } from "../parts/display.tsx";
import { Listing, useListing } from "../parts/listing.tsx";
import { useResource } from "../parts/use-resource.ts";
import { go } from "../routing.ts";

const STATUSES = {
  "": "All",
  waiting: "Waiting for a person",
  running: "Running",
  failed: "Failed",
  succeeded: "Succeeded",
};

/** With `names` of automations by id, each run is called after its own. */
export function RunTable({ filter, names }: { filter: Record<string, string>; names?: Map<string | null, string> }) {
  const list = useListing<RunSummary>("runs", { filter, pauseMs: 3000 });
  const pageOf = ({ url }: RunSummary): string => withoutScheme(url ?? "");
  const link = ({ id }: RunSummary, text: string) => <a href={`#runs/${id}`}>{text}</a>;
  return (
    <Listing from={list}>
      {(runs) => (
        <Table
          rows={runs}
          keyOf={({ id }) => id}
          empty="No runs to show."
          columns={{
            ...(names && {
              Run: (run: RunSummary) => link(run, names.get(run.automation_id) ?? (pageOf(run) || "No page yet")),
            }),
            Started: (run) => (names ? dateTime(run.created_at) : link(run, dateTime(run.created_at))),
            Status: ({ status }) => <Badge status={status} />,
            Note: (run) =>
              run.waiting?.prompt ?? run.error?.message ?? (names && !names.has(run.automation_id) ? "" : pageOf(run)),
          }}
        />
      )}
    </Listing>
  );
}

async function start(run: unknown): Promise<void> {
  go(`runs/${(await api<RunAccepted>("POST", "/runs", run)).id}`);
}

export function RunList() {
  const [status, setStatus] = useState<keyof typeof STATUSES>("");
  const automations = useResource<{ automations: AutomationSummary[] }>("/automations?limit=1000").value?.automations;
  const example = { url: `${location.origin}/demo/prices`, script: [{ action: { type: "text" } }] };
  return (
    <>
      <Heading title="Runs" />
      <div class="columns">
        <Card>
          <div class="row">
            <Choice label="Show" options={STATUSES} value={status} onChange={setStatus} />
          </div>
          <RunTable filter={status ? { status } : {}} names={new Map(automations?.map(({ id, name }) => [id, name]))} />
        </Card>
        <Card title="Give a model a goal">
          <Form
            action="Start goal"
            onSubmit={({ text }) =>
              start({ url: text("url"), goal: text("goal"), trace: true, on_withheld: "ask", on_challenge: "ask" })
            }
          >
            <Field label="Start at" name="url" placeholder="https://example.com" inputMode="url" required />
            <Lines label="Goal" name="goal" hint="This needs a model. A recorded automation does not." required />
          </Form>
          <More title="Or give a run as JSON">
            <Form action="Start run" onSubmit={({ text }) => start(parseJson(text("run") ?? "", "The run"))}>
              <Lines label="The run" name="run" rows={12} defaultValue={JSON.stringify(example, null, 2)} required />
            </Form>
          </More>
        </Card>
      </div>
    </>
  );
}
