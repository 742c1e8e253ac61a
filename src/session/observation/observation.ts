import type { RemoteBrowser } from "../../browser/remote-browser.ts";
import type { PageLine } from "../../page/contract.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Observation, Pagination, PreviewOptions, TabInfo } from "../../protocol/observation.ts";
import { diffTrees } from "../../text/diff.ts";
import type { SessionState } from "../session-state.ts";
import type { Backlog } from "./backlog.ts";
import type { CleanReading } from "./lines.ts";

const DOWNLOADS_SHOWN = 100;
/** One list for all the lines that give nothing, of which there may be a hundred thousand. */
const NONE: readonly never[] = [];

const LARGEST_KEPT_TREE = 200_000;

function paginationOf(lines: readonly PageLine[]): Pagination | null {
  const found: Pagination = {};
  for (const { pager, ref, occluded } of lines) {
    if (!pager || !ref || occluded) continue;
    if (pager === "pages") found.pages = [...(found.pages ?? []).slice(-49), ref];
    else found[pager] ??= ref;
  }
  return Object.keys(found).length > 0 ? found : null;
}

function tabsOf(state: SessionState, browser: RemoteBrowser, activeTitle: string): TabInfo[] {
  return browser.tabs.map((tab) => ({
    id: tab.id,
    url: state.clean(tab.url, LIMITS.urlChars),
    title: tab === browser.active ? activeTitle : state.clean(tab.title),
    active: tab === browser.active,
    new: state.memory.tabs[tab.targetId]?.isNew === true,
  }));
}

type RefLine = PageLine & { ref: string };

const showsRef = (line: PageLine): line is RefLine => line.ref !== undefined && !line.occluded;

function refsShown({ lines }: CleanReading): string[] {
  return lines.filter(showsRef).map(({ ref }) => ref);
}

/** Keys without a value would still cross to the Worker, once for every target. */
function toTarget({ ref, role, name, box, attributes }: RefLine): NonNullable<Observation["targets"]>[number] {
  return box || attributes ? { ref, role, name, box, attributes } : { ref, role, name };
}

export function remember(state: SessionState, reading: CleanReading): void {
  if (state.last?.reading.deref() === reading) return;
  const { tree, navigationCount } = reading;
  const refs = new Set(refsShown(reading));
  const kept = tree.length <= LARGEST_KEPT_TREE ? { deref: () => reading } : new WeakRef(reading);
  state.last = { tree, refs, navigationCount, reading: kept };
}

/** Issues a frame, and uses up the errors, dialogs and messages that were waiting unless it is a peek. */
export function toObservation(
  state: SessionState,
  browser: RemoteBrowser,
  reading: CleanReading,
  options: PreviewOptions,
): Observation {
  const { lines, tree, total, truncated } = reading;
  const previous = state.last;
  if (!options.peek) remember(state, reading);
  const shown = lines.filter(showsRef);
  const targets = shown.filter(({ target }) => target).map(toTarget);
  const baseline = options.diff && previous?.navigationCount === reading.navigationCount ? previous.tree : undefined;
  const take = <Item>(backlog: Backlog<Item>) => (options.peek ? backlog.peek() : backlog.take());
  const [errors, dialogs, messages] = [take(state.errors), take(state.dialogs), take(state.witness.messages)];
  const downloads = state.downloads.list.slice(-DOWNLOADS_SHOWN).map((download) => ({ ...download }));
  const title = state.clean(reading.title);
  const tab = browser.active;
  const estimated = total.estimated || undefined;
  return {
    frame_id: state.frames.issue(reading.navigationCount),
    url: state.clean(reading.url, LIMITS.urlChars),
    title,
    ...(baseline === undefined ? { tree, targets } : { tree_diff: diffTrees(baseline, tree) }),
    truncated,
    tabs: tabsOf(state, browser, title),
    dialogs: dialogs.items,
    dialog_policy: state.memory.dialogPolicy.policy,
    downloads,
    navigation: {
      load_state: reading.loadState,
      pending_requests: tab?.requests.count ?? 0,
      is_pdf: reading.isPdf || tab?.download?.isPdf === true,
    },
    errors: errors.items,
    messages: messages.items,
    scroll: reading.scroll,
    scrollables: shown.flatMap(({ ref, scroll }) => (scroll ? { ref, ...scroll } : NONE)),
    new_refs: previous?.reading.deref() === reading ? [] : refsShown(reading).filter((ref) => !previous?.refs.has(ref)),
    occluded_refs: lines.flatMap(({ ref, occluded }) => (ref && occluded ? ref : NONE)),
    pagination: paginationOf(lines),
    challenge: reading.challenge && {
      ...reading.challenge,
      sitekey: reading.challenge.sitekey && state.clean(reading.challenge.sitekey),
    },
    sizes: {
      tree: {
        returned: tree.length,
        total: truncated ? Math.max(total.chars, tree.length + 1) : tree.length,
        estimated,
      },
      targets: { returned: targets.length, total: Math.max(total.targets, targets.length), estimated },
      errors: errors.size,
      dialogs: dialogs.size,
      messages: messages.size,
      downloads: { returned: downloads.length, total: state.downloads.list.length },
    },
    occlusion_check: reading.occlusionCheck,
    secrets: state.keyring.names,
  };
}
