import { z } from "zod";
import { holdsSecret, printCopy, printPage } from "../browser/printing.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Download } from "../protocol/observation.ts";
import { findPlaceholders } from "../secrets/placeholders.ts";
import { defineAction } from "./declaration.ts";

/** The page itself is printed unless it shows a secret, or has a frame that cannot say. Then a clean copy is. */
async function printSafely(access: TabAccess): Promise<AsyncIterable<Uint8Array>> {
  const { browser, tab } = access;
  if (!browser.host.hasSecrets) return printPage(tab.cdp);
  const copies = await Promise.all(
    access.inEveryFrame((document) => access.ask(document, "printableCopy", undefined)).values(),
  );
  const isClean = (copy: string | undefined): boolean =>
    copy !== undefined && !holdsSecret(browser.host, copy) && findPlaceholders(copy).length === 0;
  if (copies.every(isClean)) return printPage(tab.cdp);
  return printCopy(browser, await access.ask(tab.top.document, "origin", undefined), copies[0] ?? "");
}

/** Prints the active tab to one of the session's downloads. */
export async function printToDownload(access: TabAccess): Promise<Download> {
  const { browser, tab, deadline } = access;
  const [title, body] = await Promise.all([access.ask(tab.top.document, "title", undefined), printSafely(access)]);
  const file = { url: tab.url, suggested: `${title || "page"}.pdf`, contentType: "application/pdf", body };
  const download = await deadline.race(browser.host.download(file));
  if (download.state === "completed") return download;
  throw new TillerError("not_actionable", `There is no PDF. ${download.error}`);
}

export const pdf = defineAction({
  name: "pdf",
  description: "Print the page to a PDF, which is listed in downloads",
  params: z.strictObject({}),
  async run({ access }) {
    await printToDownload(access);
  },
});
