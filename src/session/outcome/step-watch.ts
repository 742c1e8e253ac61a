// Gathers the evidence of one step, from just before it acts until the page has settled, and has it judged.
import type { Action } from "../../actions/registry.ts";
import type { PageDocument } from "../../browser/page-document.ts";
import type { Traffic } from "../../browser/request-log.ts";
import type { Cause } from "../../browser/settling.ts";
import type { TabAccess } from "../../browser/tab-access.ts";
import { reportRequests, withoutEmpties, withoutTokens } from "../../outcome/consequences.ts";
import type { Evidence, SeenRequest } from "../../outcome/evidence.ts";
import { type Judgement, judge } from "../../outcome/judge.ts";
import { describeAnswer, hasFailed, isOwnWrite, isUnanswered } from "../../outcome/writes.ts";
import type { Refusal } from "../../policy/destination.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Observation } from "../../protocol/observation.ts";
import type { Consequences, DialogInfo, PageError, PageMessage } from "../../protocol/outcome.ts";
import { awaitStepRequests } from "../late-work.ts";
import { withheld } from "../screen.ts";
import type { SessionState } from "../session-state.ts";
import { intentOf } from "./intent.ts";

const LONGEST_WRITE_WAIT_MS = 20_000;
/** What that wait leaves of the deadline, for the page to settle and be read. */
const RESERVE_MS = 3000;
const LONGEST_URL = 500;

const addressOf = (url: string): string | undefined => url.split(/[?#]/, 1)[0];

export class StepWatch {
  readonly #state: SessionState;
  readonly #access: TabAccess;
  readonly #action: Action;
  readonly #intent: Evidence["intent"];
  readonly #cause: Cause;
  readonly #traffic: Traffic;
  readonly #seen: { messages: readonly PageMessage[]; dialogs: readonly DialogInfo[]; errors: readonly PageError[] };
  readonly #before: {
    pages: Map<string, { document: PageDocument; url: string }>;
    marks: unknown[];
    refusal?: Refusal;
  };
  readonly #waitsUntil = Date.now() + LONGEST_WRITE_WAIT_MS;
  #judgement: Judgement = {};

  constructor(state: SessionState, access: TabAccess, action: Action, cause: Cause) {
    const { tab, browser } = access;
    this.#state = state;
    this.#access = access;
    this.#action = action;
    this.#intent = intentOf(action);
    this.#cause = cause;
    state.witness.startStep();
    this.#seen = {
      messages: state.witness.messages.follow(),
      dialogs: state.dialogs.follow(),
      errors: state.errors.follow(),
    };
    const pages = new Map(tab.frames.values().map(({ id, document, url }) => [id, { document, url }]));
    this.#before = { pages, marks: this.#marks(), refusal: browser.lastRefusal };
    this.#traffic = tab.log.startStep({
      isPrompting: this.#intent !== "other",
      actedFrame: () => cause.frame,
      writeFailed: (request) => state.failed({ kind: "http_status", message: describeAnswer(this.#cleaned(request)) }),
    });
  }

  /** Each differs once something has happened that the page's own document does not show. */
  #marks(): unknown[] {
    const { tab, browser } = this.#access;
    const { downloads } = this.#state;
    const popup = browser.popupDueInMs > 0;
    return [
      tab.moves,
      tab.requests.started,
      tab.fileChooser,
      browser.tabs.length,
      popup,
      browser.lastRefusal,
      downloads.list.length,
      downloads.unfinished,
    ];
  }

  #cleaned(request: SeenRequest): SeenRequest {
    const { clean } = this.#state;
    // Redacted first, so that masking cannot cut a secret in two.
    return { ...request, method: clean(request.method), url: withoutTokens(clean(request.url, LONGEST_URL)) };
  }

  #evidence(): Evidence {
    const { witness, memory, options } = this.#state;
    const { tab } = this.#access;
    const action = this.#action;
    const frames = [...new Set([this.#cause.frame, tab.top])];
    const reviews = frames.flatMap(({ document }) => witness.reviews.get(document.token ?? "") ?? []);
    const moved = frames.find(({ id, document }) => document !== this.#before.pages.get(id)?.document);
    const isSameAddress = moved && addressOf(moved.url) === addressOf(this.#before.pages.get(moved.id)?.url ?? "");
    // A frame that has given no account may have changed.
    const isAllSeen = tab.frames
      .values()
      .every(({ document }) => witness.reviews.get(document.token ?? "")?.hasChanged === false);
    const isMarked = this.#marks().some((mark, index) => mark !== this.#before.marks[index]);
    const isClick = action.type === "click" || action.type === "click_at";
    return {
      intent: this.#intent,
      expectsChange: isClick || action.type === "press",
      isSynthetic: isClick && (action.input ?? options.input) !== "trusted",
      hasChanged: !isAllSeen || isMarked || this.#traffic.hasUsedSocket,
      notices: reviews.flatMap(({ notices }) => notices),
      remarks: reviews.flatMap(({ remarks }) => remarks),
      forms: reviews.flatMap(({ forms }) => forms),
      unmoved: reviews[0]?.unmoved,
      unsent: reviews[0]?.unsent,
      announcement: reviews.find(({ announcement }) => announcement)?.announcement,
      aimed: witness.aimed,
      landing: moved && (isSameAddress ? "same-address" : "elsewhere"),
      requests: this.#traffic.requests.map((request) => this.#cleaned(request)),
      dialogs: [...this.#seen.dialogs],
      errors: [...this.#seen.errors],
      isPolicyChosen: memory.dialogPolicy.isChosen === true,
      complaints: witness.history.complaints,
    };
  }

  /** True if there was something to wait for. A run's browser closes behind it, so it waits for more than writes. */
  async awaitAnswers(isRun: boolean): Promise<boolean> {
    if (await this.#awaitWrites()) return true;
    if (!isRun || this.#intent === "other" || Date.now() > this.#waitsUntil) return false;
    return awaitStepRequests(this.#access, this.#cause, this.#traffic.hasLeftPage);
  }

  /** Waits for the answers to the step's own writes. True if there were any to wait for, and they came. */
  async #awaitWrites(): Promise<boolean> {
    const { deadline } = this.#access;
    const open = this.#traffic.requests.filter((request) => isOwnWrite(request) && isUnanswered(request));
    const waitMs = Math.min(this.#waitsUntil - Date.now(), deadline.remainingMs - RESERVE_MS);
    if (open.length === 0 || waitMs <= 0 || this.#intent === "edit" || this.#intent === "other") return false;
    return this.#access.until(() => !open.some(isUnanswered), waitMs);
  }

  /** The step's own observation, if it has one, was taken before there was an outcome to put in it. */
  judge(observation: Observation | undefined): void {
    const evidence = this.#evidence();
    this.#judgement = judge(evidence);
    const { outcome, error, complaints } = this.#judgement;
    if (this.#intent !== "other") this.#state.witness.history.noteStep(evidence.notices, complaints);
    if (error) this.#state.errors.add(error);
    if (observation && outcome) observation.outcome = outcome;
    if (!observation || !error) return;
    const { items, size } = this.#state.errors.take();
    observation.errors.push(...items);
    observation.sizes.errors = {
      returned: observation.errors.length,
      total: size.total + (observation.sizes.errors?.total ?? 0),
    };
  }

  /** It has asked the site to change something, and has not been refused. */
  get hasWritten(): boolean {
    return this.#traffic.requests.some((request) => isOwnWrite(request) && !hasFailed(request));
  }

  get isDoubted(): boolean {
    return this.#judgement.isDoubted === true;
  }

  /** Throws if the step was delivered but did not get through. */
  requireAccepted(): void {
    const { tab, browser } = this.#access;
    const refusal = browser.lastRefusal;
    if (refusal && refusal !== this.#before.refusal)
      throw withheld({ kind: "destination", risk: refusal.risk }, refusal.message);
    const keptSecret = this.#seen.errors.find(({ kind }) => kind === "secret_not_allowed");
    if (keptSecret) throw new TillerError("secret_not_allowed", keptSecret.message);
    if (tab.failure)
      throw new TillerError("navigation_failed", `The step led to a page that could not be loaded: ${tab.failure}.`);
    const { outcome, mayHaveHappened, isUnsent } = this.#judgement;
    if (outcome?.verdict !== "rejected") return;
    throw new TillerError(isUnsent ? "not_actionable" : "rejected", outcome.reason, {
      effect: mayHaveHappened ? "unknown" : "done",
    });
  }

  end(): Consequences {
    this.#access.tab.log.endStep();
    const { messages, dialogs, errors } = this.#seen;
    return withoutEmpties({
      outcome: this.#judgement.outcome,
      messages: [...messages],
      dialogs: [...dialogs],
      errors: [...errors],
      requests: reportRequests(this.#traffic.requests.map((request) => this.#cleaned(request))),
    });
  }
}
