// Calls for a caller that holds no frames, as an MCP client is. Each is one turn in the session and one metered request.

import type { Asker } from "../../actions/declaration.ts";
import { type Action, declarationOf } from "../../actions/registry.ts";
import { isBlindAction } from "../../protocol/blind-actions.ts";
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Observation, ObserveOptions, Preview } from "../../protocol/observation.ts";
import type { ActAnswer, ActRequest } from "../../protocol/verbs.ts";
import type { Commitment, WithheldStep } from "../../session/approvals.ts";
import { type AnyOperation, defineOperation, type OperationContext } from "../../session/operation.ts";
import { type ActionAnswer, answerOf } from "../../session/operations.ts";
import type { StepOutcome } from "../../session/perform.ts";
import { actVerb } from "../../verbs/operations.ts";
import { currentView, noteShown, showChanges, viewOf } from "./last-shown.ts";
import { mcpReadFile } from "./read-file.ts";

const isBlind = (action: Action): boolean => !declarationOf(action).readOnly && isBlindAction(action);

/** Whether the caller's frame is stale from age alone. */
function hasOnlyAged(context: OperationContext): boolean {
  const view = currentView(context);
  return view !== undefined && Date.now() - view.shownAt >= LIMITS.frameMs - LIMITS.settleMs;
}

function unseenPage(action: string): TillerError {
  const message = `The page may have changed since you last saw it, so ${action} was not done. Check the page, then try again.`;
  return new TillerError("stale_frame", message);
}

async function actWithoutFrame(context: OperationContext, action: Action, asker: Asker): Promise<ActionAnswer> {
  const { driver } = context;
  const view = viewOf(context);
  const observe = { max_chars: view?.maxChars };
  const perform = (frameId?: string): Promise<StepOutcome> => driver.perform(action, asker, { frameId, observe });
  if (!isBlind(action)) return answerOf(await perform());
  const outcome = view && (await perform(view.frameId));
  if (outcome && outcome.error?.code !== "stale_frame") return answerOf(outcome);
  const { frame_id } = await driver.snapshot(observe);
  if (!hasOnlyAged(context)) throw unseenPage(action.type);
  return answerOf(await perform(frame_id));
}

export const mcpObserve = defineOperation<Pick<ObserveOptions, "scope" | "max_chars">, Observation>({
  name: "mcp.observe",
  isRedacted: true,
  changesPage: () => false,
  async run(context, options) {
    const observation = await context.driver.observe(options);
    noteShown(context, observation, options.scope ? {} : { tree: observation.tree, maxChars: options.max_chars });
    return { ...observation, targets: undefined };
  },
});

export const mcpScreenshot = defineOperation<undefined, Preview>({
  name: "mcp.screenshot",
  isRedacted: true,
  changesPage: () => false,
  async run(context) {
    const preview = await context.driver.preview();
    noteShown(context, preview, {});
    return { ...preview, tree: undefined, targets: undefined };
  },
});

export const mcpAction = defineOperation<Action, ActionAnswer>({
  name: "mcp.action",
  isRedacted: true,
  changesPage: (action) => !declarationOf(action).readOnly,
  timeoutMs: (action) => declarationOf(action).timeoutMs?.(action),
  summary: (action) => ({ action: action.type, ref: "ref" in action ? action.ref : undefined }),
  async run(context, action) {
    const answer = await actWithoutFrame(context, action, { kind: "mcp" });
    return "frame_id" in answer ? showChanges(context, answer) : answer;
  },
});

export const mcpAct = defineOperation<ActRequest, ActAnswer & { observation?: Observation }>({
  ...actVerb,
  name: "mcp.act",
  async run(context, request) {
    const { action, encodedId, name } = request.steps?.[0] ?? {};
    if ((action === "press" || action === "type") && !encodedId && !name && !currentView(context))
      throw unseenPage(action);
    const answer = await actVerb.run(context, request);
    // What the steps did must reach the caller even if the page cannot be read afterwards.
    const observation = await context.driver.observe({ max_chars: viewOf(context)?.maxChars }).catch(() => undefined);
    return { ...answer, observation: observation && showChanges(context, observation) };
  },
});

function withheldStep({ driver }: OperationContext, approval: string): WithheldStep {
  const step = driver.state.approvals.find(approval);
  if (step) return step;
  throw new TillerError("not_found", "This approval has been used or has expired. Try the step again for a new one.");
}

export const mcpDescribeApproval = defineOperation<string, Commitment>({
  name: "mcp.describe_approval",
  isRedacted: true,
  free: true,
  changesPage: () => false,
  run: async (context, approval) => withheldStep(context, approval).commitment,
});

/** Takes the withheld step again, as whoever asked for it. It is withheld anew if its commitment has changed. */
export const mcpApprove = defineOperation<string, Observation>({
  name: "mcp.approve",
  isRedacted: true,
  changesPage: () => true,
  async run(context, approval) {
    const { action, asker } = withheldStep(context, approval);
    const answer = await actWithoutFrame(context, action, { ...asker, approve: [approval] });
    return showChanges(context, answer as Observation);
  },
});

export const mcpOperations: AnyOperation[] = [
  mcpObserve,
  mcpScreenshot,
  mcpAction,
  mcpAct,
  mcpDescribeApproval,
  mcpApprove,
  mcpReadFile,
];
