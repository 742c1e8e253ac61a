// Gathers one step's entry for the journal. Its questions to the page travel with the step's own commands, and nothing
// waits for their answers until the step is over, so they add no round trip.
import type { Action } from "../../actions/registry.ts";
import type { PageDocument } from "../../browser/page-document.ts";
import type { TabAccess } from "../../browser/tab-access.ts";
import type { ControlRequest } from "../../page/contract.ts";
import { gateRisks } from "../../policy/gate.ts";
import type { ChosenElement, JournalEntry, TypedField } from "../../protocol/journal.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Consequences } from "../../protocol/outcome.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { cutText } from "../../protocol/tree.ts";
import { within } from "../../runtime/deadline.ts";
import { findPlaceholders } from "../../secrets/placeholders.ts";
import type { SessionState } from "../session-state.ts";
import type { Outset } from "./journal.ts";

const REF_FIELD = /^(\w+_)?ref$/;
const LONGEST_TEXT = 500;
/** The answers are there long before. This bounds the wait on a page that has hung. */
const ANSWER_WAIT_MS = 500;
const OWN_WORDS: ReadonlySet<string> = new Set(["type", "role", "key"]);

type Fields = Record<string, unknown>;

function refsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    REF_FIELD.test(field) && typeof inner === "string" ? inner : refsIn(inner),
  );
}

function fateOf({ outcome, dialogs = [], errors = [] }: Consequences, hasWritten: boolean): JournalEntry["fate"] {
  const wasCalledOff = !hasWritten && dialogs.some(({ type, handled }) => type !== "alert" && handled === "dismiss");
  if (outcome?.verdict === "rejected" || wasCalledOff) return "rejected";
  return errors.some(({ kind }) => kind === "no_effect") ? "idle" : undefined;
}

export interface StepEnding {
  consequences: Consequences;
  hasWritten: boolean;
  hasFailed: boolean;
  isDoubted?: boolean;
}

export class StepNotes {
  readonly #risks: Set<GateRisk>;
  readonly #state: SessionState;
  readonly #access: TabAccess;
  readonly #action: Action;
  readonly #runId: string | undefined;
  readonly #url: string;
  readonly #outset: Outset;
  readonly #elements = new Map<string, ChosenElement>();
  readonly #questions: Promise<unknown>[] = [];
  #isAtPassword = false;
  #isAtField = false;

  constructor(state: SessionState, access: TabAccess, action: Action, runId: string | undefined, risks: Set<GateRisk>) {
    this.#risks = risks;
    this.#state = state;
    this.#access = access;
    this.#action = action;
    this.#runId = runId;
    this.#url = state.clean(access.tab.url, LIMITS.urlChars);
    this.#outset = state.journal.begin();
    state.typedCredentials = [];
    for (const ref of refsIn(action))
      this.#ask(access.locate(ref).then(({ document, id }) => this.#describe(ref, document, { id })));
    if (action.type !== "insert_text" && action.type !== "press") return;
    // Keys without a ref go to the focus, in whichever frame has it.
    for (const { document } of access.tab.frames.values()) {
      this.#ask(document.call("focusesPassword", undefined, this.#expiry).then((is) => (this.#isAtPassword ||= is)));
      this.#ask(document.call("describeTypedField", undefined, this.#expiry).then((field) => this.#noteField(field)));
    }
  }

  /** The step is about to set off this control. Unless the gate weighs its risks, they are weighed here. */
  setsOff(document: PageDocument, request: ControlRequest, isGated: boolean): void {
    if (/^(click_at|answer_banner)$/.test(this.#action.type)) this.#ask(this.#describe("point", document, request));
    if (isGated) return;
    const facts = document.call("facts", request, this.#expiry);
    this.#ask(facts.then((all) => all.flatMap(gateRisks).map((risk) => this.#risks.add(risk))));
  }

  async finish({ consequences, hasWritten, hasFailed, isDoubted }: StepEnding): Promise<void> {
    const { journal, keyring, typedCredentials, clean } = this.#state;
    if (this.#action.type === "wait") {
      const { text, text_gone } = this.#action;
      journal.waited(hasFailed ? {} : keyring.redactor.redactDeep({ text, text_gone }));
    } else {
      await within(ANSWER_WAIT_MS, Promise.all(this.#questions));
      const fate = fateOf(consequences, hasWritten);
      const atPoint = this.#elements.has("point") && { target: this.#element("point") };
      const step = { ...this.#withElements(this.#action), ...atPoint, type: this.#action.type };
      const entry = {
        runId: this.#runId,
        url: this.#url,
        step: keyring.redactor.redactDeep(step, OWN_WORDS),
        typedField: this.#isAtField
          ? keyring.redactor.redactDeep({ replaced: this.#element("focus") }, OWN_WORDS)
          : undefined,
        risks: [...this.#risks],
        credentialIds: [...typedCredentials],
        isDoubted: isDoubted || undefined,
        hasWritten: hasWritten && fate !== "rejected",
        fate: hasFailed && fate !== "rejected" ? ("broken" as const) : fate,
      };
      journal.add(entry, this.#outset, clean(this.#access.tab.url, LIMITS.urlChars));
    }
    journal.heard(consequences.messages ?? []);
  }

  get #expiry(): number {
    return Date.now() + this.#access.deadline.remainingMs;
  }

  /** Whatever goes wrong with a question goes wrong with the step too, which reports it. */
  #ask(question: Promise<unknown>): void {
    this.#questions.push(question.catch(() => undefined));
  }

  async #describe(key: string, document: PageDocument, place: Pick<ControlRequest, "id" | "point">): Promise<void> {
    const element = await document.call("describeChosen", place, this.#expiry);
    if (element) this.#elements.set(key, element);
  }

  #noteField(field: TypedField | undefined): void {
    this.#isAtField ||= field !== undefined;
    if (field?.replaced) this.#elements.set("focus", field.replaced);
  }

  #element(key: string): ChosenElement | undefined {
    const { clean, journal, keyring } = this.#state;
    const element = this.#elements.get(key);
    if (!element) return undefined;
    const cleanPieces = (pieces: string[]): string[] =>
      keyring.redactor.redactPieces(pieces).map((piece) => cutText(piece, LONGEST_TEXT));
    const [cells, nameParts] = [cleanPieces(element.cells), element.nameParts && cleanPieces(element.nameParts)];
    const peers = element.peers.map((name) => clean(name, LONGEST_TEXT / 5));
    return journal.place(
      { ...element, name: clean(element.name, LONGEST_TEXT), peers, cells, nameParts },
      this.#outset,
    );
  }

  /** `ref` becomes `target`. A password that did not come from the vault is left out. */
  #withElements(holder: object): Fields {
    const fields: Fields = {};
    for (const [field, value] of Object.entries(holder)) {
      if (REF_FIELD.test(field) && value) fields[field.replace(/ref$/, "target")] = this.#element(value) ?? null;
      else if (field === "fields") fields[field] = (value as object[]).map((each) => this.#withElements(each));
      else if (value !== undefined) fields[field] = value;
    }
    const typed = ["text", "value", "key"].find((field) => field in fields) ?? "";
    const text = String(fields[typed] ?? "");
    const isInClear =
      typed === "key" ? /^(shift\+)?.$/iu.test(text) : text !== "" && findPlaceholders(text).length === 0;
    const isPassword = (fields.target as ChosenElement | null)?.field?.isPassword ?? this.#isAtPassword;
    return isPassword && isInClear ? { ...fields, [typed]: "", isPasswordLeftOut: true } : fields;
  }
}
