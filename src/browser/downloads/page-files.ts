// Files that no paused response carried: those that a page made itself, and those that Chrome knew by their first bytes.
import { Buffer } from "node:buffer";
import { PRINTABLE_TYPE } from "../../page/contract.ts";
import { within } from "../../runtime/deadline.ts";
import { ignoreFailure } from "../cdp.ts";
import type { IncomingDownload } from "../host.ts";
import type { OpenTabs } from "../open-tabs.ts";
import type { PageDocument } from "../page-document.ts";
import { printCopy } from "../printing.ts";
import { fetchAgain } from "./saving.ts";
import { lostDownload, noBytes, readHeld } from "./streams.ts";

type Content = Pick<IncomingDownload, "body" | "contentType" | "declaredBytes">;

const PAGE_WAIT_MS = 5000;
const LARGEST_COPY_BYTES = 16 * 1024 * 1024;

/** Once the browser has opened a stream on the blob, the page that made it is free to go. */
async function openBlob(document: PageDocument, url: string): Promise<Content | undefined> {
  const [blob, handle] = await Promise.all([document.call("describeBlob", url), document.blobStream(url)]);
  if (!blob || !handle) return;
  await document.cdp.send("IO.read", { handle, size: 1 });
  void ignoreFailure(document.call("releaseBlob", url));
  return { body: readHeld(document.cdp, handle, 0), contentType: blob.type, declaredBytes: blob.size };
}

/** A blob's address names the origin that made it, whatever its content says. */
async function* printBlob(
  browser: OpenTabs,
  url: string,
  { body, declaredBytes = 0 }: Content,
): AsyncGenerator<Uint8Array> {
  if (declaredBytes > LARGEST_COPY_BYTES) throw lostDownload("The page is too large to print.");
  const copy = Buffer.concat(await Array.fromAsync(body)).toString();
  yield* printCopy(browser, new URL(url).origin, copy);
}

async function blobContent(browser: OpenTabs, frameId: string, url: string): Promise<Content> {
  const frames = browser.tabs.flatMap((tab) => [...tab.frames.values()]);
  for (const { document } of frames.sort((a, b) => Number(b.id === frameId) - Number(a.id === frameId))) {
    const content = await within(PAGE_WAIT_MS, openBlob(document, url)).catch(() => undefined);
    if (content?.contentType === PRINTABLE_TYPE)
      return { contentType: "application/pdf", body: printBlob(browser, url, content) };
    if (content) return content;
  }
  return { body: noBytes("The page no longer holds the file.") };
}

async function dataContent(url: string): Promise<Content> {
  const response = await fetch(url).catch(() => undefined);
  return {
    contentType: response?.headers.get("content-type") ?? "",
    body: response?.body ?? noBytes("The link's data is malformed."),
  };
}

async function contentAt(browser: OpenTabs, frameId: string, url: string): Promise<Content> {
  if (url.startsWith("blob:")) return blobContent(browser, frameId, url);
  if (url.startsWith("data:")) return dataContent(url);
  const frame = browser.findFrame(frameId)?.frame;
  if (frame && !frame.isPosting) return { body: fetchAgain(browser, url, frame.url) };
  return { body: noBytes("The response was not marked as a file, and it is not safe to ask for it a second time.") };
}

export async function capturePageFile(
  browser: OpenTabs,
  frameId: string,
  url: string,
  suggested: string | undefined,
): Promise<void> {
  const tab = browser.findFrame(frameId)?.tab;
  const stopExpecting = browser.host.expectDownload();
  const saving = contentAt(browser, frameId, url).then((content) => {
    stopExpecting();
    return browser.host.download({ ...content, url, suggested });
  });
  if (url.startsWith("blob:")) tab?.hold.keepOpenDuring(saving);
  await saving;
  browser.changes.announce();
}
