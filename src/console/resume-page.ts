// The page on which a person answers a waiting run. Only taking over a challenge needs a script.
import { html } from "hono/html";
import style from "../generated/resume-style.txt";
import takeOverScript from "../generated/take-over.txt";
import type { Waiting } from "../protocol/waiting.ts";
import { type Markup, type Page, renderPage } from "./page.ts";

export interface Asking {
  waiting: Waiting;
  /** The automation's name, if the run has one. */
  automation?: string;
  runId: string;
  /** A JPEG in Base64. */
  picture?: string;
  /** What was wrong with the last answer. */
  complaint?: string;
}

const page = (title: string, body: Markup, script?: string): Promise<Page> =>
  renderPage({ title, style, script, postsForms: true, body: html`<main><h1>${title}</h1>${body}</main>` });

const choice = (yes: string, no: string): Markup =>
  html`<form method="post" class="choices"><button name="approve" value="true">${yes}</button><button name="approve" value="false" class="plain">${no}</button></form>`;

function questionOf({ waiting: { reason, prompt, secret, control, values = [] }, picture }: Asking): Markup {
  const image =
    picture && html`<img id="screen" alt="The page in the run's browser" src="data:image/jpeg;base64,${picture}">`;
  if (reason === "ask")
    return html`<form method="post"><label>${prompt}<input name="value" type="${secret ? "password" : "text"}" autocomplete="one-time-code" autocapitalize="off" required autofocus></label><button>Send</button></form>`;
  if (reason === "challenge")
    return html`<p>${prompt} Taps and drags on the picture go to the live page. Pinch to zoom.</p><div class="stage">${image ?? html`<img id="screen" alt="The page in the run's browser">`}</div>
      <form id="typing" class="choices"><input aria-label="Text to type" autocapitalize="off" autocomplete="off"><button class="plain">Type</button></form>
      <p class="choices" id="keys">${["Enter", "Backspace", "Up", "Down"].map((key) => html`<button class="plain" value="${key}">${key}</button>`)}</p>
      <p role="alert" id="trouble"></p>${choice("Hand back", "Give up")}`;
  return html`<p>${prompt}</p>${control?.context && html`<blockquote>${control.context}</blockquote>`}
    <dl>${values.map(({ label, value }) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>${image}${choice("Approve", "Decline")}`;
}

export function resumePage(asking: Asking): Promise<Page> {
  const { waiting, automation, runId, complaint } = asking;
  const minutes = Math.max(1, Math.floor((Date.parse(waiting.expires_at) - Date.now()) / 60_000));
  const body = html`<p>${automation ? html`The automation <b>${automation}</b>` : `The run ${runId}`} is working on <b>${waiting.site}</b>.</p>
    ${complaint && html`<p role="alert">${complaint}</p>`}${questionOf(asking)}
    <p><small>It waits about ${minutes} more ${minutes === 1 ? "minute" : "minutes"}.${waiting.secret ? " Your answer can be typed on that site alone, and is never shown." : ""}</small></p>`;
  const title = { ask: "An answer is needed", withheld: "An approval is needed", challenge: "A person is needed" };
  return page(title[waiting.reason], body, waiting.reason === "challenge" ? takeOverScript : undefined);
}

export const noticePage = (title: string, text: string): Promise<Page> => page(title, html`<p>${text}</p>`);
