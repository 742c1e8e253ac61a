// What a session knows beside its browser. It outlasts any one connection, and is what the browser reports to.

import { openCredentialsIfPresent } from "../account/vault.ts";
import type { Action } from "../actions/registry.ts";
import type { BrowserHost, BrowserMemory, IncomingDownload } from "../browser/host.ts";
import { Refs } from "../browser/refs.ts";
import type { PageAnswer } from "../page/contract.ts";
import type { DestinationPolicy, Refusal } from "../policy/destination.ts";
import type { DialogInfo, Download, PageError } from "../protocol/observation.ts";
import type { BrowserOptions } from "../protocol/session.ts";
import { cutText } from "../protocol/tree.ts";
import { type Env, flagSetting } from "../runtime/env.ts";
import { foreignFormAdvice, type OutgoingForm, strayingSecret } from "../secrets/form-targets.ts";
import { Keyring } from "../secrets/keyring.ts";
import { Approvals } from "./approvals.ts";
import { Downloads } from "./downloads.ts";
import { FrameLedger } from "./frame-ledger.ts";
import { HeldStep } from "./held-step.ts";
import { Journal } from "./journal/journal.ts";
import { Backlog } from "./observation/backlog.ts";
import type { LastObservation, Reading } from "./observation/lines.ts";
import { Witness } from "./outcome/witness.ts";
import type { ProfileKeeper } from "./profile-keeper.ts";
import { StepTurns } from "./step-turns.ts";

const MEMORY_KEY = "browser-memory";
const LONGEST_MESSAGE = 2000;

export interface SessionHome {
  env: Env;
  storage: DurableObjectStorage;
  accountId: string;
  sessionId: string;
  options: BrowserOptions;
  profile: ProfileKeeper | undefined;
  /** The fields have been redacted. */
  logEvent(type: string, fields: Record<string, unknown>): void;
  /** Those behind the session, which a key needs to reach it or its files. */
  credentialIds(): readonly string[] | undefined;
  noteCredentials(ids: readonly string[]): Promise<void>;
  /** The address has been redacted. */
  notePage(url: string): void;
  disconnected(): void;
}

export function destinationPolicy(env: Env, options: BrowserOptions): DestinationPolicy {
  const allowPrivateNetwork = flagSetting(env, "ALLOW_PRIVATE_NETWORK");
  return { allowPrivateNetwork, allowedDomains: options.allowed_domains, blockedDomains: options.blocked_domains };
}

export class SessionState implements BrowserHost {
  readonly env: Env;
  readonly options: BrowserOptions;
  readonly policy: DestinationPolicy;
  readonly memory: BrowserMemory;
  readonly keyring: Keyring;
  readonly credentialIds: SessionHome["credentialIds"];
  readonly refs: Refs;
  readonly downloads: Downloads;
  readonly approvals = new Approvals();
  readonly heldStep: HeldStep;
  readonly journal: Journal;
  /** The credentials that the current step has typed. */
  typedCredentials: string[] = [];
  readonly frames = new FrameLedger();
  readonly turns = new StepTurns();
  readonly errors = new Backlog<PageError>();
  readonly dialogs = new Backlog<DialogInfo>();
  readonly knownRefs = new Map<string, string>();
  readonly witness: Witness = new Witness(this);
  last: LastObservation | undefined;
  /** The button of a confirmation that a script's last step has raised. */
  openQuestion: string | undefined;
  /** The page as a run's last step left it. */
  handedOn: { reading: Reading; at: number } | undefined;
  readonly #home: SessionHome;

  constructor(home: SessionHome) {
    const { env, storage, accountId, sessionId, options } = home;
    this.#home = home;
    this.env = env;
    this.options = options;
    this.policy = destinationPolicy(env, options);
    this.memory = storage.kv.get(MEMORY_KEY) ?? {
      tabs: {},
      tabsOpened: 0,
      dialogPolicy: { policy: "dismiss" },
      origins: [],
    };
    this.keyring = new Keyring(env, storage.kv, `${accountId}/${sessionId}`, home.noteCredentials);
    this.credentialIds = home.credentialIds;
    this.heldStep = new HeldStep(env, storage.kv, `${accountId}/${sessionId}`, this.approvals);
    this.journal = new Journal(storage.sql, () => this.downloads.list.length);
    this.refs = new Refs(storage.sql);
    this.downloads = new Downloads({
      env,
      accountId,
      kv: storage.kv,
      clean: this.clean,
      credentialIds: home.credentialIds,
      secrets: () => this.keyring.values,
      finished: (download) => home.logEvent("download", { ...download }),
    });
  }

  /** Any text from a page, ready to leave the session: redacted first, and only then cut. */
  clean = (text: string, length: number = LONGEST_MESSAGE): string =>
    cutText(this.keyring.redactArriving(text.toWellFormed()), length);

  memoryChanged(): void {
    const { promptText } = this.memory.dialogPolicy;
    const dialogPolicy = {
      ...this.memory.dialogPolicy,
      promptText: promptText && this.keyring.redactor.redact(promptText),
    };
    this.#home.storage.kv.put(MEMORY_KEY, { ...this.memory, dialogPolicy });
  }

  noteAction(type: Action["type"]): void {
    this.handedOn = undefined;
    this.keyring.endTyping();
    this.#home.profile?.noteAction(type);
  }

  noteLogins(credentialIds: readonly string[]): void {
    this.typedCredentials.push(...credentialIds);
    this.#home.profile?.noteLogins(credentialIds);
  }

  checkForm(url: URL, readBody: () => OutgoingForm["body"]): Refusal | undefined {
    const { typed } = this.keyring;
    const straying = typed.length > 0 && strayingSecret({ url, body: readBody() }, typed);
    return straying ? { risk: "domain", message: foreignFormAdvice(straying.placeholder, url) } : undefined;
  }

  navigated(tab: string, url: string): void {
    const shownUrl = this.clean(url);
    this.#home.logEvent("navigation", { tab, url: shownUrl });
    this.#home.notePage(shownUrl);
  }

  dialogOpened({ type, message, handled }: DialogInfo): void {
    const dialog = { type, message: this.clean(message), handled };
    if (this.dialogs.add(dialog))
      this.#home.logEvent("dialog", { dialog_type: type, message: dialog.message, handled });
  }

  refused(url: string, { risk, message }: Refusal): void {
    const [shownUrl, reason] = [this.clean(url), this.clean(message)];
    this.downloads.expected.clear();
    const isKept = this.errors.add({ kind: "destination_refused", message: `Refused ${shownUrl}: ${reason}` });
    if (isKept) this.#home.logEvent("refusal", { kind: "destination", risk, url: shownUrl });
  }

  withheld(kind: string, risk: string): void {
    this.#home.logEvent("refusal", { kind, risk });
  }

  failed({ kind, message }: PageError): void {
    this.errors.add({ kind, message: this.clean(message) });
  }

  answered({ edited = [], downloads = [], token, seen }: PageAnswer<unknown>): void {
    for (const [shownAs, value] of edited) this.keyring.noteEdit(shownAs, value);
    for (const { url, filename } of downloads) this.downloads.expected.announce(url, filename);
    if (!seen) return;
    this.witness.heard(token, seen);
    for (const error of seen.errors) this.failed(error);
    this.errors.countUnseen(seen.errorCount - seen.errors.length);
  }

  download(download: IncomingDownload): Promise<Download> {
    return this.downloads.receive(download);
  }

  expectDownload(): () => void {
    return this.downloads.expected.underWay();
  }

  get hasSecrets(): boolean {
    return !this.keyring.redactor.isEmpty;
  }

  redact = (text: string): string => this.keyring.redactor.redact(text);

  /** The vault is read afresh, so that a credential that was deleted or narrowed is not sent anywhere new. */
  async loginFor(origin: string): Promise<{ username: string; password: string } | undefined> {
    const { http_auth: auth } = this.options;
    const [credential] = auth
      ? await openCredentialsIfPresent(this.env, this.#home.accountId, [auth.credential_id])
      : [];
    if (!auth || !credential?.allowedOrigins.includes(origin)) return;
    await this.keyring.attach([credential], false);
    this.noteLogins([credential.id]);
    return { username: auth.username, password: credential.value };
  }

  unfinishedDownloads(): number {
    return this.downloads.unfinished;
  }

  disconnected(): void {
    this.frames.invalidateAll();
    this.last = undefined;
    this.handedOn = undefined;
    this.#home.disconnected();
  }
}
