// The remote browser's disk is out of reach, so a download's bytes are taken from its response or from the page.
import { Buffer } from "node:buffer";
import { parse as parseDisposition } from "content-disposition";
import { within } from "../runtime/deadline.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import type { IncomingDownload, TabDownload } from "./host.ts";
import type { OpenTabs } from "./open-tabs.ts";
import type { PageDocument } from "./page-document.ts";
import type { Tab } from "./tab.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

const CHUNK_BYTES = 512 * 1024;
const LONGEST_STALL_MS = 60_000;
/** The subtypes that Chrome shows in a tab. It would save any other, and one that is missed here is lost. */
const SHOWN_IN_A_TAB: Record<string, RegExp | undefined> = {
  text: /^(?!(x-)?(csv|tsv|(comma|tab)-separated-values|v?calendar|vcard|vcf|directory|ldif|qif|ofx|rtf|ms-\w+)$)/,
  image: /^(p?jpe?g|(a|x-)?png|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon|x-xbitmap)$/,
  audio: /^(x-)?(mpeg|mp3|mp4|m4a|aac|ogg|webm|wav|flac)$/,
  video: /^(x-)?(mp4|m4v|ogg|webm)$/,
  multipart: /^x-mixed-replace$/,
  application: /^((.*\+)?(xml|json)|(x-)?javascript)$/,
};

function header({ responseHeaders = [] }: Paused, wanted: string): string {
  return responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
}

const mediaType = (paused: Paused): string => (header(paused, "content-type").split(";")[0] ?? "").trim().toLowerCase();

const isAttachment = (paused: Paused): boolean => /^\s*attachment/i.test(header(paused, "content-disposition"));

export function isFile(paused: Paused): boolean {
  if (isAttachment(paused)) return true;
  const [type = "", subtype = ""] = mediaType(paused).split("/");
  return type !== "" && !(Object.hasOwn(SHOWN_IN_A_TAB, type) && SHOWN_IN_A_TAB[type]?.test(subtype));
}

function streamOf(nextChunk: () => Promise<Uint8Array | undefined>): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      async pull(controller) {
        const chunk = await nextChunk();
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      },
    },
    { highWaterMark: 0 },
  );
}

function responseStream(cdp: Cdp, handle: string): ReadableStream<Uint8Array> {
  let isAtEnd = false;
  return streamOf(async () => {
    if (isAtEnd) return;
    const chunk = await within(LONGEST_STALL_MS, cdp.send("IO.read", { handle, size: CHUNK_BYTES }));
    if (!chunk) throw new Error("The download stalled");
    isAtEnd = chunk.eof;
    return Buffer.from(chunk.data, chunk.base64Encoded ? "base64" : "utf8");
  });
}

/** `tab` is given when this was to be its next page. Ending the request would cut the stream, so it stays paused. */
export async function captureResponse(
  browser: OpenTabs,
  cdp: Cdp,
  paused: Paused,
  tab: Tab | undefined,
): Promise<void> {
  const { host, changes } = browser;
  const contentType = mediaType(paused);
  const isPdf = contentType === "application/pdf";
  const state: TabDownload = { isPdf, isInlinePdf: isPdf && !isAttachment(paused), isSaving: true };
  if (tab) tab.download = state;
  changes.announce();
  const taken = await cdp
    .send("Fetch.takeResponseBodyAsStream", { requestId: paused.requestId })
    .catch(() => undefined);
  state.saved = await host.download({
    url: paused.request.url,
    filename: parseDisposition(header(paused, "content-disposition")).parameters.filename,
    contentType,
    declaredBytes: header(paused, "content-encoding")
      ? undefined
      : Number(header(paused, "content-length")) || undefined,
    body: taken ? responseStream(cdp, taken.stream) : "The browser did not hand over the response.",
  });
  if (taken) void ignoreFailure(cdp.send("IO.close", { handle: taken.stream }));
  state.isSaving = false;
  if (tab) browser.closeIfUnused(tab);
  changes.announce();
}

type Content = Pick<IncomingDownload, "body" | "contentType" | "declaredBytes">;

async function blobContent(documents: readonly PageDocument[], url: string): Promise<Content> {
  for (const document of documents) {
    const blob = await within(2000, document.call("describeBlob", url)).catch(() => undefined);
    if (!blob) continue;
    let start = 0;
    const body = streamOf(async () => {
      if (start >= blob.size) return;
      const base64 = await document.call("readBlob", { url, start, end: start + CHUNK_BYTES });
      start += CHUNK_BYTES;
      return Buffer.from(base64, "base64");
    });
    return { body, contentType: blob.type, declaredBytes: blob.size };
  }
  return { contentType: "", body: "The page no longer holds the file." };
}

async function dataContent(url: string): Promise<Content> {
  const response = await fetch(url).catch(() => undefined);
  return {
    contentType: response?.headers.get("content-type") ?? "",
    body: response?.body ?? "The link's data is malformed.",
  };
}

/** A file that the page made itself, which no response carries. */
export async function capturePageFile(
  browser: OpenTabs,
  frameId: string,
  url: string,
  filename: string | undefined,
): Promise<void> {
  const origin = browser.findFrame(frameId)?.frame;
  if (url.startsWith("http") && origin?.downloadsTaken) return void origin.downloadsTaken--;
  const frames = browser.tabs
    .flatMap((tab) => [...tab.frames.values()])
    .sort((a, b) => Number(b.id === frameId) - Number(a.id === frameId));
  let content: Content = {
    contentType: "",
    body: "The response had no type, or was made by a service worker, so its bytes could not be taken.",
  };
  if (url.startsWith("blob:"))
    content = await blobContent(
      frames.map(({ document }) => document),
      url,
    );
  if (url.startsWith("data:")) content = await dataContent(url);
  await browser.host.download({ ...content, url, filename });
  browser.changes.announce();
}
