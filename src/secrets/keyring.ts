// Every secret that a session has been able to type. It only grows: a page may still show a value that the vault has
// since changed or deleted.

import { TillerError } from "../protocol/errors.ts";
import type { OpenCredential } from "../protocol/stored-secrets.ts";
import type { Settings } from "../runtime/env.ts";
import { seal, unseal } from "../runtime/sealed.ts";
import type { TypedSecret } from "./form-targets.ts";
import { findPlaceholders, writePlaceholder } from "./placeholders.ts";
import { GrowingPrefix } from "./prefixes.ts";
import { Redactor, replaceSpans } from "./redactor.ts";
import { type Secret, textPattern } from "./spellings.ts";

const STORAGE_KEY = "keyring";
/** What is left of an edited secret below this length would match ordinary text. */
const SHORTEST_EDIT = 4;
const LONGEST_EDIT = 10_000;
const MOST_EDITS = 200;
/** The keyring is stored as one row, which holds 2 MB. */
const MOST_EDIT_CHARS = 200_000;

interface Contents {
  /** Placeholder names of the credentials attached at creation. */
  names: string[];
  secrets: Secret[];
  edits: Secret[];
  /** With the origins that were allowed when each was last typed. */
  typed?: TypedSecret[];
  /** The secret answers that people have given to the last run that asked. */
  answers?: { runId: string; credentials: OpenCredential[] };
}

export class Keyring {
  redactor = new Redactor([]);
  readonly #env: Settings;
  readonly #kv: SyncKvStorage;
  readonly #binding: string;
  readonly #onAttach: (ids: readonly string[]) => Promise<void>;
  #contents: Contents = { names: [], secrets: [], edits: [] };
  #beingTyped: GrowingPrefix[] = [];
  #saved: Promise<void> = Promise.resolve();

  constructor(env: Settings, kv: SyncKvStorage, binding: string, onAttach: (ids: readonly string[]) => Promise<void>) {
    this.#onAttach = onAttach;
    this.#env = env;
    this.#kv = kv;
    this.#binding = `${binding}/${STORAGE_KEY}`;
  }

  /** Throws if the stored secrets cannot be opened: the session must not answer without its redaction. */
  async load(): Promise<void> {
    const sealed = this.redactor.isEmpty && this.#kv.get<string>(STORAGE_KEY);
    if (sealed) this.#use(await unseal(this.#env, this.#binding, sealed));
  }

  get names(): string[] {
    return this.#contents.names;
  }

  /** The vault's values, without one-time codes and edits. */
  get values(): Secret[] {
    return this.#contents.secrets.filter(({ placeholder }) => findPlaceholders(placeholder)[0]?.kind === "secret");
  }

  /** Resolves once everything learned so far is stored. */
  get saved(): Promise<void> {
    return this.#saved;
  }

  #use(contents: Contents): void {
    this.#contents = contents;
    this.redactor = new Redactor(contents.secrets, contents.edits);
  }

  #update(contents: Contents): Promise<void> {
    this.#use(contents);
    const save = async (): Promise<void> =>
      this.#kv.put(STORAGE_KEY, await seal(this.#env, this.#binding, this.#contents));
    this.#saved = this.#saved.then(save, save);
    return this.#saved;
  }

  learn(secrets: readonly Secret[], names: string[] = this.names): Promise<void> {
    const known = this.#contents.secrets;
    const added = secrets.filter(({ value }) => !known.some((secret) => secret.value === value));
    return added.length > 0 || names !== this.names
      ? this.#update({ ...this.#contents, names, secrets: [...known, ...added] })
      : this.#saved;
  }

  /** What has been typed, and what tainted fields came to hold, with where each may be sent. */
  get typed(): TypedSecret[] {
    const { typed = [], edits } = this.#contents;
    const editsOf = (secret: TypedSecret): TypedSecret[] =>
      edits
        .filter(({ placeholder }) => placeholder.includes(secret.placeholder))
        .map(({ value }) => ({ ...secret, value }));
    return typed.flatMap((secret) => [secret, ...editsOf(secret)]);
  }

  /** Before the secrets are sent to a page. */
  async startTyping(secrets: readonly TypedSecret[]): Promise<void> {
    await this.learn(secrets.map(({ value, placeholder }) => ({ value, placeholder })));
    this.#beingTyped = secrets.map((secret) => new GrowingPrefix(textPattern(secret)));
    const earlier = this.#contents.typed ?? [];
    const others = earlier.filter(({ value }) => !secrets.some((secret) => secret.value === value));
    await this.#update({ ...this.#contents, typed: [...others, ...secrets] });
  }

  /** At the next action, which could otherwise put guesses before `redactArriving`. */
  endTyping(): void {
    this.#beingTyped = [];
  }

  /** For texts that come one at a time, each of which may show one more character of what is being typed. */
  redactArriving(text: string): string {
    return replaceSpans(text, [
      ...this.redactor.find(text),
      ...this.#beingTyped.flatMap((prefix) => prefix.find(text)),
    ]);
  }

  async attach(credentials: readonly OpenCredential[], isSessions: boolean): Promise<void> {
    await this.#onAttach(credentials.map(({ id }) => id));
    const secrets = credentials.map(({ value, placeholderName: name }) => ({
      value,
      placeholder: writePlaceholder({ kind: "secret", name }),
    }));
    return this.learn(
      secrets,
      isSessions && credentials.length > 0 ? credentials.map(({ placeholderName }) => placeholderName) : undefined,
    );
  }

  /** It takes the place of an earlier answer of the same name. */
  async keepAnswer(runId: string, answer: OpenCredential): Promise<void> {
    const { value, placeholderName: name } = answer;
    await this.learn([{ value, placeholder: writePlaceholder({ kind: "secret", name }) }]);
    const others = this.answersTo(runId).filter(({ placeholderName }) => placeholderName !== name);
    await this.#update({ ...this.#contents, answers: { runId, credentials: [...others, answer] } });
  }

  answersTo(runId: string | undefined): OpenCredential[] {
    const { answers } = this.#contents;
    return answers && answers.runId === runId ? answers.credentials : [];
  }

  /** What a tainted field came to hold: the secret less a character, say, or reformatted by a mask. */
  noteEdit(shownAs: string, value: string): void {
    const isCovered =
      this.#contents.secrets.some((secret) => value.includes(secret.value)) ||
      this.#contents.edits.some((edit) => edit.value === value);
    if (isCovered || value.length < SHORTEST_EDIT || value.length > LONGEST_EDIT) return;
    const edits = [...this.#contents.edits, { value, placeholder: shownAs }].slice(-MOST_EDITS);
    while (JSON.stringify(edits).length > MOST_EDIT_CHARS) edits.shift();
    void this.#update({ ...this.#contents, edits });
  }

  /** Pages copy a field's value into attributes, and a selector that matches part of one could spell a secret out. */
  refuseProbe(selector: string): void {
    if (this.redactor.isEmpty || !/[\^$*~|/]\s*=/.test(selector)) return;
    throw new TillerError(
      "invalid_request",
      "scope: in a session with credentials, a selector may compare an attribute only with =.",
    );
  }

  /** Once the browser is gone, nothing is left to redact. */
  discard(): void {
    this.#kv.delete(STORAGE_KEY);
  }
}
