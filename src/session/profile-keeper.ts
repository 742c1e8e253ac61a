// Keeps a session's profile saved while the session works, so that a browser that is lost takes no login with it.
import PQueue from "p-queue";
import { type Claim, differences, emptyProfile, INVOLVEMENT, isEmptyProfile } from "../account/profile-changes.ts";
import { loadProfile, saveProfile } from "../account/profiles.ts";
import type { Action } from "../actions/registry.ts";
import { captureProfile, restoreProfile } from "../browser/profile.ts";
import type { RemoteBrowser } from "../browser/remote-browser.ts";
import { unionOf } from "../protocol/caller.ts";
import { hasCode } from "../protocol/errors.ts";
import type { ProfileState } from "../protocol/stored-secrets.ts";
import { Deadline } from "../runtime/deadline.ts";
import type { Env } from "../runtime/env.ts";
import { attempt } from "../runtime/outcome.ts";
import { seal, unseal } from "../runtime/sealed.ts";
import { TextStore } from "../runtime/text-store.ts";

const NOTES_KEY = "v1/profile-notes";
const SAVE_MS = 20_000;
/** From an action to its save. A site with much in its storage is saved less often, down to once a heartbeat. */
const SOON_MS = 3000;
const REST_FACTOR = 20;

const LOOKING = /^(navigate|back|forward|reload|wait|scroll|hover|dialog_policy|pdf|\w+_tab)$/;
const TYPING = /^(type|insert_text|fill)$/;

interface Notes extends Claim {
  /** The credentials behind what the browser holds. */
  logins: string[];
  /** Those that the account has been told of. Undefined until the first save, which makes the profile. */
  loginsSaved?: number;
}

export interface ProfileHome {
  env: Env;
  storage: DurableObjectStorage;
  accountId: string;
  sessionId: string;
  name: string;
  browser(): Promise<RemoteBrowser>;
  clean(text: string): string;
  logEvent(fields: Record<string, unknown>): void;
}

/** The ways to make a profile fit, in the order in which they are tried. Cookies matter most to a login. */
const PARTS_TO_LEAVE: [parts: ("indexedDB" | "localStorage")[], called: string][] = [
  [["indexedDB"], "IndexedDB"],
  [["indexedDB", "localStorage"], "local storage and IndexedDB"],
];

export class ProfileKeeper {
  readonly #home: ProfileHome;
  readonly #texts: TextStore;
  readonly #saves = new PQueue({ concurrency: 1 });
  readonly #notes: Notes;
  /** What the browser held when it was last in step with the profile. Changes are measured from here. */
  #baseline: ProfileState | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #delayMs = SOON_MS;
  #lastReport = "";
  #hasEnded = false;

  constructor(home: ProfileHome) {
    this.#home = home;
    this.#texts = new TextStore(home.storage, "profile_baseline_v1");
    this.#notes = home.storage.kv.get(NOTES_KEY) ?? {
      involvement: INVOLVEMENT.looked,
      actedAt: Date.now(),
      logins: [],
    };
  }

  async restore(browser: RemoteBrowser, profile: ProfileState | undefined, logins: string[] = []): Promise<void> {
    this.#note({ logins });
    await this.#setBaseline(profile ? await restoreProfile(browser, profile) : emptyProfile());
    this.#saveSoon();
  }

  noteAction(type: Action["type"]): void {
    const { looked, clicked, typed } = INVOLVEMENT;
    const involvement = LOOKING.test(type) ? looked : TYPING.test(type) ? typed : clicked;
    this.#notes.actedAt = Date.now();
    if (involvement > this.#notes.involvement) this.#note({ involvement });
    this.#saveSoon();
  }

  noteLogins(credentialIds: readonly string[]): void {
    this.#note({ involvement: INVOLVEMENT.typedCredential, logins: unionOf(this.#notes.logins, credentialIds) });
  }

  /** Returns what was not saved, and why. */
  save(): Promise<string[]> {
    return this.#saves.add(async () => {
      if (this.#hasEnded) return [];
      const startedAt = Date.now();
      using deadline = new Deadline(SAVE_MS);
      const outcome = await attempt(() => this.#save(deadline));
      this.#delayMs = Math.min(SAVE_MS, Math.max(SOON_MS, REST_FACTOR * (Date.now() - startedAt)));
      const problems = outcome.ok ? outcome.value : [`The profile was not saved. ${outcome.failure.message}`];
      return this.#report(problems.map((problem) => this.#home.clean(problem)));
    });
  }

  end(): void {
    this.#hasEnded = true;
    if (this.#timer) clearTimeout(this.#timer);
    this.#texts.delete("");
  }

  #saveSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.save();
    }, this.#delayMs);
  }

  #note(changes: Partial<Notes>): void {
    this.#home.storage.kv.put(NOTES_KEY, Object.assign(this.#notes, changes));
  }

  /** The events say how saving goes each time that this changes. */
  #report(problems: string[]): string[] {
    const fields = problems.length > 0 ? { saved: false, message: problems.join(" ") } : { saved: true };
    if (JSON.stringify(fields) !== this.#lastReport && !this.#hasEnded) this.#home.logEvent(fields);
    this.#lastReport = JSON.stringify(fields);
    return problems;
  }

  get #binding(): string {
    return `${this.#home.accountId}/${this.#home.sessionId}/profile`;
  }

  async #setBaseline(state: ProfileState): Promise<void> {
    this.#baseline = state;
    const sealed = await seal(this.#home.env, this.#binding, state);
    if (!this.#hasEnded) this.#texts.put("", sealed);
  }

  async #loadBaseline(): Promise<ProfileState> {
    const { env, accountId, name } = this.#home;
    const sealed = this.#texts.get("");
    // A session that was opened by release 0.1.0 has none.
    return sealed ? unseal(env, this.#binding, sealed) : ((await loadProfile(env, accountId, name)) ?? emptyProfile());
  }

  async #save(deadline: Deadline): Promise<string[]> {
    const browser = await deadline.race(this.#home.browser());
    const { host } = browser;
    this.#baseline ??= await this.#loadBaseline();
    const [origins, whereabouts] = [host.memory.origins, whereaboutsOf(browser)];
    const { state, gaps } = await deadline.race(captureProfile(browser, this.#baseline, origins));
    const problems = [...gaps, ...(await this.#sendWhatFits(state, this.#baseline))];
    // An origin that no tab shows cannot change, and need not be read again.
    const shown = origins.filter((origin) => browser.tabs.some(({ url }) => URL.parse(url)?.origin === origin));
    if (problems.length === 0 && shown.length < origins.length && whereabouts === whereaboutsOf(browser)) {
      host.memory.origins = shown;
      host.memoryChanged();
    }
    return problems;
  }

  async #sendWhatFits(state: ProfileState, baseline: ProfileState): Promise<string[]> {
    let problems: string[] = [];
    let fitted = state;
    for (const [parts, called] of PARTS_TO_LEAVE) {
      try {
        await this.#send(fitted, baseline);
        return problems;
      } catch (error) {
        if (!hasCode(error, "too_large")) throw error;
        problems = [`The profile was not saved whole: the changes to its ${called} were left out. ${error.message}`];
        fitted = { ...state, ...Object.fromEntries(parts.map((part) => [part, baseline[part]])) };
      }
    }
    await this.#send(fitted, baseline);
    return problems;
  }

  async #send(state: ProfileState, baseline: ProfileState): Promise<void> {
    const { env, accountId, name } = this.#home;
    const { logins, loginsSaved, involvement, actedAt } = this.#notes;
    const [changed, before] = [differences(state, baseline), differences(baseline, state)];
    if (isEmptyProfile(changed) && isEmptyProfile(before) && loginsSaved === logins.length) return;
    await saveProfile(env, accountId, name, changed, logins, { before, claim: { involvement, actedAt } });
    if (this.#hasEnded) return;
    this.#note({ loginsSaved: logins.length });
    await this.#setBaseline(state);
  }
}

/** Changes with every navigation in any tab. */
function whereaboutsOf({ tabs, navigationCount }: RemoteBrowser): string {
  return [navigationCount, ...tabs.map(({ id, moves }) => `${id}:${moves}`)].join();
}
