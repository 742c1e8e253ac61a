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

export interface ActionCall {
  action: Action;
  frameId: string;
  options: ObserveOptions;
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

export const actionOperation = defineOperation<ActionCall, Observation | FindResult | TextResult>({
  name: "action",
  isRedacted: true,
  changesPage: ({ action }) => !declarationOf(action).readOnly,
  timeoutMs: ({ action }) => declarationOf(action).timeoutMs?.(action),
  summary: ({ action }) => ({ action: action.type, ref: "ref" in action ? action.ref : undefined }),
  run: ({ driver }, { action, frameId, options }) => driver.act(action, frameId, options),
});

export const browserOperations: AnyOperation[] = [
  observeOperation,
  previewOperation,
  snapshotOperation,
  actionOperation,
];
