// Does a job as an agent would: read the tree, pick a ref, take one step, and believe what Tiller says of it.
import { setTimeout as sleep } from "node:timers/promises";
import type { Observation } from "../../src/protocol/observation.ts";
import type { ActAnswer } from "../../src/protocol/verbs.ts";
import type { Service } from "../support/service.ts";
import { type Step, type Target, type Values, withValues } from "./job.ts";

const TARGET_TIMEOUT_MS = 15_000;
/** The actions that an act step can express, and the parameter that is its value. */
const ACT_VALUES: Record<string, string | undefined> = {
  click: undefined,
  type: "text",
  select: "values",
  press: "key",
  upload: "file_ids",
};

export interface Failure {
  /** The index of the step. */
  at: number;
  reason: string;
}

function indentOf(line = ""): number {
  return line.search(/\S/);
}

/** 0 when the line's row has these words. Where the tree shows no rows, how many lines after them it stands. */
function distanceTo(words: string, lines: string[], index: number): number {
  const hasWords = (line: string): boolean => line.includes(JSON.stringify(words));
  const before = lines.slice(0, index).findLastIndex(hasWords);
  const following = before < 0 ? Number.POSITIVE_INFINITY : index - before;
  const start = lines.findLastIndex((line, at) => at < index && indentOf(line) < indentOf(lines[index]));
  const end = lines.findIndex((line, at) => at > index && indentOf(line) < indentOf(lines[index]));
  const isRow = /^\s*(\[ref=\w+\] )?(row|listitem)\b/.test(lines[start] ?? "");
  return isRow ? (lines.slice(start, end).some(hasWords) ? 0 : Number.POSITIVE_INFINITY) : following;
}

/** Written apart from Tiller's own matcher, so that the two cannot share a mistake. */
export function refsOf(tree: string, { role, name, row, nth, contains }: Target): string[] {
  const lines = tree.split("\n");
  const matches = lines.flatMap((line, index) => {
    const [, ref, itsRole, itsName = '""'] = /^\s*\[ref=(\w+)\] (\S+)(?: ("(?:[^"\\]|\\.)*"))?/.exec(line) ?? [];
    const shown = JSON.parse(itsName) as string;
    const isNamed = name === undefined || (contains ? ` ${shown} `.includes(` ${name} `) : shown === name);
    if (!ref || itsRole !== role || !isNamed) return [];
    return [{ ref, distance: row ? distanceTo(row, lines, index) : 0 }];
  });
  const least = Math.min(lines.length, ...matches.map(({ distance }) => distance));
  const refs = matches.filter(({ distance }) => distance === least).map(({ ref }) => ref);
  return nth ? refs.slice(nth - 1, nth) : refs;
}

export class ByRef {
  readonly #service: Service;
  readonly #id: string;
  /** Every tree that was read and every answer, for whoever looks into a fault. */
  readonly log: string[] = [];

  constructor(service: Service, sessionId: string) {
    this.#service = service;
    this.#id = sessionId;
  }

  async do(steps: Step[], values: Values): Promise<Failure | undefined> {
    for (const [at, step] of withValues(steps, values).entries()) {
      const reason = await this.#take(step);
      if (reason) return { at, reason };
    }
    // A click that raises a question has done its own part, so only the tree tells an agent that the job is not done.
    const { tree = "" } = await this.observe();
    if (/^\s*\[ref=\w+\] button "Confirm\b/m.test(tree)) return { at: steps.length - 1, reason: "A question is open." };
  }

  async observe(): Promise<Observation> {
    const page = await this.#service.call<Observation>("GET", `/v1/browsers/${this.#id}/observe?max_chars=400000`);
    const { url, tree, errors, dialogs, downloads } = page;
    const entry = `${JSON.stringify({ url, errors, dialogs, downloads })}\n${tree}`;
    if (entry !== this.log.at(-1)) this.log.push(entry);
    return page;
  }

  async #locate(targets: Target[]): Promise<{ frame_id: string; refs: string[] } | string> {
    for (const endsAt = Date.now() + TARGET_TIMEOUT_MS; ; await sleep(300)) {
      const isLast = Date.now() > endsAt;
      const { tree = "", frame_id } = await this.observe();
      const matches = targets.map((target) => refsOf(tree, target));
      const unclear = matches.findIndex((refs) => refs.length !== 1);
      if (unclear < 0) return { frame_id, refs: matches.flat() };
      if (isLast) return `The tree has ${matches[unclear]?.length} of ${JSON.stringify(targets[unclear])}.`;
    }
  }

  /** Resolves to the reason if the step failed. */
  async #take({ action: { to_target, ...action }, target }: Step): Promise<string | undefined> {
    const found = await this.#locate([target, to_target as Target].filter((each) => each !== undefined));
    if (typeof found === "string") return found;
    const [ref, to_ref] = found.refs;
    const { type, ...parameters } = action;
    const isActStep = type in ACT_VALUES && Object.keys(parameters).every((name) => name === ACT_VALUES[type]);
    const step = { encodedId: ref ?? null, action: type, value: Object.values(parameters).flat()[0] };
    const [route, request] = isActStep
      ? [`/v1/sessions/${this.#id}/act`, { steps: [step] }]
      : [`/v1/browsers/${this.#id}/action`, { ...action, ref, to_ref, frame_id: found.frame_id }];
    const { status, body } = await this.#service.request<Partial<ActAnswer & Observation>>("POST", route, request);
    const said = JSON.stringify(status === 200 ? (body.steps ?? body.errors) : body);
    this.log.push(`>>> ${JSON.stringify(request)}\n<<< ${status} ${said}`);
    return status !== 200 || body.ok === false ? said : undefined;
  }
}
