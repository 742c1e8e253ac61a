// Pages as PDFs.
import { Buffer } from "node:buffer";
import { within } from "../runtime/deadline.ts";
import { type Cdp, ignoreFailure } from "./cdp.ts";
import { lostDownload, readHeld } from "./downloads/streams.ts";
import type { BrowserHost } from "./host.ts";
import type { OpenTabs } from "./open-tabs.ts";
import { openSparePage } from "./spare-page.ts";

const LOAD_WAIT_MS = 10_000;
const PRINT_WAIT_MS = 60_000;
/** For a page that has no origin of its own. Nothing is requested from it. */
const NO_ORIGIN = "https://print.example.com";

export async function* printPage(cdp: Cdp): AsyncGenerator<Uint8Array> {
  const options = { transferMode: "ReturnAsStream", printBackground: true, preferCSSPageSize: true } as const;
  const printed = await within(PRINT_WAIT_MS, cdp.send("Page.printToPDF", options)).catch(() => undefined);
  if (!printed?.stream) throw lostDownload("The browser could not print the page.");
  yield* readHeld(cdp, printed.stream);
}

/** Whether the markup holds a secret, if only once its tags are gone. */
export function holdsSecret({ redact }: Pick<BrowserHost, "redact">, html: string): boolean {
  const texts = ["", " "].map((gap) => html.replace(/<[^>]*>/g, gap));
  return [html, ...texts].some((text) => redact(text) !== text);
}

/**
 * Prints markup that a page wrote down, from a spare page of the same origin where no script runs. A PDF cannot be
 * searched for secrets afterwards, so they are taken out here.
 */
export async function* printCopy(browser: OpenTabs, origin: string, copy: string): AsyncGenerator<Uint8Array> {
  const { host } = browser;
  const html = host.redact(copy);
  if (holdsSecret(host, html)) throw lostDownload("The page shows a secret in pieces, so it was not printed.");
  // A frame from another site would be loaded afresh, and nothing would have read it.
  const policy = `script-src 'none'${host.hasSecrets ? "; frame-src 'none'; object-src 'none'" : ""}`;
  const url = `${origin.startsWith("http") ? origin : NO_ORIGIN}/?print=${crypto.randomUUID()}`;
  using page = await openSparePage(browser);
  const { cdp } = page;
  const responseHeaders = [
    { name: "content-type", value: "text/html; charset=utf-8" },
    { name: "content-security-policy", value: policy },
  ];
  cdp.on("Fetch.requestPaused", ({ requestId }) => {
    const body = Buffer.from(html).toString("base64");
    void ignoreFailure(cdp.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body }));
  });
  await cdp.send("Fetch.enable", { patterns: [{ urlPattern: url.replace("?", "\\?") }] });
  const loaded = new Promise((resolve) => cdp.on("Page.loadEventFired", resolve));
  if ((await cdp.send("Page.navigate", { url })).errorText) throw lostDownload("The page's copy could not be shown.");
  await within(LOAD_WAIT_MS, loaded);
  yield* printPage(cdp);
}
