// The only way to change a page, whoever asks: resolve, check, act, settle, judge, redact, record.

import type { ActionContext, ActionResult, Asker } from "../actions/declaration.ts";
import { type Action, actionSchema, declarationOf } from "../actions/registry.ts";
import { type Step, targetsOf, withRefs } from "../actions/step.ts";
import type { Cause } from "../browser/settling.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import type { Caller } from "../protocol/caller.ts";
import { type Effect, hasCode, TillerError } from "../protocol/errors.ts";
import { parseInput } from "../protocol/input.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { FindResult, Observation, ObserveOptions } from "../protocol/observation.ts";
import type { Consequences } from "../protocol/outcome.ts";
import type { DestinationRisk, GateRisk } from "../protocol/session.ts";
import type { Finder, FindOptions, Found } from "./finder.ts";
import { StepNotes } from "./journal/step-notes.ts";
import { awaitLateTimers } from "./late-work.ts";
import { StepWatch } from "./outcome/step-watch.ts";
import type { Reader } from "./reading.ts";
import { Screening, type StepGuard, withheld } from "./screen.ts";

const DOWNLOAD_WAIT_MS = 3000;

export interface PerformOptions extends FindOptions {
  /** The frame that the caller chose the step from. It must still be good. */
  frameId?: string;
  /** Ends the step with an observation. Without it the page only settles. */
  observe?: ObserveOptions;
  /** Throws if the element that was found must not be used after all. */
  vet?(found: Found, isDestination: boolean): void;
  guard?: StepGuard;
}

/** What came of a step. Every face reports this one value in its own words. */
export interface StepOutcome {
  /** Its `details.effect` says whether the step had one. Only "none" is safe to try again. */
  error?: TillerError;
  /** The elements that its targets stood for. */
  found: Found[];
  result?: ActionResult;
  observation?: Observation;
  /** What it caused, whether or not it failed. */
  consequences?: Consequences;
  /** Its outcome is unknown, and the site has said or answered something against it. */
  isDoubted?: boolean;
}

type Performer = Reader & { caller: Caller; finder: Finder; effect: Effect; liftedRisks: readonly GateRisk[] };

/** A caller who names a ref has seen the control, and is told what happened by the next observation. */
const isDirect = ({ kind }: Asker): boolean => kind === "caller" || kind === "mcp" || kind === "person";

/** A text may answer clicks with nothing to show for it. The tree gives it no ref, but a search does. */
async function refOf(performer: Performer, { ref, role, name }: Found["control"]): Promise<string> {
  if (ref) return ref;
  const search =
    role === "text" && (await perform(performer, { type: "find", role, name, max: 1000 }, { kind: "script" }, {}));
  const [match, rival] =
    (search && (search.result as FindResult | undefined)?.matches.filter((each) => each.name === name)) || [];
  if (match && !rival) return match.ref;
  throw new TillerError("not_actionable", `A ${role} cannot be acted on. Name a control in the target.`);
}

async function resolve(performer: Performer, step: Step, options: PerformOptions, found: Found[]): Promise<Action> {
  const targets = targetsOf(step);
  if (targets.length === 0) return step as Action;
  for (const target of targets) {
    found.push(await performer.finder.find(target, options));
    options.vet?.(found.at(-1) as Found, found.length > 1);
  }
  const refs = await Array.fromAsync(found, ({ control }) => refOf(performer, control));
  return parseInput(
    actionSchema,
    withRefs(step, () => refs.shift() as string),
  );
}

/** A download may have frozen the page. A run waits for it, and for what the page has yet to send before it is left. */
async function makeWay({ caller }: Performer, access: TabAccess, { type }: Action): Promise<void> {
  const { hold } = access.tab;
  const isRun = caller.runId !== undefined;
  if (!isRun && /^(wait|dialog_policy|\w+_tab)$/.test(type)) return;
  if (hold.isFrozen) await access.until(() => !hold.isFrozen, isRun ? undefined : DOWNLOAD_WAIT_MS);
  // A download that the action then cuts off is asked for again.
  if (!access.tab.download?.isSaving) hold.thaw();
  if (isRun && /^(navigate|back|forward|reload|close_tab)$/.test(type)) await awaitLateTimers(access);
}

async function checkFrame(performer: Performer, action: Action, frameId: string | undefined): Promise<TabAccess> {
  const { state, browser } = performer;
  const navigationsBefore = browser.navigationCount;
  if (frameId !== undefined) state.frames.require(frameId, navigationsBefore);
  const access = await performer.access();
  if (!declarationOf(action).readOnly) await makeWay(performer, access, action);
  const { top, download } = access.tab;
  const wouldCutDownload = download?.isSaving && action.type === "navigate";
  // A command sent while the tab fetches its next page would be held back, and then meet that page.
  if (!declarationOf(action).leavesPage || wouldCutDownload) await access.until(() => top.phase !== "fetching");
  if (frameId !== undefined && browser.navigationCount !== navigationsBefore)
    state.frames.require(frameId, browser.navigationCount);
  return access;
}

async function act(
  performer: Performer,
  access: TabAccess,
  action: Action,
  asker: Asker,
  cause: Cause,
  screening: Screening,
  notes: StepNotes | undefined,
): Promise<ActionResult> {
  const { state, caller } = performer;
  const { tab } = access;
  const declaration = declarationOf(action);
  const context: ActionContext = {
    access,
    state,
    caller,
    asker,
    controls() {
      performer.finder.age();
      return performer.finder.freshPage();
    },
    actsIn(frame) {
      cause.frame = frame;
    },
    screen({ document }, control, intent) {
      notes?.setsOff(document, { ...control, intent }, screening.checksControls);
      return screening.control(access, document, { ...control, intent });
    },
  };
  await screening.address(tab.url);
  if (declaration.readOnly) return (await declaration.run(context, action)) ?? undefined;

  state.noteAction(action.type);
  tab.requests.isActing = action.type !== "wait";
  tab.failure = undefined;
  if (!tab.download?.isSaving && action.type !== "wait") tab.download = undefined;
  try {
    return (await declaration.run(context, action)) ?? undefined;
  } finally {
    tab.requests.isActing = false;
  }
}

async function settle(performer: Performer, cause: Cause, options?: ObserveOptions): Promise<Observation | undefined> {
  try {
    return await (options ? performer.observe(options, cause) : performer.settle(cause).then(() => undefined));
  } catch (error) {
    if (!hasCode(error, "stale_frame", "element_not_found")) throw error;
    // The action may have taken away the part of the page that was asked for.
    if (options?.scope) return performer.observe({ ...options, scope: undefined });
    const message = "The action was done, but the page keeps navigating and could not be read. Observe again.";
    throw new TillerError("navigation_failed", message);
  }
}

function explain({ state }: Performer, error: TillerError, effect: Effect, asker: Asker): TillerError {
  let told = error;
  if (error.code === "destination_refused" && !isDirect(asker))
    told = withheld({ kind: "destination", risk: error.details?.risk as DestinationRisk }, error.message);
  // Clients repeat an action on `stale_frame`.
  if (error.code === "stale_frame" && effect !== "none")
    told = new TillerError(
      "outcome_unknown",
      "The page navigated or closed during the step. Observe before you repeat it.",
    );
  if (told.code === "withheld") state.withheld(String(told.details?.kind), String(told.details?.risk));
  return Object.assign(told, {
    message: state.clean(told.message, LIMITS.urlChars),
    details: { ...told.details, effect },
  });
}

export async function perform(
  performer: Performer,
  step: Step,
  asker: Asker,
  options: PerformOptions,
): Promise<StepOutcome> {
  const { state, finder } = performer;
  const effectBefore = performer.effect;
  const found: Found[] = [];
  let access: TabAccess | undefined;
  let watch: StepWatch | undefined;
  let screening: Screening | undefined;
  let notes: StepNotes | undefined;
  let isDone = false;
  try {
    const action = await resolve(performer, step, options, found);
    access = await checkFrame(performer, action, options.frameId);
    await options.guard?.checkAction(action, access);
    const { tab } = access;
    const cause: Cause = { tab, requestsBefore: tab.requests.started, frame: tab.top };
    const { readOnly } = declarationOf(action);
    if (!readOnly) performer.effect = "unknown";
    watch = readOnly ? undefined : new StepWatch(state, access, action, cause);
    screening = new Screening(performer, asker, action, options.guard);
    notes =
      readOnly || asker.kind === "person"
        ? undefined
        : new StepNotes(state, access, action, performer.caller.runId, screening.risks);
    const result = await act(performer, access, action, asker, cause, screening, notes);
    if (!watch) return { found, result };

    isDone = true;
    performer.effect = "done";
    state.frames.invalidateAll();
    const observation = await settle(performer, cause, options.observe);
    // The next step must not begin, nor a run end, before a slow server has had its say.
    while (!isDirect(asker) && (await watch.awaitAnswers(performer.caller.runId !== undefined)))
      await settle(performer, cause);
    watch.judge(observation);
    if (!isDirect(asker) && action.type !== "wait") watch.requireAccepted();
    finder.noteStep(action.type, found[0]?.control);
    const consequences = watch.end();
    const { hasWritten, isDoubted } = watch;
    await notes?.finish({ consequences, hasWritten, isDoubted, hasFailed: false });
    return { found, result, observation, consequences, isDoubted };
  } catch (error) {
    const consequences = watch?.end();
    if (!(error instanceof TillerError)) throw error;
    const mayHaveActed = access?.hasSentInput && !declarationOf(step).readOnly;
    const effect = error.details?.effect ?? (isDone ? "done" : mayHaveActed ? "unknown" : "none");
    performer.effect = effect === "none" ? effectBefore : effect;
    if (effect !== "none" && consequences)
      await notes?.finish({ consequences, hasWritten: watch?.hasWritten === true, hasFailed: true });
    if (effect === "done" || (effect === "unknown" && error.code !== "not_actionable")) state.frames.invalidateAll();
    // The element came from an old reading, and nothing was changed: a new reading settles it.
    const wasOutdated = found.some(({ isFresh }) => !isFresh) && hasCode(error, "element_not_found", "not_actionable");
    if (effect !== "none" || wasOutdated) finder.forget();
    if (effect === "none" && wasOutdated) return perform(performer, step, asker, options);
    return { found, error: explain(performer, error, effect, asker), consequences };
  } finally {
    if (isDone || access?.hasSentInput) screening?.spendApprovals();
  }
}

/** For a face on which a failed step is a failed call. */
export function succeeded(outcome: StepOutcome): StepOutcome {
  if (outcome.error) throw outcome.error;
  return outcome;
}
