import type { AutomationSummary } from "../../../protocol/automations.ts";
import { api } from "../api.ts";
import { dateTime, parseJson } from "../format.ts";
import { Button, type Entries, Field, Form, Lines, Toggle } from "../parts/controls.tsx";
import { Card, Loaded, More, Table } from "../parts/display.tsx";
import { useLoaded } from "../parts/use-resource.ts";
import type { AutomationInfo, Editing } from "./saved.ts";

function Versions({ automation: { id, version: current }, change }: Editing) {
  const path = `/automations/${id}/versions`;
  const list = useLoaded(String(current), () => api<{ versions: AutomationSummary[] }>("GET", `${path}?limit=20`));
  const restore = async (version: number): Promise<void> =>
    change({ run: (await api<AutomationInfo>("GET", `${path}/${version}`)).run });
  return (
    <Loaded from={list}>
      {({ versions }) => (
        <Table
          rows={versions}
          columns={{
            Version: ({ version }) => version,
            Saved: ({ updated_at }) => dateTime(updated_at),
            "": ({ version }) =>
              version !== current && (
                <Button
                  class="small"
                  aria-label={`Restore the steps of version ${version}`}
                  onClick={() => restore(version)}
                >
                  Restore its steps
                </Button>
              ),
          }}
        />
      )}
    </Loaded>
  );
}

export function Settings({ automation, change }: Editing) {
  const { name, run, notify, version } = automation;
  const asks = run.on_challenge === "ask" || run.on_withheld === "ask";
  function save({ text, has }: Entries): Promise<void> {
    const waiting = has("asks") ? "ask" : undefined;
    return change({
      name: text("name"),
      notify: has("notify") ? (notify ?? { on: "change", output: "output" }) : null,
      run: {
        ...run,
        ...(has("asks") !== asks && { on_challenge: waiting, on_withheld: waiting }),
        callback_url: text("callback"),
        trace: has("trace"),
      },
    });
  }
  // Fields that a restored version or the JSON has changed start afresh.
  const shown = JSON.stringify([name, run.callback_url, run.trace, asks, notify]);
  return (
    <Card title="Settings">
      <Form action="Save settings" done="Saved." onSubmit={save}>
        <div key={shown} class="stack">
          <Field label="Name" name="name" defaultValue={name} required />
          <Field
            label="Post each result to"
            name="callback"
            inputMode="url"
            placeholder="https://example.com/results"
            defaultValue={run.callback_url}
          />
          <Toggle label="Only when the result has changed" name="notify" defaultChecked={notify !== null} />
          <Toggle label="Keep a screenshot of every step" name="trace" defaultChecked={run.trace === true} />
          <Toggle label="Wait for a person at a challenge or a risky step" name="asks" defaultChecked={asks} />
        </div>
      </Form>
      <More title="Edit as JSON">
        <Form
          action="Save JSON"
          done="Saved."
          onSubmit={({ text }) => change({ run: parseJson(text("run") ?? "", "The run") })}
        >
          <Lines key={version} label="The saved run" name="run" rows={16} defaultValue={JSON.stringify(run, null, 2)} />
        </Form>
      </More>
      <More title="Versions">
        <Versions automation={automation} change={change} />
      </More>
    </Card>
  );
}
