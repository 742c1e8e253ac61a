// A goal's result: the model's answer, or what its pages hold in the shape of the run's schema.
import type { Turn } from "../../agent/loop.ts";
import type { Observation } from "../../protocol/observation.ts";
import type { OperationContext } from "../../session/operation.ts";
import { extractFrom, PAGE_CHARS, runExtract } from "../../verbs/extract/extract.ts";
import { type CompiledSchema, compileSchema } from "../../verbs/extract/schema.ts";
import { type Source, sessionSource } from "../../verbs/read/source.ts";
import { type Decision, describeGoal, recall } from "./goal-prompt.ts";
import { hasList, hasLostText, joinPages, listMoveOf, type PageRows, pageMark } from "./goal-rows.ts";
import { extractedEffect, type StepEffect, type StepGrants } from "./report.ts";

const STAYS_ON_PAGE = ["wait", "find", "hover"];
const WANTS_ALL = /\b(all|every|each|whole|entire|alle|tous|toutes|tod[oa]s)\b/i;

interface Goal extends StepGrants {
  goal: string;
  schema?: Record<string, unknown>;
  pages?: PageRows[];
}

export class GoalResult {
  readonly gathersRows: boolean;
  readonly #context: OperationContext;
  readonly #input: Goal;
  readonly #briefing: string;
  readonly #schema: CompiledSchema | undefined;

  constructor(context: OperationContext, input: Goal, briefing: string) {
    this.#context = context;
    this.#input = input;
    this.#briefing = briefing;
    this.#schema = input.schema && compileSchema(input.schema);
    this.gathersRows = this.#schema !== undefined && hasList(this.#schema.shape);
  }

  /** Takes the turn, and the rows of the page that it leaves. A list that only grows is read once, at its end. */
  async gatherAround(
    { action, keep }: Decision,
    page: Observation,
    state: { isInList?: boolean },
    takeTurn: () => Promise<Turn>,
  ): Promise<{ turn: Turn; rows?: PageRows }> {
    const move = listMoveOf(action, page);
    const leavesList = state.isInList && !STAYS_ON_PAGE.includes(action.type);
    if (!this.gathersRows || !(move || keep || leavesList)) return { turn: await takeTurn() };
    const source = await this.#snapshot();
    const turn = await takeTurn();
    if (turn.error && !keep) return { turn };
    const before = await source.read(PAGE_CHARS);
    const isGone =
      move === "turn" || keep || hasLostText(before, await this.#context.driver.read({ maxChars: PAGE_CHARS }));
    // A scroll that hid nothing may have been on any page.
    state.isInList = move === "turn" || (isGone ? move === "scroll" : state.isInList);
    const isKnown = this.#input.pages?.some((rows) => rows.page === pageMark(before));
    return {
      turn,
      rows: isGone && !isKnown ? { ...(await this.#rowsOf(source)), isScrolled: move === "scroll" } : undefined,
    };
  }

  async conclude({ action, note = "" }: Decision, page: Observation): Promise<StepEffect> {
    const { schema, goal, pages = [] } = this.#input;
    if (!this.#schema) return { result: this.#context.redact(action.answer ?? note) };
    const lastNote = recall([`${note} ${action.answer ?? ""}`.trim()], Number.POSITIVE_INFINITY);
    const instruction = `Give the result of this finished task, from the page and from the notes of its steps.\n${this.#briefing}\n${lastNote}`;
    const source = pages.length > 0 && (await this.#snapshot());
    const answer = source
      ? joinPages([...pages, await this.#rowsOf(source, lastNote)], this.#schema)
      : await runExtract(this.#context, { instruction, schema, includeLinks: true });
    const isTurnedInVain = source && pageMark(await source.read(PAGE_CHARS)) === pages.at(-1)?.page;
    const hasMorePages =
      this.gathersRows && WANTS_ALL.test(goal) && page.pagination?.next !== undefined && !isTurnedInVain;
    return extractedEffect({ ...answer, truncated: answer.truncated || hasMorePages || undefined });
  }

  /** The page as it is now, to be read after it has gone. */
  async #snapshot(): Promise<Source> {
    const source = await sessionSource(this.#context);
    const [reading, outline] = [await source.read(PAGE_CHARS), await source.outline()];
    return { ...source, read: async () => reading, outline: async () => outline };
  }

  async #rowsOf(source: Source, lastNote = ""): Promise<PageRows> {
    const { goal, variables, schema } = this.#input;
    const instruction = `This is one of several pages. Give what this page alone adds to the result of this task, and null or [] for the rest.\n${describeGoal(goal, variables, [])}\n${lastNote}`;
    const request = { instruction, schema, includeLinks: true };
    const { data, warnings, truncated } = await extractFrom(this.#context, source, request, { isPart: true });
    return { page: pageMark(await source.read(PAGE_CHARS)), data, warnings, truncated };
  }
}
