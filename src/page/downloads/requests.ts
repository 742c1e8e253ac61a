// Downloads that the page asks for, and the files that it makes for them.
import { type PageAnswer, PRINTABLE_TYPE } from "../contract.ts";
import { HANDOVER } from "../hook/messages.ts";
import { printableCopy } from "./printable.ts";

const MOST_REQUESTS = 100;
const BLOB_KEPT_MS = 30_000;
/** How long the page is kept from leaving with a file that the session object has not come for. */
const LONGEST_DELAY_MS = 3000;

const blobs = new Map<string, Blob>();
/** By URL, each with what says that it has been taken. */
const untaken = new Map<string, PromiseWithResolvers<void>>();
let requests: PageAnswer<unknown>["downloads"];

export function forgetBlobSoon(url: string): void {
  setTimeout(() => blobs.delete(url), BLOB_KEPT_MS);
}

export function noteBlob(url: string, blob: Blob): void {
  blobs.set(url, blob);
}

/** A frame or popup may be gone before its file is asked for, so the page that made it keeps that, or saves it. */
function takeOver(event: Event): void {
  const { blob, url, filename } = Object((event as CustomEvent).detail);
  if (!(blob instanceof Blob)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (filename === undefined) keepBlob(String(url), blob);
  else saveBlob(blob, String(filename));
}

function keepBlob(url: string, blob: Blob): void {
  blobs.set(url, blob);
  forgetBlobSoon(url);
}

function followLink(href: string, download: string): void {
  Object.assign(document.createElement("a"), { href, download }).click();
}

export function saveBlob(blob: Blob, filename: string): void {
  const url = URL.createObjectURL(blob);
  keepBlob(url, blob);
  followLink(url, filename);
  URL.revokeObjectURL(url);
}

/** A frame that was given a PDF to print is blank: its file is a download already. */
export function savePrintedPage(handOver: (file: { blob: Blob; filename: string }) => boolean): void {
  if (!document.body?.hasChildNodes()) return;
  const blob = new Blob([printableCopy()], { type: PRINTABLE_TYPE });
  const filename = `${document.title.trim() || "page"}.pdf`;
  if (!handOver({ blob, filename })) saveBlob(blob, filename);
}

function noteRequest(url: string, filename: string): void {
  if ((requests?.length ?? 0) < MOST_REQUESTS) requests = [...(requests ?? []), { url: url.slice(0, 4000), filename }];
  if (!blobs.has(url) || untaken.has(url)) return;
  untaken.set(url, Promise.withResolvers());
  setTimeout(releaseBlob, LONGEST_DELAY_MS, url);
}

/** Nothing reaches a page once it has begun to leave, so it leaves when its files have been taken. */
function delayLeaving(event: NavigateEvent): void {
  const { destination, navigationType, cancelable, formData } = event;
  if (!cancelable || formData || destination.sameDocument || navigationType === "traverse") return;
  event.preventDefault();
  void Promise.all(untaken.values().map(({ promise }) => promise)).then(() =>
    navigationType === "reload" ? location.reload() : navigation.navigate(destination.url, { history: navigationType }),
  );
}

export function watchDownloadRequests(): void {
  window.addEventListener(HANDOVER, takeOver, true);
  navigation.addEventListener("navigate", (event) => {
    const { url } = event.destination;
    // A link with a `download` attribute shows in no event of the page's.
    if (event.downloadRequest !== null) return noteRequest(url, event.downloadRequest);
    // A PDF that the page made would go to the browser's viewer, and be lost with the page that holds it.
    if (blobs.get(url.split("#")[0] ?? "")?.type === "application/pdf") {
      event.preventDefault();
      queueMicrotask(() => followLink(url, ""));
    } else if (untaken.size > 0) delayLeaving(event);
  });
}

export function takeDownloadRequests(): PageAnswer<unknown>["downloads"] {
  const taken = requests;
  requests = undefined;
  return taken;
}

export function describeBlob(url: string): { size: number; type: string } | undefined {
  const blob = blobs.get(url);
  return blob && { size: blob.size, type: blob.type };
}

/** Without its type, since the protocol would send text as text. */
export const blobAt = (url: string): Blob | undefined => blobs.get(url)?.slice();

export function releaseBlob(url: string): void {
  untaken.get(url)?.resolve();
  untaken.delete(url);
}
