import { useState } from "preact/hooks";
import type { TriggerAuth } from "../../../protocol/automations.ts";
import { Choice, Form } from "../parts/controls.tsx";
import { Copyable } from "../parts/display.tsx";
import type { Editing } from "./saved.ts";

/** By automation, from its saving until the console is reloaded or signed out of. The API gives a secret only once. */
export const newSecrets = new Map<string, string>();

const PROOFS: Record<TriggerAuth, string> = {
  standard: "A Standard Webhooks signature",
  github: "GitHub's signature",
  token: "The secret as a bearer token",
};

export function Webhook({ automation: { id, trigger_url, auth }, change }: Editing) {
  const [chosen, choose] = useState(auth);
  const secret = newSecrets.get(id);
  return (
    <>
      <p>A POST to this address starts a run. The payload's fields are its inputs.</p>
      <Copyable text={trigger_url} what="the webhook's address" />
      <p>
        {secret
          ? "Copy its secret now. Once you reload the console, it is not shown again."
          : "Its secret was shown once, when the automation was saved."}
      </p>
      {secret && <Copyable text={secret} what="the webhook's secret" />}
      <Form action="Save" done="Saved." onSubmit={() => change({ auth: chosen })}>
        <Choice label="The sender proves itself with" options={PROOFS} value={chosen} onChange={choose} />
      </Form>
    </>
  );
}
