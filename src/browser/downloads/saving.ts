import { within } from "../../runtime/deadline.ts";
import { ignoreFailure } from "../cdp.ts";
import type { TabDownload } from "../host.ts";
import type { OpenTabs } from "../open-tabs.ts";
import { openSparePage } from "../spare-page.ts";
import type { Tab } from "../tab.ts";
import { type FileHeaders, isAttachment } from "./file-types.ts";
import { orStartOver } from "./responses.ts";
import { lostDownload } from "./streams.ts";

const GUARD_WAIT_MS = 15_000;

/** What a spare page that asks for a file again is given: its bytes, or why there are none. */
export type SecondAnswer = AsyncIterable<Uint8Array> | string;

/** `tab` is given when the file came in place of its next page. */
export async function saveResponse(
  browser: OpenTabs,
  file: FileHeaders & { url: string; body: AsyncIterable<Uint8Array> },
  tab: Tab | undefined,
): Promise<void> {
  const isPdf = file.contentType === "application/pdf";
  const state: TabDownload = { isPdf, isInlinePdf: isPdf && !isAttachment(file), isSaving: true };
  if (tab) tab.download = state;
  const saving = browser.host.download(file);
  browser.changes.announce();
  state.saved = await saving;
  state.isSaving = false;
  if (tab) browser.closeIfUnused(tab);
  browser.changes.announce();
}

/** Asks for an address once more, from a page that nothing can disturb. Chrome does as much for a broken download. */
export async function* fetchAgain(browser: OpenTabs, url: string, referrer?: string): AsyncGenerator<Uint8Array> {
  await within(GUARD_WAIT_MS, browser.guarded);
  using page = await openSparePage(browser);
  const { promise, resolve } = Promise.withResolvers<SecondAnswer>();
  browser.secondRequests.set(page.frameId, resolve);
  void ignoreFailure(page.cdp.send("Page.navigate", { url, referrer })).then(() => resolve("no file came"));
  const answer = await promise;
  browser.secondRequests.delete(page.frameId);
  if (typeof answer === "string") throw lostDownload(`The file had to be asked for a second time, and ${answer}.`);
  yield* orStartOver(answer, undefined);
}
