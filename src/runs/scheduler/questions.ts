// A run's wait for a person. The question and its one answer are kept here, and the Workflow is only told to look.
import { timingSafeEqual } from "hono/utils/buffer";
import { TillerError } from "../../protocol/errors.ts";
import type { Question, ResumeRequest } from "../../protocol/waiting.ts";
import type { Env } from "../../runtime/env.ts";
import { seal } from "../../runtime/sealed.ts";
import type { OpenQuestion, RunRecord, TakenAnswer } from "../records.ts";
import { schedulerAddress } from "../scheduler-stub.ts";
import { answerBinding } from "../steps/questions.ts";
import { holdBrowser } from "./browser-lease.ts";
import type { RunStore } from "./run-store.ts";

export const answerEvent = (number: number): string => `answer-${number}`;

export function spentLink(): TillerError {
  return new TillerError("not_found", "This link is not valid, or its question has been answered or has expired.");
}

const isOpen = ({ status, verdict }: RunRecord): boolean => status === "waiting" && !verdict;

function checkAnswer({ waiting }: RunRecord, { value, approve }: ResumeRequest): void {
  const invalid = (message: string): TillerError => new TillerError("invalid_request", message);
  if (waiting?.reason === "ask") {
    if (value === undefined && approve !== false) throw invalid('The run asks for a "value".');
  } else if (value !== undefined) throw invalid('The run asks for no "value". Send "approve": true or false.');
  else if (waiting?.reason === "withheld" && approve === undefined) throw invalid('Send "approve": true or false.');
}

export class Questions {
  readonly #env: Env;
  readonly #runs: RunStore;

  constructor(env: Env, runs: RunStore) {
    this.#env = env;
    this.#runs = runs;
  }

  /** False if the run has ended. Asking the same number again changes nothing. */
  async ask(id: string, number: number, question: Question, waitSeconds: number): Promise<boolean> {
    const before = this.#runs.get(id);
    if (before.verdict || before.question?.number === number) return !before.verdict;
    const leftMs = before.expiresAt - Date.now();
    await holdBrowser(this.#env, before, waitSeconds * 1000 + leftMs, question.reason === "challenge");
    const run = this.#runs.get(id);
    if (run.verdict) return false;
    const { accountId, origin } = run.principal;
    const token = crypto.getRandomValues(new Uint8Array(24)).toHex();
    const now = Date.now();
    const expiresAt = now + waitSeconds * 1000;
    const resume_url = `${origin}/v1/resume/${id}.${schedulerAddress(this.#env, accountId)}.${token}`;
    const callback = run.callback && {
      url: run.callback.url,
      state: "pending" as const,
      attempts: 0,
      next_attempt_at: new Date(now).toISOString(),
    };
    this.#runs.update(id, {
      status: "waiting",
      waiting: { ...question, resume_url, expires_at: new Date(expiresAt).toISOString() },
      question: { number, token, leftMs, site: question.site, callback },
      screenshots: [...(run.screenshots ?? []), ...(question.screenshot ? [question.screenshot] : [])],
      expiresAt,
    });
    return true;
  }

  /** The run whose open question this token belongs to. */
  async behind(id: string, token: string): Promise<RunRecord> {
    const asked = this.#runs.find(id)?.question;
    const isRight = await timingSafeEqual(token, asked?.token ?? "-");
    const run = this.#runs.find(id);
    if (!run || !isRight || !isOpen(run) || run.question?.number !== asked?.number) throw spentLink();
    return run;
  }

  /** Of two answers at once, the first is stored and the second refused: nothing waits between the check and the write. */
  async answer(asked: RunRecord, answer: ResumeRequest): Promise<void> {
    const { id, principal } = asked;
    const notWaiting = (): TillerError => new TillerError("conflict", "This run is not waiting for an answer.");
    if (!isOpen(asked)) throw notWaiting();
    checkAnswer(asked, answer);
    const sealedValue = answer.value && (await seal(this.#env, answerBinding(principal.accountId, id), answer.value));
    const run = this.#runs.get(id);
    const { question } = run;
    if (!isOpen(run) || !question || question.number !== asked.question?.number || run.expiresAt <= Date.now())
      throw notWaiting();
    this.#runs.update(id, {
      status: "running",
      waiting: undefined,
      question: { ...question, callback: null, answer: { sealedValue, isDeclined: answer.approve === false } },
      expiresAt: Date.now() + question.leftMs,
    });
  }

  /** The browser is the run's alone again. Undefined if the run has ended meanwhile. */
  async take(id: string, number: number): Promise<TakenAnswer | undefined> {
    const run = this.#runs.find(id);
    const question: OpenQuestion | undefined = run?.question;
    if (!run || run.verdict || question?.number !== number || !question.answer) return undefined;
    if (!question.isTaken) {
      await holdBrowser(this.#env, run, run.expiresAt - Date.now(), false);
      this.#runs.update(id, { question: { ...question, isTaken: true } });
    }
    return { ...question.answer, site: question.site };
  }

  /** Wakes a Workflow that has an answer to take, or no run left to wait for. It may be told more than once. */
  async wakeWorkflow({ id, question, verdict }: RunRecord): Promise<void> {
    if (!question || question.isTaken || !(question.answer ?? verdict)) return;
    await (await this.#env.RUNS.get(id)).sendEvent({ type: answerEvent(question.number), payload: {} });
  }
}
