// What an endpoint has shown about itself. The isolate keeps it, so that only a first call is refused or wasted.
import type { Concessions } from "./refusals.ts";
import type { ModelRequest, Reply } from "./request.ts";
import type { ModelSettings } from "./tiers.ts";

/** The server behind an address may be changed. */
const KEPT_MS = 6 * 60 * 60 * 1000;
const SMALLEST_CUT_TOKENS = 2048;
/** Tokenizers split a text into such pieces first, so a prompt has about this many tokens at the least. */
const PIECE = /\p{L}+|\d{1,3}|[^\s\p{L}\d]+/gu;

export interface Habits {
  concessions: Concessions;
  /** It spends output tokens on reasoning. */
  reasons?: boolean;
  /** Set once it has cut a prompt short. */
  contextTokens?: number;
  longestPromptTokens: number;
}

const known = new Map<string, Habits & { until: number }>();

export function habitsOf(model: ModelSettings | undefined): Habits {
  const key = `${model && "baseUrl" in model.endpoint ? model.endpoint.baseUrl : ""} ${model?.name}`;
  const kept = known.get(key);
  if (kept && kept.until > Date.now()) return kept;
  const fresh = { concessions: {}, longestPromptTokens: 0, until: Date.now() + KEPT_MS };
  known.set(key, fresh);
  return fresh;
}

/**
 * The server's context, if it silently dropped a part of this prompt. Ollama then reports as many tokens as its
 * context holds, or half of that and two more; and unless someone has chosen it, that is a power of two.
 */
export function contextThatCut({ system, messages }: ModelRequest, { inputTokens }: Reply): number | undefined {
  const power = 2 ** Math.round(Math.log2(inputTokens));
  if (power < SMALLEST_CUT_TOKENS || Math.abs(inputTokens - power) > 2) return undefined;
  const pieces = [system, ...messages.map(({ content }) => content)].join("\n").match(PIECE)?.length ?? 0;
  if (pieces < 0.9 * inputTokens) return undefined;
  return inputTokens === power + 2 ? 2 * power : power;
}
