import type { ActAnswer, ActRequest, ObserveAnswer, ObserveRequest } from "../protocol/verbs.ts";
import { type AnyOperation, defineOperation } from "../session/operation.ts";
import { runAct } from "./act/act.ts";
import { runObserve } from "./observe/observe.ts";

export const observeVerb = defineOperation<ObserveRequest, ObserveAnswer>({
  name: "verb.observe",
  // While a run owns the browser, banners are left alone.
  changesPage: () => false,
  timeoutMs: ({ timeoutMs }) => timeoutMs,
  run: runObserve,
});

export const actVerb = defineOperation<ActRequest, ActAnswer>({
  name: "act",
  changesPage: () => true,
  timeoutMs: ({ timeoutMs }) => timeoutMs,
  summary: ({ steps }) => (steps ? { actions: steps.map(({ action }) => action) } : { planned: true }),
  run: (context, request) => runAct(context, request),
});

export const verbOperations: AnyOperation[] = [observeVerb, actVerb];
