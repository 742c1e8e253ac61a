import { beginCheck, checkState } from "./act/check.ts";
import { commitment } from "./act/commitment.ts";
import { beginDrop, misplacement, nextDropPoint } from "./act/drop.ts";
import { facts } from "./act/facts.ts";
import { beginUpload, finishUpload, stageBytes, stageFile } from "./act/files.ts";
import { beginField, endField, focusSubmitter, isUndone, keepsTextWhenLeft } from "./act/fill.ts";
import { focusOn, focusState, taintFocused } from "./act/focus.ts";
import { formTarget } from "./act/form-target.ts";
import { aim, click, clickAt, frameAt } from "./act/pointer.ts";
import { guardPointer, guardRepeats, pointerLanded } from "./act/pointer-guard.ts";
import { reachInFrame } from "./act/reach.ts";
import { scroll } from "./act/scroll.ts";
import { select } from "./act/select.ts";
import { confirmTyped, type } from "./act/type.ts";
import { describeChosen, describeTypedField, focusesPassword } from "./chosen.ts";
import type { PageMethods, PageReading, ReadRequest } from "./contract.ts";
import { unlessFrozen } from "./downloads/freezing.ts";
import { printableCopy } from "./downloads/printable.ts";
import { describeBlob, releaseBlob } from "./downloads/requests.ts";
import { lateTimerDue } from "./hook/channel.ts";
import { isMasked, listScreenTexts, mask, unmask } from "./masks.ts";
import { outline } from "./read/outline.ts";
import { read } from "./read/read.ts";
import { claimSearchables, listSearchables } from "./read/search.ts";
import { plainText } from "./read/text.ts";
import { endAction, nextPaint, settle as settleWhileRunning, startAction } from "./settle.ts";

const settle: PageMethods["settle"] = (request) => unlessFrozen(() => settleWhileRunning(request));

export const methods: PageMethods = {
  async read(request: ReadRequest): Promise<PageReading> {
    if (request.settle) await settle(request.settle);
    const reading = read(request);
    endAction();
    return reading;
  },
  settle,
  finishAction: (request): Promise<void> => settle(request).then(endAction),
  hasLoaded: (): boolean => document.readyState === "complete",
  origin: (): string => self.origin,
  formTarget,
  startAction,
  nextPaint,
  plainText,
  outline,
  listSearchables,
  claimSearchables,
  facts,
  commitment,
  describeChosen,
  describeTypedField,
  focusesPassword,
  aim,
  guardPointer,
  guardRepeats,
  pointerLanded,
  click,
  clickAt,
  frameAt,
  reachInFrame,
  focusOn,
  focusState,
  taintFocused,
  type,
  confirmTyped,
  select,
  beginCheck,
  checkState,
  beginField,
  endField,
  isUndone,
  keepsTextWhenLeft,
  focusSubmitter,
  beginDrop,
  nextDropPoint,
  misplacement,
  scroll,
  beginUpload,
  stageFile,
  stageBytes,
  finishUpload,
  describeBlob,
  releaseBlob,
  lateTimerDue,
  printableCopy,
  title: (): string => document.title.trim(),
  listScreenTexts,
  mask,
  unmask,
  isMasked,
};
