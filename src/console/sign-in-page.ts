// The page on which a person lets an MCP client use Tiller.
import { html } from "hono/html";
import style from "../generated/sign-in-style.txt";
import { GRANT_SCOPES, type GrantScope } from "../protocol/accounts.ts";
import { type Page, renderPage } from "./page.ts";

export interface SignIn {
  client: { name: string; redirectUri: string; isLocal: boolean };
  ticked: readonly GrantScope[];
  /** What was wrong with the last answer. */
  complaint?: string;
}

const MEANINGS: Record<GrantScope, string> = {
  read: "See pages, files and runs",
  execute: "Open browsers, act in them with the key's saved logins, and run automations",
  inference: "Call the model, at your cost",
};

export function signInPage({ client, ticked, complaint }: SignIn): Promise<Page> {
  const { protocol, host } = new URL(client.redirectUri);
  const isOnTheWeb = protocol === "https:" && !client.isLocal;
  const receiver = protocol.startsWith("http") ? host : `${protocol}//${host}`;
  const body = html`<main><h1>Connect an application</h1>
    <p>An application that calls itself <b><bdi>${client.name}</bdi></b> asks to use Tiller. Access will be sent to
      <b>${receiver}</b>${isOnTheWeb ? "" : ", a program on this computer"}. Go on only if you have just asked it to connect.</p>
    ${complaint && html`<p role="alert">${complaint}</p>`}
    <form method="post">
      <label>Tiller API key<input name="key" type="password" autocomplete="current-password" required autofocus></label>
      <fieldset><legend>It may</legend>${GRANT_SCOPES.map(
        (scope) =>
          html`<label><input type="checkbox" name="scope" value="${scope}" ${ticked.includes(scope) ? "checked" : ""}><span>${MEANINGS[scope]} (${scope})</span></label>`,
      )}</fieldset>
      <p class="choices"><button name="decision" value="allow">Allow</button><button name="decision" value="deny" class="plain" formnovalidate>Deny</button></p>
    </form>
    <p><small>The application never sees the key. Its access ends when you revoke the grant or the key.</small></p></main>`;
  return renderPage({ title: "Connect an application", style, postsForms: "and is sent on", body });
}
