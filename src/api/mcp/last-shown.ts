// What each caller was last shown of a session. Someone else's look at the page, as from the console, leaves it alone.

import type { Observation } from "../../protocol/observation.ts";
import type { OperationContext } from "../../session/operation.ts";
import { diffTrees } from "../../text/diff.ts";

export interface View {
  frameId: string;
  shownAt: number;
  url: string;
  navigationCount: number;
  /** The last tree of this page that the caller was given, in one piece or as changes. */
  tree?: string;
  /** The bound that the caller asked for, which holds for the pages that follow. */
  maxChars?: number;
}

const LARGEST_KEPT_TREE = 200_000;

/**
 * By key, for as long as the session is in memory: its options object lives exactly that long. Losing a view costs
 * one whole tree, or one refusal.
 */
const views = new WeakMap<object, Map<string, View>>();

export function viewOf({ options, caller }: OperationContext): View | undefined {
  return views.get(options)?.get(caller.keyId);
}

/** The caller's view, if the active tab still shows that page. */
export function currentView(context: OperationContext): View | undefined {
  const view = viewOf(context);
  const { url, navigationCount } = context.driver.position();
  return view?.navigationCount === navigationCount && view.url === url ? view : undefined;
}

export function noteShown(
  context: OperationContext,
  { frame_id: frameId, url }: Observation,
  shown: Pick<View, "tree" | "maxChars">,
): void {
  const { options, caller, driver } = context;
  const { tree, maxChars } = { tree: currentView(context)?.tree, maxChars: viewOf(context)?.maxChars, ...shown };
  const view: View = {
    frameId,
    shownAt: Date.now(),
    url,
    navigationCount: driver.position().navigationCount,
    tree: tree !== undefined && tree.length <= LARGEST_KEPT_TREE ? tree : undefined,
    maxChars,
  };
  views.set(options, (views.get(options) ?? new Map<string, View>()).set(caller.keyId, view));
}

/** Puts the changes since the caller's view in place of the tree, unless the tree is as short. */
export function showChanges(context: OperationContext, observation: Observation): Observation {
  const { tree = "", targets: _targets, ...rest } = observation;
  const before = currentView(context)?.tree;
  noteShown(context, observation, { tree });
  const diff = before === undefined ? undefined : diffTrees(before, tree);
  return diff !== undefined && diff.length < tree.length ? { ...rest, tree_diff: diff } : { ...rest, tree };
}
