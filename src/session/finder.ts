// Finds a step's elements on the live page, reading the page as seldom as is safe. There is one for each call.
import type { WantedElement } from "../actions/step.ts";
import { type Control, isUsable, PageControls } from "../element/controls.ts";
import { decodeId, headOf, pageDigest } from "../element/encoded-id.ts";
import { marksOf } from "../element/identity.ts";
import { matchInLoop, matchItem, meansItem } from "../element/loop-items.ts";
import { keepsOutline, type Match, match } from "../element/match.ts";
import { adviceForTarget, describeFailure, describeTarget } from "../element/refusals.ts";
import { matchesOf, renamedTarget, theOnly } from "../element/targets.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Deadline } from "../runtime/deadline.ts";
import type { Reading } from "./observation/lines.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 400;
const MOST_KNOWN_IDS = 5000;
/** After these the last reading's refs still serve: the page checks each against its live element. */
const KEEPS_READING = ["click", "type", "select", "upload"];

export interface Found {
  control: Control;
  page: PageControls;
  /** It has changed, and was recognised by what it kept. */
  healed: boolean;
  /** No step has been taken since the reading. */
  isFresh: boolean;
}

export interface FindOptions {
  /** How long to wait for an element that is missing, covered or disabled. */
  waitMs?: number;
  /** The control's state or its list will be looked at, so an earlier reading does not serve. */
  needsFresh?: boolean;
}

export interface FinderHome {
  deadline: Deadline;
  /** The ref that each encodedId last stood for. A ref outlives what the caller's own steps change; an id does not. */
  knownRefs: Map<string, string>;
  position(): { url: string; navigationCount: number };
  read(): Promise<Reading>;
}

interface Look<Result> {
  result: Result;
  isFinal: boolean;
}

function notFound(
  expected: string,
  failed: Extract<Match<Control>, { nearest: unknown }>,
  advice: string,
): TillerError {
  const candidates = failed.nearest.slice(0, 5).map(({ ref, role, name }) => ({ ref, role, name }));
  return new TillerError("element_not_found", `${describeFailure(expected, failed)} ${advice}`.trim(), { candidates });
}

export class Finder {
  world: Reading["world"] = "extension";
  readonly #home: FinderHome;
  #last: { page: PageControls; navigationCount: number; isFresh: boolean } | undefined;
  /** Pages that this call has been on since it last asked to navigate. */
  readonly #visited = new Set<string>();
  /** Clicked since the last reading. */
  #clicked: Control[] = [];
  #expected: readonly string[] = [];
  /** The encodedIds that a reading of this call has found. */
  readonly #seen = new Set<string>();

  constructor(home: FinderHome) {
    this.#home = home;
    this.#visited.add(pageDigest(home.position().url));
  }

  /** The first search may go by this reading. As with any older one, the page checks the element before it acts. */
  startFrom(reading: Reading): void {
    this.#last = { page: new PageControls(reading), navigationCount: reading.navigationCount, isFresh: false };
  }

  /** A reading made since the last step. */
  async freshPage(): Promise<PageControls> {
    if (!this.#last?.isFresh) this.forget();
    return (await this.#reading()).page;
  }

  /** Notes these ids' refs from now on, before the earlier steps can change the later ones' rows. */
  expect(encodedIds: readonly string[]): void {
    this.#expected = encodedIds;
    if (this.#last) this.#noteRefs(this.#last.page);
  }

  rememberRef(encodedId: string, ref: string): void {
    const { knownRefs } = this.#home;
    knownRefs.delete(encodedId);
    knownRefs.set(encodedId, ref);
    if (knownRefs.size > MOST_KNOWN_IDS) knownRefs.delete(knownRefs.keys().next().value ?? "");
  }

  forget(): void {
    this.#last = undefined;
  }

  /** Time has passed, as during a model call. */
  age(): void {
    if (this.#last) this.#last.isFresh = false;
  }

  noteStep(type: string, control: Control | undefined): void {
    if (type === "click" && control) this.#clicked.push(control);
    this.age();
    if (!KEEPS_READING.includes(type)) this.forget();
    if (type === "navigate") this.#visited.clear();
    this.#visited.add(pageDigest(this.#home.position().url));
  }

  /** A covered or disabled control is found too in the end, so that its action can say what is wrong with it. */
  async find(wanted: WantedElement, { waitMs = 0, needsFresh }: FindOptions = {}): Promise<Found> {
    const found = await this.poll<Found | TillerError>(waitMs, (page, isFresh) => {
      const result = this.#match(page, wanted);
      // A target's own element may only be late, so a renamed one serves no sooner than the wait is over.
      const renamed =
        result instanceof TillerError &&
        "knownBy" in wanted &&
        wanted.knownBy &&
        renamedTarget(page, wanted, wanted.knownBy);
      if (renamed && matchesOf(page, wanted).length === 0)
        return { result: { control: renamed, page, healed: true, isFresh }, isFinal: false };
      if (result instanceof TillerError) return { result, isFinal: result.code === "stale_frame" };
      const { element: control, verdict } = result;
      const healed = verdict === "renamed";
      const mayBeOutdated = needsFresh || healed || this.#mayHaveSwitched(page, control);
      return { result: { control, page, healed, isFresh }, isFinal: isUsable(control) && (isFresh || !mayBeOutdated) };
    });
    if (found instanceof TillerError) throw found;
    return found;
  }

  /** Reads the page until `look` is content or the time is up, and gives its last result. */
  async poll<Result>(
    waitMs: number,
    look: (page: PageControls, isFresh: boolean) => Look<Result> | Promise<Look<Result>>,
  ): Promise<Result> {
    const { deadline } = this.#home;
    const until = Date.now() + Math.min(waitMs, deadline.remainingMs / 2);
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)) {
      const { page, isFresh } = await this.#reading();
      const { result, isFinal } = await look(page, isFresh);
      if (isFinal || (isFresh && Date.now() >= until)) return result;
      if (isFresh) await deadline.sleep(Math.min(pauseMs, until - Date.now()));
      this.forget();
    }
  }

  #match(page: PageControls, wanted: WantedElement): Extract<Match<Control>, { element: unknown }> | TillerError {
    if ("encodedId" in wanted) return this.#matchId(page, wanted);
    const { loop, item } = "loopItem" in wanted ? { loop: undefined, item: wanted.loopItem } : (wanted.inLoop ?? {});
    if (item && ("loopItem" in wanted || (loop && meansItem(page, wanted, loop, item)))) {
      const found = matchItem(page, item);
      return "element" in found ? found : notFound(item.description, found, "The loop's row has changed or gone.");
    }
    const target = wanted as Exclude<typeof wanted, { loopItem: unknown }>;
    const found = loop && item ? matchInLoop(page, target, loop, item) : theOnly(page, target);
    return "element" in found ? found : notFound(describeTarget(target), found, adviceForTarget(target, found));
  }

  #matchId(
    page: PageControls,
    { encodedId, name, description }: Extract<WantedElement, { encodedId: string }>,
  ): Extract<Match<Control>, { element: unknown }> | TillerError {
    const head = headOf(encodedId);
    if (!head) {
      const element = page.withRef(encodedId.toLowerCase());
      if (element) return { verdict: "same", element };
      return new TillerError("element_not_found", "This encodedId names nothing on the page. Take one from observe.");
    }
    // The next page may well have a "Save" of its own, and it is not the one that the step meant.
    if (head.page !== pageDigest(page.url) && this.#visited.has(head.page))
      return new TillerError("stale_frame", "The browser has left the page that this step was made for. Observe it.");
    const identity = decodeId(encodedId, page, name);
    const sameName = (): Control[] => page.all.filter((control) => control.name === name);
    const found: Match<Control> = identity
      ? match(identity, page.all, { oldName: name })
      : { verdict: "gone", nearest: sameName() };
    if (found.verdict === "same" && !identity?.position) return found;
    const known = page.withRef(this.#home.knownRefs.get(encodedId));
    const keepsName = known && (identity ? marksOf(known).name === identity.name : known.name === name);
    if (keepsName && (this.#seen.has(encodedId) || (identity && keepsOutline(identity, known))))
      return { verdict: "same", element: known };
    if ("element" in found) return found;
    const expected = describeTarget({ role: head.role, name: description ?? name });
    const advice = "Observe again, or send encodedId null to go by role and name alone.";
    return notFound(`${expected} with the same words around it`, found, advice);
  }

  async #reading(): Promise<{ page: PageControls; isFresh: boolean }> {
    if (this.#last?.navigationCount === this.#home.position().navigationCount) return this.#last;
    const reading = await this.#home.read();
    this.#clicked = [];
    if (reading.world === "cdp") this.world = "cdp";
    this.#last = { page: new PageControls(reading), navigationCount: reading.navigationCount, isFresh: true };
    this.#noteRefs(this.#last.page);
    return this.#last;
  }

  #noteRefs(page: PageControls): void {
    for (const encodedId of this.#expected) {
      const identity = decodeId(encodedId, page);
      const found = identity && match(identity, page.all);
      if (found?.verdict !== "same" || (identity?.position && page.withRef(this.#home.knownRefs.get(encodedId))))
        continue;
      this.rememberRef(encodedId, found.element.ref);
      this.#seen.add(encodedId);
    }
  }

  /** A ref lives on when a click renames its control or changes its row, and the page compares no states. */
  #mayHaveSwitched(page: PageControls, control: Control): boolean {
    const { ref, role, isItem } = control;
    const isToggle = role === "checkbox" || role === "switch";
    const isInRowOf = (clicked: Control): boolean => isItem && marksOf(clicked).exact === marksOf(control).exact;
    const hasTwin = page.lookAlikes(control).some((other) => other !== control && isInRowOf(other));
    const isBeside = (clicked: Control): boolean => isItem && clicked.subject[0] === control.subject[0];
    return hasTwin || this.#clicked.some((clicked) => isToggle || clicked.ref === ref || isBeside(clicked));
  }
}
