import { useId } from "preact/hooks";
import type { BrowserInfo } from "../../../protocol/session.ts";
import type { CredentialInfo, ProfileInfo } from "../../../protocol/vault.ts";
import { api } from "../api.ts";
import { type Entries, Field, Form, Toggle } from "../parts/controls.tsx";
import { More } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";
import { go } from "../routing.ts";

/** What a session was opened for decides how it is first shown. */
export type Purpose = "watch" | "drive" | "record" | "teach";

const MINUTES = 30;
const PHONE = { widest: 700, viewport: { width: 400, height: 560 } };

export async function startSession(options: object, purpose: Purpose, extractor?: string): Promise<void> {
  const { id } = await api<BrowserInfo>("POST", "/browsers", {
    ttl_seconds: MINUTES * 60,
    // A desktop's page would be too small to tap.
    viewport: innerWidth < PHONE.widest ? PHONE.viewport : undefined,
    // A person's clicks and keys should reach the page as real ones.
    input: "trusted",
    ...options,
  });
  go(`sessions/${id}?${new URLSearchParams({ to: purpose, ...(extractor && { extractor }) })}`);
}

interface StartProps {
  action: string;
  purpose: Purpose;
  /** The extractor that is to be taught another page. */
  extractor?: string;
  needsProfile?: boolean;
}

export function StartForm({ action, purpose, extractor, needsProfile }: StartProps) {
  // A key without the vault scope can still start a session.
  const credentials = useResource<{ credentials: CredentialInfo[] }>("/credentials").value?.credentials;
  const profiles = useResource<{ profiles: ProfileInfo[] }>("/profiles").value?.profiles;
  const listId = useId();
  function start({ text, all }: Entries): Promise<void> {
    const ttl_seconds = Number(text("minutes") ?? MINUTES) * 60;
    return startSession(
      { url: text("url"), ttl_seconds, profile: text("profile"), credential_ids: all("credentials") },
      purpose,
      extractor,
    );
  }
  const profile = (
    <Field
      label="Profile"
      name="profile"
      list={listId}
      required={needsProfile}
      hint="Keeps cookies and sign-ins under this name."
    />
  );
  return (
    <Form action={action} onSubmit={start}>
      <Field
        label="Start at"
        name="url"
        placeholder="https://example.com"
        inputMode="url"
        required={purpose !== "watch"}
      />
      {needsProfile && profile}
      {credentials?.map(({ id, name }) => (
        <Toggle key={id} label={`Attach ${name}`} name="credentials" value={id} />
      ))}
      <More title="Options">
        {!needsProfile && profile}
        <Field label="Minutes until it closes" name="minutes" type="number" min={1} max={360} defaultValue={MINUTES} />
      </More>
      <datalist id={listId}>
        {profiles?.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Form>
  );
}
