// A password that was typed by hand is never recorded. Before the script is saved, a credential takes its place.
import { useState } from "preact/hooks";
import type { CredentialInfo } from "../../../protocol/vault.ts";
import { useCredentials } from "../account/credentials.tsx";
import { api } from "../api.ts";
import { Choice, type Entries, Field } from "../parts/controls.tsx";
import type { SavedRun } from "./wording.ts";

const VARIABLE = '"{{password}}"';

export const lacksPassword = ({ script }: SavedRun): boolean => JSON.stringify(script).includes(VARIABLE);

export function PasswordFields({ run }: { run: SavedRun }) {
  const origin = URL.parse(run.url ?? "")?.origin ?? "";
  const saved =
    useCredentials().value?.credentials.filter(({ allowed_origins }) => allowed_origins.includes(origin)) ?? [];
  const [chosen, choose] = useState("");
  const options = { "": "A new credential", ...Object.fromEntries(saved.map(({ id, name }) => [id, name])) };
  return (
    <fieldset class="stack">
      <legend>The password that you typed was not recorded</legend>
      {saved.length > 0 && <Choice<string> label="Take it from" options={options} value={chosen} onChange={choose} />}
      <input type="hidden" name="credential" value={chosen} />
      {!chosen && (
        <>
          <Field
            label="Password"
            name="password"
            type="password"
            autocomplete="new-password"
            hint="It is kept encrypted, and never shown again."
            required
          />
          <Field label="It may be typed on" name="origin" defaultValue={origin} required />
        </>
      )}
    </fieldset>
  );
}

/** Calls `save` with the run that uses the credential. If that fails, a new credential is not left behind. */
export async function withPassword<Saved>(
  run: SavedRun,
  { text, data }: Entries,
  save: (run: SavedRun) => Promise<Saved>,
): Promise<Saved> {
  const chosen = text("credential");
  const name = `${text("name")?.slice(0, 80)} password`;
  const { id, placeholder } = await (chosen
    ? api<CredentialInfo>("GET", `/credentials/${chosen}`)
    : api<CredentialInfo>("POST", "/credentials", {
        name,
        value: data.get("password"),
        allowed_origins: [text("origin")],
      }));
  const script = JSON.parse(JSON.stringify(run.script).replaceAll(VARIABLE, JSON.stringify(placeholder)));
  try {
    return await save({ ...run, script, credential_ids: [...new Set([...(run.credential_ids ?? []), id])] });
  } catch (error) {
    if (!chosen) await api("DELETE", `/credentials/${id}`);
    throw error;
  }
}
