import { useState } from "preact/hooks";
import type { RunAccepted } from "../../../protocol/runs.ts";
import type { ScriptItem } from "../../../protocol/script.ts";
import { api } from "../api.ts";
import { Button, CopyButton, type Entries, Form } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Heading, Loaded } from "../parts/display.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { useResource } from "../parts/use-resource.ts";
import { go } from "../routing.ts";
import { RunTable } from "../runs/list.tsx";
import { InputFields, startingVariables, variablesIn } from "./input-fields.tsx";
import type { AutomationInfo, Editing } from "./saved.ts";
import { Schedule } from "./schedule.tsx";
import { withoutItems } from "./script-items.ts";
import { Settings } from "./settings.tsx";
import { SNIPPETS } from "./snippets.ts";
import { Steps } from "./steps.tsx";
import { newSecrets, Webhook } from "./webhook.tsx";
import { itemText } from "./wording.ts";

const REFRESH_MS = 10_000;

const Snippet = ({ code, language }: { code: string; language: string }) => (
  <>
    <pre>{code}</pre>
    <div class="row">
      <CopyButton text={code} what={`as ${language}`} />
      <small>It reads your key from TILLER_API_KEY.</small>
    </div>
  </>
);

function SavedSteps({ automation: { run }, change }: Editing) {
  const [isEditing, setEditing] = useState(false);
  const removal = (item: ScriptItem) =>
    isEditing && (
      <Button
        class="small"
        aria-label={`Remove: ${itemText(item)}`}
        onClick={() => change({ run: { ...run, script: withoutItems(run.script, [item]) } })}
      >
        Remove
      </Button>
    );
  return (
    <Card title="Steps">
      <Steps run={run} beside={removal} />
      {run.script && (
        <Button class="small" onClick={() => setEditing(!isEditing)}>
          {isEditing ? "Done" : "Remove steps"}
        </Button>
      )}
    </Card>
  );
}

function Details(editing: Editing) {
  const { id, name, version, inputs, run } = editing.automation;
  const [typed, setTyped] = useState<Record<string, unknown>>();
  const call = { origin: location.origin, id, variables: typed ?? startingVariables(inputs, run.variables) };
  const snippets = Object.entries(SNIPPETS).map(([language, write]) => [
    language,
    () => <Snippet code={write(call)} language={language} />,
  ]);
  async function start(entries: Entries): Promise<void> {
    // A file that an input names may be uploaded only if the run is given it.
    const variables = variablesIn(inputs, entries);
    const file_ids = Object.values(variables)
      .flat()
      .filter((value) => /^file_[\da-f]{32}$/.test(String(value)));
    go(`runs/${(await api<RunAccepted>("POST", `/automations/${id}/runs`, { variables, file_ids })).id}`);
  }
  return (
    <>
      <Heading title={name}>
        <small>Version {version}</small>
        <span class="last" />
        <DeleteButton
          path={`/automations/${id}`}
          name={name}
          consequence="Its schedule and its webhook will stop."
          onDone={() => go("automations")}
        />
      </Heading>
      <div class="halves">
        <div class="stack">
          <Card title="Run it">
            <Form action="Run now" onSubmit={start} onInput={(entries) => setTyped(variablesIn(inputs, entries))}>
              <InputFields inputs={inputs} saved={run.variables} />
            </Form>
          </Card>
          <Schedule {...editing} />
          <Card title="Call it from code">
            {newSecrets.has(id) && <small>For a webhook or a callback, copy the secret under Webhook now.</small>}
            <Tabs panels={{ ...Object.fromEntries(snippets), Webhook: () => <Webhook {...editing} /> }} />
          </Card>
        </div>
        <div class="stack">
          <SavedSteps {...editing} />
          <Card title="Its runs">
            <RunTable filter={{ automation_id: id }} />
          </Card>
          <Settings {...editing} />
        </div>
      </div>
    </>
  );
}

export function Automation({ id }: { id: string }) {
  const path = `/automations/${id}`;
  const saved = useResource<AutomationInfo>(path, () => REFRESH_MS);
  const change = (fields: object): Promise<void> =>
    api<void>("PATCH", path, { ...fields, version: saved.value?.version }).finally(saved.reload);
  return <Loaded from={saved}>{(automation) => <Details automation={automation} change={change} />}</Loaded>;
}
