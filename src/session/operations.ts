// The calls of the low-level face.

import { type Action, declarationOf } from "../actions/registry.ts";
import type {
  FindResult,
  Observation,
  ObserveOptions,
  Preview,
  PreviewOptions,
  Snapshot,
  TextResult,
} from "../protocol/observation.ts";
import { type AnyOperation, defineOperation } from "./operation.ts";
import { type StepOutcome, succeeded } from "./perform.ts";

export interface ActionCall {
  action: Action;
  frameId: string;
  options: ObserveOptions;
}

export type ActionAnswer = Observation | FindResult | TextResult;

/** A page-changing action answers with the next observation, and a read-only one with its result. */
export function answerOf(outcome: StepOutcome): ActionAnswer {
  const { observation, result } = succeeded(outcome);
  return (observation ?? result) as ActionAnswer;
}

const reading = { changesPage: (): boolean => false, isRedacted: true };

export const observeOperation = defineOperation<ObserveOptions, Observation>({
  ...reading,
  name: "observe",
  run: ({ driver }, options) => driver.observe(options),
});

export const previewOperation = defineOperation<PreviewOptions, Preview>({
  ...reading,
  name: "preview",
  run: ({ driver }, options) => driver.preview(options),
});

export const snapshotOperation = defineOperation<ObserveOptions, Snapshot>({
  ...reading,
  name: "snapshot",
  run: ({ driver }, options) => driver.snapshot(options),
});

export const actionOperation = defineOperation<ActionCall, ActionAnswer>({
  name: "action",
  isRedacted: true,
  changesPage: ({ action }) => !declarationOf(action).readOnly,
  timeoutMs: ({ action }) => declarationOf(action).timeoutMs?.(action),
  summary: ({ action }) => ({ action: action.type, ref: "ref" in action ? action.ref : undefined }),
  run: async ({ driver }, { action, frameId, options }) =>
    answerOf(await driver.perform(action, { kind: "caller" }, { frameId, observe: options })),
});

export const browserOperations: AnyOperation[] = [
  observeOperation,
  previewOperation,
  snapshotOperation,
  actionOperation,
];
