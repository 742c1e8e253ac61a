import { z } from "zod";
import { type Caller, requireScope } from "../../protocol/caller.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import type { Provenance } from "../../protocol/provenance.ts";
import type { Tier } from "../../protocol/session.ts";
import { cutText } from "../../protocol/tree.ts";
import type { Deadline } from "../../runtime/deadline.ts";
import type { EnvWith } from "../../runtime/env.ts";
import { contextThatCut, type Habits, habitsOf } from "./habits.ts";
import { type Concessions, concession, isHabit, ModelOverflow, PromptCut, pauseMs, refusalError } from "./refusals.ts";
import { jsonCandidates } from "./reply-json.ts";
import type { Message, ModelRequest, Refusal, Reply } from "./request.ts";
import { contextTokens, findModel, type ModelSettings, requireModel } from "./tiers.ts";
import { sendToWorkersAi } from "./workers-ai.ts";

export { requireModel };

/** Trees are full of punctuation and digits, which take more tokens than prose does. */
const CHARS_PER_TOKEN = 2.5;
/** For the system prompt and the caller's instruction. */
const RESERVED_TOKENS = 900;
const MAX_OUTPUT_TOKENS = 8192;
const MAX_REASONING_TOKENS = 32_768;
const MAX_PROBLEMS_NAMED = 5;
const ECHOED_REPLY_CHARS = 1500;

export interface InferenceContext {
  env: EnvWith<"AI">;
  caller: Caller;
  options: { tier: Tier };
  deadline: Deadline;
  redact(text: string): string;
  countInference(usage: { calls: number; inputTokens: number; outputTokens: number }): void;
}

export interface Question<Answer> {
  system: string;
  prompt: string;
  schema: z.ZodType<Answer>;
  /** What to send the model, if it is not simply `schema`. */
  jsonSchema?: object;
}

type Wanted = Omit<ModelRequest, "maxOutputTokens">;

function readReply<Answer>(text: string, schema: z.ZodType<Answer>): { answer: Answer } | { problems: string } {
  let problems: string | undefined;
  for (const candidate of jsonCandidates(text)) {
    const parsed = schema.safeParse(candidate);
    if (parsed.success) return { answer: parsed.data };
    problems ??= parsed.error.issues
      .slice(0, MAX_PROBLEMS_NAMED)
      .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
      .join("; ");
  }
  return { problems: problems ?? "it is not valid JSON" };
}

async function send(model: ModelSettings, request: ModelRequest, signal: AbortSignal): Promise<Reply | Refusal> {
  const { endpoint, name } = model;
  if ("binding" in endpoint) return sendToWorkersAi(endpoint.binding, name, request);
  // The SDK is slow to initialise, and most isolates never need it.
  const { sendOverHttp } = await import("./openai-compatible.ts");
  return sendOverHttp(endpoint, name, request, signal);
}

/** Some servers do not say so, but a reply that is cut off before its first word shows it. */
const showsReasoning = ({ hasReasoned, cutOff, text }: Reply): boolean =>
  hasReasoned || /^\s*<(think|reasoning)/i.test(text) || (cutOff && text.trim() === "");

/** The model's part in one call. Make it when the call starts: it keeps the counts and the time for provenance. */
export class Inference {
  readonly #context: InferenceContext;
  readonly #habits: Habits;
  readonly #startedAt = Date.now();
  readonly #used = { calls: 0, inputTokens: 0, outputTokens: 0 };
  /** Parameters that the server has refused during this call. */
  readonly #concessions: Concessions = {};

  constructor(context: InferenceContext) {
    this.#context = context;
    this.#habits = habitsOf(findModel(context.env, context.options.tier));
  }

  get #contextTokens(): number {
    const { env, options } = this.#context;
    return Math.min(contextTokens(env, options.tier), this.#habits.contextTokens ?? Number.POSITIVE_INFINITY);
  }

  get #replyTokens(): number {
    return Math.min(MAX_OUTPUT_TOKENS, Math.floor(this.#contextTokens / 4));
  }

  /** How much page text fits one prompt. */
  get budgetChars(): number {
    return Math.floor((this.#contextTokens - this.#replyTokens - RESERVED_TOKENS) * CHARS_PER_TOKEN);
  }

  /** For work that sizes a prompt by `budgetChars` and asks: it is done again if that proves to have been too much. */
  async fitted<Value>(work: () => Promise<Value>): Promise<Value> {
    return work().catch((error: unknown) => (error instanceof PromptCut ? work() : Promise.reject(error)));
  }

  /** One model call, and a second to repair a reply that does not fit the schema. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    requireScope(this.#context.caller, "inference");
    const model = requireModel(this.#context.env, this.#context.options.tier);
    const messages: Message[] = [{ role: "user", content: this.#redact(question.prompt) }];
    const request: Wanted = {
      system: this.#redact(question.system),
      messages,
      jsonSchema: question.jsonSchema ?? z.toJSONSchema(question.schema, { io: "input", unrepresentable: "any" }),
      responseFormat: model.responseFormat,
      temperature: 0,
      limitName: "max_tokens",
    };
    for (let isRepair = false; ; isRepair = true) {
      const { text, cutOff } = await this.#complete(model, request);
      const read = readReply(text, question.schema);
      if ("answer" in read) return read.answer;
      if (cutOff) {
        throw new ModelOverflow(
          `The model ran out of output tokens. Ask for less, or raise ${model.prefix}_CONTEXT_TOKENS.`,
        );
      }
      if (isRepair) {
        throw new TillerError(
          "inference_failed",
          `The model's reply was unusable, also after a repair attempt (${read.problems}). Ask more simply, or use a stronger model.`,
        );
      }
      messages.push(
        { role: "assistant", content: cutText(this.#redact(text), ECHOED_REPLY_CHARS).trim() || "(nothing)" },
        {
          role: "user",
          content: this.#redact(`That reply cannot be used: ${read.problems}. Reply with the corrected JSON only.`),
        },
      );
    }
  }

  provenance(how: Pick<Provenance, "planCacheHit" | "planId" | "healApplied" | "world">): Provenance {
    const { calls, inputTokens, outputTokens } = this.#used;
    return {
      planCacheHit: how.planCacheHit,
      planId: how.planId,
      healApplied: how.healApplied,
      inferenceCalls: calls,
      tier: calls > 0 ? this.#context.options.tier : null,
      world: how.world,
      requestId: this.#context.caller.requestId,
      durationMs: Date.now() - this.#startedAt,
      inputTokens,
      outputTokens,
    };
  }

  /** Refs are structure: a secret that happens to read "e2" must not break them. */
  #redact(text: string): string {
    const pieces = text.split(/(\[ref=e\d+\])/);
    return pieces.map((piece, index) => (index % 2 === 1 ? piece : this.#context.redact(piece))).join("");
  }

  /** A model that reasons gets all the room that the prompt leaves. */
  #outputTokens({ system, messages, limitName }: Wanted): number {
    if (!this.#habits.reasons && limitName === "max_tokens") return this.#replyTokens;
    const chars = messages.reduce((sum, { content }) => sum + content.length, system.length);
    const room = Math.floor(this.#contextTokens - RESERVED_TOKENS - chars / CHARS_PER_TOKEN);
    return Math.max(this.#replyTokens, Math.min(room, MAX_REASONING_TOKENS));
  }

  /** Gets a reply, giving up parameters that the server refuses and waiting out trouble that may pass. */
  async #complete(model: ModelSettings, wanted: Wanted): Promise<Reply> {
    const { deadline } = this.#context;
    const habits = this.#habits;
    const lasting: Concessions = {};
    for (let retries = 0; ; ) {
      const conceded = { ...wanted, ...habits.concessions, ...this.#concessions };
      const request = { ...conceded, maxOutputTokens: this.#outputTokens(conceded) };
      const outcome = await this.#send(model, request);
      if ("text" in outcome) {
        Object.assign(habits.concessions, lasting);
        habits.reasons ||= showsReasoning(outcome);
        this.#requireWholePrompt(model, request, outcome);
        const canHaveMore = request.limitName !== "none" && this.#outputTokens(conceded) > request.maxOutputTokens;
        if (outcome.cutOff && canHaveMore) continue;
        return outcome;
      }
      const given = concession(request, outcome);
      if (given) {
        Object.assign(this.#concessions, given);
        if (isHabit(given, outcome)) Object.assign(lasting, given);
        continue;
      }
      const pause = pauseMs(outcome, retries++);
      if (pause === undefined || pause >= deadline.remainingMs) throw refusalError(outcome, model);
      await deadline.sleep(pause);
    }
  }

  /** A model that saw a part of the page, and perhaps none of its instructions, is not to be believed. */
  #requireWholePrompt({ prefix }: ModelSettings, request: ModelRequest, reply: Reply): void {
    const habits = this.#habits;
    const tokens = contextThatCut(request, reply);
    habits.longestPromptTokens = Math.max(habits.longestPromptTokens, reply.inputTokens);
    if (tokens === undefined || tokens < habits.longestPromptTokens) return;
    habits.contextTokens = tokens;
    throw new PromptCut(
      `The model's server cut the prompt to fit ${tokens} tokens. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), and set ${prefix}_CONTEXT_TOKENS to match.`,
    );
  }

  /** Only a request that the model worked on is counted. */
  async #send(model: ModelSettings, request: ModelRequest): Promise<Reply | Refusal> {
    const { deadline } = this.#context;
    deadline.signal.throwIfAborted();
    const schemaText = JSON.stringify(request.jsonSchema);
    const knowsSchema = request.responseFormat === "json_schema" || request.messages[0]?.content.includes(schemaText);
    const system = knowsSchema ? request.system : `${request.system}\nReply with JSON of this schema: ${schemaText}`;
    try {
      const outcome = await deadline.race(send(model, { ...request, system }, deadline.signal));
      if ("text" in outcome) this.#count(outcome.inputTokens, outcome.outputTokens);
      return outcome;
    } catch (error) {
      this.#count(0, 0);
      if (!hasCode(error, "timeout")) throw error;
      throw new TillerError("timeout", "The model did not answer in time. Raise timeoutMs, or use a faster model.");
    }
  }

  #count(inputTokens: number, outputTokens: number): void {
    this.#used.calls += 1;
    this.#used.inputTokens += inputTokens;
    this.#used.outputTokens += outputTokens;
    this.#context.countInference({ calls: 1, inputTokens, outputTokens });
  }
}
