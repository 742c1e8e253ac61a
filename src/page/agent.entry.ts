// Runs in an isolated world of every document, where the page can neither see nor patch it.

import { useFileInput } from "./act/files.ts";
import { guardTaintedFields } from "./act/focus.ts";
import { guardLargeForms } from "./act/form-target.ts";
import { followRealPointer } from "./act/pointer-events.ts";
import { watchRealPointer } from "./act/pointer-guard.ts";
import { guardRealTyping } from "./act/type.ts";
import { takeHeld, writeAnswer } from "./answers.ts";
import type { PageAnswer, PageMethods } from "./contract.ts";
import { watchFreezing } from "./downloads/freezing.ts";
import { blobAt, takeDownloadRequests, watchDownloadRequests } from "./downloads/requests.ts";
import { idFor, lastGivenId } from "./elements.ts";
import { Refusal } from "./errors.ts";
import { takeEditedValues } from "./fields.ts";
import { bindFrame } from "./frames.ts";
import { watchGlides } from "./glide.ts";
import { awaitHook } from "./hook/channel.ts";
import { methods } from "./methods.ts";
import { takeSeen, watchOutcomes } from "./outcome/review.ts";
import { watchEdits } from "./own-actions.ts";
import { adoptShadowRoot, takeShadowSuspects } from "./read/shadow-suspects.ts";
import { visibleCopy } from "./read/text.ts";
import { acceptForeignNodes } from "./realms.ts";

const token = crypto.getRandomValues(new Uint32Array(3)).join("-");

async function call(method: keyof PageMethods, argument: never, notAfter: number): Promise<string> {
  let outcome: Pick<PageAnswer<unknown>, "value" | "failure">;
  try {
    // A call that waited behind a stuck script must not act once its caller has been told that it timed out.
    if (Date.now() > notAfter) throw new Refusal("The page answered too late.", "timeout");
    outcome = { value: await methods[method](argument) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    outcome = { failure: { code: error.code, message: error.message } };
  }
  const answer: PageAnswer<unknown> = {
    token,
    lastId: lastGivenId(),
    edited: takeEditedValues(),
    downloads: takeDownloadRequests(),
    seen: takeSeen(),
    ...outcome,
  };
  return writeAnswer(answer, method === "read");
}

/** Beside `call` and `takeHeld`, these take or give DOM nodes and blobs, which JSON cannot carry. */
const agent = {
  call,
  takeHeld,
  bindFrame,
  useFileInput,
  takeShadowSuspects,
  adoptShadowRoot,
  visibleCopy,
  idFor,
  blobAt,
};
export type Agent = typeof agent;

const scope = globalThis as unknown as Record<symbol, Agent | undefined>;
const key = Symbol.for("tiller.agent");
// After a reconnection the script comes again, and the first copy holds the ids.
if (!scope[key]) {
  scope[key] = agent;
  acceptForeignNodes();
  awaitHook();
  guardTaintedFields();
  guardLargeForms();
  watchOutcomes();
  watchDownloadRequests();
  watchFreezing();
  watchRealPointer();
  followRealPointer();
  guardRealTyping();
  watchGlides();
  watchEdits();
}
