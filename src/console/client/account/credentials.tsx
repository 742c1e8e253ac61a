import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CredentialInfo } from "../../../protocol/vault.ts";
import { api } from "../api.ts";
import { Button, type Entries, Field, Form, Lines, Toggle } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Copyable, Heading, Loaded, Table } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";

export const useCredentials = () => useResource<{ credentials: CredentialInfo[] }>("/credentials");

function CredentialForm({ saved, onDone }: { saved: CredentialInfo | undefined; onDone(): void }) {
  const nameField = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (saved && nameField.current?.focus()), [saved]);
  async function save({ text, has, data, form }: Entries): Promise<void> {
    if (has("no_totp") && text("totp"))
      throw new Error("Either give a new one-time-code secret or remove it, not both.");
    await api(saved ? "PATCH" : "POST", saved ? `/credentials/${saved.id}` : "/credentials", {
      name: text("name"),
      value: data.get("value") || undefined,
      totp_secret: has("no_totp") ? null : text("totp"),
      allowed_origins: text("origins")
        ?.split(/[\s,]+/)
        .filter(Boolean),
    });
    form.reset();
    onDone();
  }
  const secret = { type: "password", autocomplete: "new-password" } as const;
  return (
    <Card title={saved ? "Change credential" : "New credential"}>
      <Form action="Save" onSubmit={save} beside={saved && <Button onClick={onDone}>Cancel</Button>}>
        <Field label="Name" name="name" ref={nameField} placeholder="Shop login" defaultValue={saved?.name} required />
        <Field
          label="Value"
          name="value"
          {...secret}
          placeholder={saved && "Unchanged"}
          required={!saved}
          hint="It is never shown again."
        />
        <Lines
          label="Allowed origins"
          name="origins"
          placeholder="https://shop.example.com"
          defaultValue={saved?.allowed_origins.join("\n")}
          hint="It can be typed only there. To add one later, give the value again."
          required
        />
        <Field
          label="One-time-code secret"
          name="totp"
          {...secret}
          placeholder={saved?.totp_placeholder ? "Unchanged" : "Optional"}
          hint="The setup key that an authenticator app would take."
        />
        {saved?.totp_placeholder && <Toggle label="Remove the one-time-code secret" name="no_totp" />}
      </Form>
    </Card>
  );
}

export function Credentials() {
  const list = useCredentials();
  const [edited, edit] = useState<CredentialInfo>();
  function done(): void {
    edit(undefined);
    list.reload();
  }
  return (
    <>
      <Heading title="Credentials" />
      <div class="columns">
        <Card>
          <Loaded from={list}>
            {({ credentials }) => (
              <Table
                rows={credentials}
                keyOf={({ id }) => id}
                empty="No credentials yet. A credential is a password that Tiller types for a placeholder, and never shows."
                columns={{
                  Name: ({ name }) => name,
                  Placeholders: ({ placeholder, totp_placeholder }) =>
                    [placeholder, totp_placeholder].map(
                      (text) => text && <Copyable key={text} text={text} what={text} />,
                    ),
                  Origins: ({ allowed_origins }) => allowed_origins.join(", "),
                  "": (credential) => (
                    <div class="row">
                      <Button class="small" aria-label={`Edit ${credential.name}`} onClick={() => edit(credential)}>
                        Edit
                      </Button>
                      <DeleteButton
                        path={`/credentials/${credential.id}`}
                        name={credential.name}
                        consequence="Its value cannot be recovered."
                        onDone={credential.id === edited?.id ? done : list.reload}
                      />
                    </div>
                  ),
                }}
              />
            )}
          </Loaded>
        </Card>
        <CredentialForm key={edited?.id} saved={edited} onDone={done} />
      </div>
    </>
  );
}
