// The one loop in which a model works towards an instruction or a goal: look, choose, check, act, and look again.
// An act goes round it inside one call. A goal's Workflow makes each turn a durable step.
import type { Step } from "../actions/step.ts";
import { TillerError, toFailureData } from "../protocol/errors.ts";
import type { RunError } from "../protocol/runs.ts";
import { digest } from "../text/words.ts";
import { checkModelStep, type ShownPage, type Task } from "./guards.ts";

/** A poor choice that changed nothing, which the model hears of and may correct. Any other error ends the work. */
const MISSTEPS: RunError["code"][] = [
  "element_not_found",
  "not_actionable",
  "invalid_request",
  "not_found",
  "navigation_failed",
  "stale_frame",
];
const MISSTEPS_IN_A_ROW = 3;

/** How one turn ended. It is plain data, since a Workflow stores it. */
export interface Turn {
  /** A digest of the page and of what was chosen on it. */
  move?: string;
  error?: RunError;
  /** The error is the model's to correct. */
  isMisstep?: boolean;
  isDone?: boolean;
}

export interface Choice<Move> {
  moves: Move[];
  /** Nothing is left to do after these. */
  isLast: boolean;
}

/** What differs between an act and a goal: how the model's reply becomes steps, and how those are reported. */
export interface Agent<Move> extends Task {
  /** How often the same choice may be made again on a page that it did not change. */
  repeatsAllowed: number;
  toStep(move: Move): Step;
  /** Throws the step's error, if it has one. */
  perform(move: Move, step: Step): Promise<void>;
}

/** Refs are left out, since a page that is loaded again has new ones. */
function digestChoice({ url, tree }: ShownPage, moves: unknown[]): string {
  const chosen = JSON.stringify(moves);
  const page = tree.replace(/\[ref=(e\d+)\]/g, (_, ref) => (chosen.includes(`"${ref}"`) ? "[this]" : ""));
  return `${digest(`${url}\n${page}`)}-${digest(chosen.replace(/ref":"e\d+"/g, ""))}`;
}

/** Checks what the model chose on this page, and does it. `earlier` holds the `move` of each earlier turn. */
export async function takeTurn<Move>(
  agent: Agent<Move>,
  page: ShownPage,
  { moves, isLast }: Choice<Move>,
  earlier: readonly string[],
): Promise<Turn> {
  const move = digestChoice(page, moves);
  const repeats = earlier.filter((each) => each === move).length;
  try {
    for (const chosen of moves) {
      const step = agent.toStep(chosen);
      const isHarmless = ["wait", "scroll"].includes(step.type);
      if (repeats > agent.repeatsAllowed + (isHarmless ? MISSTEPS_IN_A_ROW : 0)) {
        const message = `The model is going in circles: it chose the same ${step.type} again, on a page that had not changed.`;
        return { move, error: { code: "no_progress", message } };
      }
      checkModelStep(step, agent, page);
      await agent.perform(chosen, step);
    }
    return { move, isDone: isLast };
  } catch (error) {
    if (!(error instanceof TillerError) || error.code === "session_closed") throw error;
    const details = { effect: "none" as const, ...error.details };
    const isMisstep = details.effect === "none" && MISSTEPS.includes(error.code);
    return { move, error: { ...toFailureData(error), details }, isMisstep };
  }
}

/** Takes turns until one is the last, and gives the error that ended the work, if any. */
export async function runLoop(turn: (earlier: string[]) => Promise<Turn>): Promise<RunError | undefined> {
  const earlier: string[] = [];
  for (let missteps = 0; ; ) {
    const { move = "", error, isMisstep, isDone } = await turn(earlier);
    if (isDone || (error && !isMisstep)) return error;
    missteps = error ? missteps + 1 : 0;
    if (error && missteps === MISSTEPS_IN_A_ROW)
      return {
        ...error,
        code: "no_progress",
        message: `${missteps} steps in a row failed. The last: ${error.message}`,
      };
    earlier.push(move);
  }
}
