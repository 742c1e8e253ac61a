import { z } from "zod";
import { type Caller, requireScope } from "../../protocol/caller.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import type { Provenance } from "../../protocol/provenance.ts";
import type { Tier } from "../../protocol/session.ts";
import { cutText } from "../../protocol/tree.ts";
import type { Deadline } from "../../runtime/deadline.ts";
import type { EnvWith } from "../../runtime/env.ts";
import { type Concessions, concession, ModelOverflow, pauseMs, refusalError } from "./refusals.ts";
import { jsonCandidates } from "./reply-json.ts";
import type { Message, ModelRequest, Refusal, Reply } from "./send.ts";
import { contextTokens, type ModelSettings, requireModel } from "./tiers.ts";

export { requireModel };

/** Trees are full of punctuation and digits, which take more tokens than prose does. */
const CHARS_PER_TOKEN = 2.5;
/** For the system prompt and the caller's instruction. */
const RESERVED_TOKENS = 900;
const MAX_OUTPUT_TOKENS = 8192;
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
  maxOutputTokens?: number;
}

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

/** The model's part in one call. Make it when the call starts: it keeps the counts and the time for provenance. */
export class Inference {
  /** How much page text fits one prompt. */
  readonly budgetChars: number;
  readonly #context: InferenceContext;
  readonly #outputTokens: number;
  readonly #startedAt = Date.now();
  readonly #used = { calls: 0, inputTokens: 0, outputTokens: 0 };
  /** Parameters that the server has refused during this call. */
  readonly #concessions: Concessions = {};

  constructor(context: InferenceContext) {
    this.#context = context;
    const tokens = contextTokens(context.env, context.options.tier);
    this.#outputTokens = Math.min(MAX_OUTPUT_TOKENS, Math.floor(tokens / 4));
    this.budgetChars = Math.floor((tokens - this.#outputTokens - RESERVED_TOKENS) * CHARS_PER_TOKEN);
  }

  /** One model call, and a second to repair a reply that does not fit the schema. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    requireScope(this.#context.caller, "inference");
    const model = requireModel(this.#context.env, this.#context.options.tier);
    const messages: Message[] = [{ role: "user", content: this.#redact(question.prompt) }];
    const request: ModelRequest = {
      system: this.#redact(question.system),
      messages,
      jsonSchema: question.jsonSchema ?? z.toJSONSchema(question.schema, { io: "input", unrepresentable: "any" }),
      responseFormat: model.responseFormat,
      temperature: 0,
      maxOutputTokens: Math.min(question.maxOutputTokens ?? this.#outputTokens, this.#outputTokens),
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

  /** Gets a reply, giving up parameters that the server refuses and waiting once for a busy one. */
  async #complete(model: ModelSettings, wanted: ModelRequest): Promise<Reply> {
    const { deadline } = this.#context;
    for (let hasPaused = false; ; ) {
      const request = { ...wanted, ...this.#concessions };
      const outcome = await this.#send(model, request);
      if ("text" in outcome) return outcome;
      const given = concession(request, outcome);
      if (given) {
        Object.assign(this.#concessions, given);
        continue;
      }
      const pause = pauseMs(outcome);
      if (hasPaused || pause === undefined || pause >= deadline.remainingMs) throw refusalError(outcome, model);
      hasPaused = true;
      await deadline.sleep(pause);
    }
  }

  async #send(model: ModelSettings, request: ModelRequest): Promise<Reply | Refusal> {
    const { deadline } = this.#context;
    // The SDK is slow to initialise, and most isolates never need it.
    const { send } = await import("./send.ts");
    deadline.signal.throwIfAborted();
    const schemaText = JSON.stringify(request.jsonSchema);
    const knowsSchema = request.responseFormat === "json_schema" || request.messages[0]?.content.includes(schemaText);
    const system = knowsSchema ? request.system : `${request.system}\nReply with JSON of this schema: ${schemaText}`;
    try {
      const outcome = await deadline.race(send(model, { ...request, system }, deadline.signal));
      if ("text" in outcome) this.#count(outcome.inputTokens, outcome.outputTokens);
      else if (outcome.status !== undefined) this.#count(0, 0);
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
