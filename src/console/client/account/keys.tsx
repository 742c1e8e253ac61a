import { useState } from "preact/hooks";
import type { IssuedKey, KeyInfo } from "../../../protocol/accounts.ts";
import type { Scope } from "../../../protocol/caller.ts";
import { api } from "../api.ts";
import { count, dateTime } from "../format.ts";
import { type Entries, Field, Form, Toggle } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Copyable, Heading, Loaded, Table } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";
import { useCredentials } from "./credentials.tsx";

const SCOPES: Record<Exclude<Scope, "admin">, string> = {
  read: "see pages, runs and files",
  execute: "open browsers, act and start runs",
  inference: "use a model",
  vault: "manage credentials and profiles",
  manage: "make and revoke keys",
};

function KeyForm({ onIssued }: { onIssued(key: IssuedKey): void }) {
  const [isLimited, limit] = useState(false);
  const credentials = useCredentials().value?.credentials ?? [];
  async function issue({ text, all, form }: Entries): Promise<void> {
    const credential_ids = isLimited ? all("credentials") : undefined;
    onIssued(await api("POST", "/keys", { name: text("name"), scopes: all("scopes"), credential_ids }));
    form.reset();
    limit(false);
  }
  return (
    <Form action="Make key" onSubmit={issue}>
      <Field label="Name" name="name" placeholder="Billing server" required />
      {Object.entries(SCOPES).map(([scope, meaning]) => (
        <Toggle
          key={scope}
          label={`${scope}: ${meaning}`}
          name="scopes"
          value={scope}
          defaultChecked={scope === "read" || scope === "execute"}
        />
      ))}
      <Toggle label="Limit it to some credentials" checked={isLimited} onChange={limit} />
      {isLimited &&
        credentials.map(({ id, name }) => <Toggle key={id} label={`May use ${name}`} name="credentials" value={id} />)}
    </Form>
  );
}

export function Keys() {
  const list = useResource<{ keys: KeyInfo[] }>("/keys");
  const [issued, setIssued] = useState<IssuedKey>();
  function show(key: IssuedKey | undefined): void {
    setIssued(key);
    list.reload();
  }
  return (
    <>
      <Heading title="Keys" />
      {issued && (
        <div class="card stack notable" role="status">
          <p>Copy the key for {issued.name} now. It is not shown again.</p>
          <Copyable text={issued.key} what="the key" />
        </div>
      )}
      <div class="columns">
        <Card>
          <Loaded from={list}>
            {({ keys }) => (
              <Table
                rows={keys}
                keyOf={({ id }) => id}
                empty="No keys yet, beside the operator's own."
                columns={{
                  Name: ({ name }) => name,
                  Scopes: ({ scopes }) => scopes.join(", "),
                  "May use": ({ credential_ids }) =>
                    credential_ids ? count(credential_ids.length, "credential") : "All credentials",
                  Made: ({ created_at }) => dateTime(created_at),
                  "": ({ id, name }) => (
                    <DeleteButton
                      verb="Revoke"
                      path={`/keys/${id}`}
                      name={name}
                      consequence="Calls with it, and the schedules and webhooks that it saved, will stop."
                      onDone={() => show(id === issued?.id ? undefined : issued)}
                    />
                  ),
                }}
              />
            )}
          </Loaded>
        </Card>
        <Card title="New key">
          <KeyForm onIssued={show} />
        </Card>
      </div>
    </>
  );
}
