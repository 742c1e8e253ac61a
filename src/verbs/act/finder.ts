// Finds each step's element on the live page, reading the page as seldom as is safe.

import type { StepAction, StepFailure } from "../../protocol/verbs.ts";
import type { Reading } from "../../session/driver.ts";
import type { OperationContext } from "../../session/operation.ts";
import { fold } from "../../text/words.ts";
import { type Control, isUsable, PageControls } from "../controls.ts";
import { decodeId, hasLostOutline, hasSameName, locate, type Match, pageDigest } from "../fingerprint.ts";
import { recallRef, rememberRef } from "../known-refs.ts";
import type { Step } from "./step.ts";

/** How long an earlier step is given to bring up the next one's control. */
const LONGEST_WAIT_MS = 4000;
const FIRST_PAUSE_MS = 100;
/** After these the last reading's refs still serve: the driver checks each against its live element. */
const KEEPS_READING: readonly StepAction[] = ["click", "type", "select", "upload"];

export type Found = Match & { page: PageControls; isFresh: boolean };

export interface FindOptions {
  /** Whether to wait for a control that an earlier step may still be bringing up. */
  patient: boolean;
  /** The control's state or its list will be looked at, so an earlier reading does not serve. */
  current?: boolean;
}

export interface Missing {
  failure: Extract<StepFailure, "element_not_found" | "navigated_away">;
  message: string;
}

function notFound(message: string): Missing {
  return { failure: "element_not_found", message };
}

function matchByName(page: PageControls, { role, name = "" }: Step): Match | Missing {
  const pool = role && role !== "none" ? page.withRole(role) : page.all;
  const named = pool.filter((control) =>
    [control.line.name, page.describe(control)].some((text) => fold(text) === fold(name)),
  );
  const usable = named.filter(isUsable);
  const [control, ...others] = usable.length > 0 ? usable : named;
  if (!control) return notFound("No control has this role and name. Observe to see what the page offers.");
  if (others.length > 0)
    return notFound(`${others.length + 1} controls have this name. Give an encodedId from observe.`);
  return { control, healed: false };
}

const OTHER_SUBJECT =
  "A control like this one now stands under another heading or label, so it may be about something else. " +
  "Observe again, or send encodedId null to go by role and name alone.";

/** `wasHere`: the element was on the page during this act, so what has changed around it is the act's own doing. */
function match(page: PageControls, step: Step, sessionId: string, wasHere: boolean): Match | Missing {
  if (step.encodedId === undefined) return matchByName(page, step);
  const fingerprint = decodeId(step.encodedId);
  if (fingerprint) {
    const located = locate(page, fingerprint, step.name);
    if (located) return located;
    const known = page.withRef(recallRef(sessionId, step.encodedId));
    if (known && hasSameName(fingerprint, known) && (wasHere || !hasLostOutline(page, fingerprint))) {
      return { control: known, healed: false };
    }
    if (locate(page, { ...fingerprint, subject: undefined })) return notFound(OTHER_SUBJECT);
    return notFound("The element is gone, or cannot be told from its look-alikes. Observe again.");
  }
  const control = page.withRef(step.encodedId.toLowerCase());
  return control
    ? { control, healed: false }
    : notFound("This encodedId names nothing on the page. Take one from observe.");
}

export class Finder {
  world: Reading["world"] = "extension";
  readonly #context: OperationContext;
  #last: { page: PageControls; navigationCount: number; isFresh: boolean } | undefined;
  /** Pages that this act has been on since it last asked to navigate. */
  readonly #visited = new Set<string>();
  #hasActed = false;
  /** Clicked since the last reading. */
  #clicked: Control[] = [];
  #expected: readonly Step[] = [];
  /** The encodedIds that a reading of this act has found. */
  readonly #located = new Set<string>();

  constructor(context: OperationContext) {
    this.#context = context;
    this.#visited.add(pageDigest(context.driver.position().url));
  }

  /** A reading made since the last step. */
  async freshPage(): Promise<PageControls> {
    if (!this.#last?.isFresh) this.forget();
    return (await this.#reading()).page;
  }

  /** Notes these steps' refs from now on, before the earlier steps can change the later ones' rows. */
  expect(steps: readonly Step[]): void {
    this.#expected = steps;
    if (this.#last) this.#noteRefs(this.#last.page);
  }

  forget(): void {
    this.#last = undefined;
  }

  /** Time has passed, as during a model call. */
  age(): void {
    if (this.#last) this.#last.isFresh = false;
  }

  noteStep(action: StepAction, control: Control | undefined): void {
    if (action === "click" && control) this.#clicked.push(control);
    this.#hasActed = true;
    this.age();
    if (!KEEPS_READING.includes(action)) this.forget();
    if (action === "navigate") this.#visited.clear();
    this.#visited.add(pageDigest(this.#context.driver.position().url));
  }

  /** A covered or disabled control is found too, so that the driver can say what is wrong with it. */
  async find(step: Step, { patient, current }: FindOptions): Promise<Found | Missing> {
    return this.#poll<Found | Missing>(patient, (page, isFresh) => {
      if (this.#hasLeftPageOf(step, page)) {
        const message = "The browser has left the page that this step was made for. Observe the new page.";
        return { result: { failure: "navigated_away", message }, isFinal: true };
      }
      const found = match(page, step, this.#context.sessionId, this.#located.has(step.encodedId ?? ""));
      if ("failure" in found) return { result: found, isFinal: false };
      const dependsOnOrder = decodeId(step.encodedId ?? "")?.position !== undefined;
      const needsFresh = current || found.healed || dependsOnOrder || this.#mayHaveSwitched(found.control);
      const isFinal = isUsable(found.control) && (isFresh || !needsFresh);
      return { result: { ...found, page, isFresh }, isFinal };
    });
  }

  /** Whether the page comes to show something else than it did. */
  waitForChange(hasChanged: (page: PageControls) => boolean): Promise<boolean> {
    this.forget();
    return this.#poll(true, (page) => {
      const result = hasChanged(page);
      return { result, isFinal: result };
    });
  }

  async #poll<Result>(
    patient: boolean,
    look: (page: PageControls, isFresh: boolean) => { result: Result; isFinal: boolean },
  ): Promise<Result> {
    const { deadline } = this.#context;
    const until = Date.now() + (patient && this.#hasActed ? Math.min(LONGEST_WAIT_MS, deadline.remainingMs / 2) : 0);
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs *= 1.5) {
      const { page, isFresh } = await this.#reading();
      const { result, isFinal } = look(page, isFresh);
      if (isFinal || (isFresh && Date.now() >= until)) return result;
      if (isFresh) await deadline.sleep(Math.min(pauseMs, until - Date.now()));
      this.forget();
    }
  }

  async #reading(): Promise<{ page: PageControls; isFresh: boolean }> {
    const { driver } = this.#context;
    if (this.#last?.navigationCount === driver.position().navigationCount) return this.#last;
    const reading = await driver.read({ details: true });
    this.#clicked = [];
    if (reading.world === "cdp") this.world = "cdp";
    this.#last = { page: new PageControls(reading), navigationCount: reading.navigationCount, isFresh: true };
    this.#noteRefs(this.#last.page);
    return this.#last;
  }

  #noteRefs(page: PageControls): void {
    for (const { encodedId = "" } of this.#expected) {
      const fingerprint = decodeId(encodedId);
      const located = fingerprint && locate(page, fingerprint);
      if (!located) continue;
      rememberRef(this.#context.sessionId, encodedId, located.control.ref);
      this.#located.add(encodedId);
    }
  }

  /** The driver lets a ref live on when a click renames its control or one in its row, and it compares no states. */
  #mayHaveSwitched({ ref, row, line }: Control): boolean {
    const isToggle = line.role === "checkbox" || line.role === "switch";
    return this.#clicked.some(
      (clicked) => isToggle || clicked.ref === ref || (row !== "" && clicked.line.details?.row === line.details?.row),
    );
  }

  /** The next page may well have a "Save" of its own, and it is not the one that the step meant. */
  #hasLeftPageOf({ encodedId = "" }: Step, page: PageControls): boolean {
    const madeFor = decodeId(encodedId)?.page;
    return madeFor !== undefined && madeFor !== pageDigest(page.url) && this.#visited.has(madeFor);
  }
}
