import { openCredentials } from "../account/vault.ts";
import type { Asker } from "../actions/declaration.ts";
import type { Step } from "../actions/step.ts";
import type { PagePlugin } from "../browser/page-document.ts";
import type { RemoteBrowser } from "../browser/remote-browser.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Effect } from "../protocol/errors.ts";
import type { Download } from "../protocol/observation.ts";
import type { GateRisk } from "../protocol/session.ts";
import type { Deadline } from "../runtime/deadline.ts";
import { Finder } from "./finder.ts";
import { awaitTransfers } from "./late-work.ts";
import { type PerformOptions, perform, type StepOutcome } from "./perform.ts";
import { Reader } from "./reading.ts";
import type { SessionState } from "./session-state.ts";

/** What one call may do with the page: read it, and change it by `perform` alone. */
export class Driver extends Reader {
  readonly caller: Caller;
  readonly finder: Finder;
  /** Of this call's steps so far, taken together. */
  effect: Effect = "none";
  /** For this call alone, beside the session's own. */
  liftedRisks: readonly GateRisk[] = [];

  constructor(state: SessionState, browser: RemoteBrowser, caller: Caller, deadline: Deadline) {
    super(state, browser, deadline);
    this.caller = caller;
    this.finder = new Finder({
      deadline,
      knownRefs: state.knownRefs,
      position: () => this.position(),
      read: () => this.read({ details: true }),
    });
  }

  /** A step that fails is an outcome too. */
  perform(step: Step, asker: Asker, options: PerformOptions = {}): Promise<StepOutcome> {
    const work = (): Promise<StepOutcome> => perform(this, step, asker, options);
    const isRunsStep = this.caller.runId !== undefined && step.type !== "wait";
    return isRunsStep ? this.state.turns.step(this.deadline, work) : this.inTurn(work);
  }

  /** Throws `not_found` or `forbidden` unless the caller may use these credentials; redacts them from now on. */
  async attachCredentials(ids: readonly string[]): Promise<void> {
    const credentials = await this.deadline.race(openCredentials(this.state.env, this.caller, ids));
    await this.state.keyring.attach(credentials, false);
  }

  /** Waits until no download is in progress, and lists all of the session's. */
  async finishDownloads(): Promise<Download[]> {
    await awaitTransfers(this);
    return this.state.downloads.list.map((download) => ({ ...download }));
  }

  /** Asks a plugin in every frame, the top frame first. It must not change the page. */
  async callPlugin<Result>(plugin: PagePlugin, method: string, argument?: unknown): Promise<Result[]> {
    return (await (await this.access()).callPlugin<Result>(plugin, method, argument)).map(({ value }) => value);
  }
}
