import PQueue from "p-queue";
import type { Inference } from "../../agent/models/inference.ts";
import { ModelOverflow } from "../../agent/models/refusals.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import type { ExtractRequest } from "../../protocol/extract.ts";
import type { Line } from "../../protocol/tree.ts";
import { Evidence } from "./grounding/evidence.ts";
import { isBlank, isObject, mapValues } from "./json.ts";
import type { Links } from "./links.ts";
import { type Finding, type Merged, merge, outlineOf, withLists } from "./merge.ts";
import { type Row, sizeOf, splitRows, textsOf, toRows } from "./parts.ts";
import { outlinePrompt, pagePrompt, partPrompt, SYSTEM, type Task } from "./prompts.ts";
import { replyReader, spellAbsence } from "./reply.ts";
import { forOutline, forPart, toModelSchema } from "./schema/variants.ts";
import type { CompiledSchema } from "./schema.ts";

/** Bounds what one call can cost. */
const MAX_PARTS = 40;
const PARTS_AT_ONCE = 4;
/** A model that overflows on less than this is looping, and a smaller part would not help. */
const SMALLEST_SPLIT_CHARS = 1500;

export interface Page {
  title: string;
  url: string;
  lines: readonly Line[];
  links: Links;
}

export function evidenceOf(lines: readonly Line[], { title, links }: Page): Evidence {
  const urls = lines.flatMap(({ href }) => (href ? links.absolute(href) : []));
  return new Evidence([title, ...lines.flatMap(textsOf)], [links.absolute(""), ...urls]);
}

function firstItems(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 1).map(firstItems);
  return isObject(value) ? mapValues(value, firstItems) : value;
}

/** Asks a model about one page: at once if it fits, and otherwise part by part. */
export class Extraction {
  /** Some of the page was never put to the model, or its answer never came. */
  truncated = false;
  readonly #inference: Inference;
  readonly #request: ExtractRequest;
  readonly #schema: CompiledSchema;
  readonly #page: Page;

  constructor(inference: Inference, request: ExtractRequest, schema: CompiledSchema, page: Page) {
    this.#inference = inference;
    this.#request = request;
    this.#schema = schema;
    this.#page = page;
  }

  async run(): Promise<Merged> {
    const { lines, links } = this.#page;
    const { budgetChars } = this.#inference;
    const schemaChars = JSON.stringify(toModelSchema(this.#schema.graph).jsonSchema).length;
    let partChars = Math.max(budgetChars - schemaChars, Math.floor(budgetChars / 4));
    const rows = toRows(lines, partChars, this.#request.includeLinks ? links : undefined);
    if (sizeOf(rows) <= partChars) {
      try {
        return { data: await this.#asker(this.#schema)((task) => pagePrompt(task, this.#page, rows)), disputes: [] };
      } catch (error) {
        partChars = this.#smallerPart(rows, error);
      }
    }
    return this.#settle(await this.#readParts(splitRows(rows, partChars)));
  }

  #asker(schema: CompiledSchema): (prompt: (task: Task) => string) => Promise<unknown> {
    const { instruction, includeLinks } = this.#request;
    const { jsonSchema, isWrapped } = this.#request.schema ? toModelSchema(schema.graph) : {};
    const reader = replyReader(schema, isWrapped ?? false, this.#page.links);
    return (prompt) =>
      this.#inference.ask({
        system: SYSTEM,
        prompt: prompt({ instruction, includeLinks, jsonSchema }),
        schema: reader,
        jsonSchema: jsonSchema ?? { type: "object", additionalProperties: true },
      });
  }

  /** The size to try next after an error, which is thrown again unless less of the page may help. */
  #smallerPart(rows: Row[], error: unknown): number {
    const size = sizeOf(rows);
    if (error instanceof ModelOverflow && rows.length > 1 && size >= SMALLEST_SPLIT_CHARS)
      return Math.min(size * 0.6, this.#inference.budgetChars);
    throw error;
  }

  async #readParts(parts: Row[][]): Promise<Finding[]> {
    const ask = this.#asker(this.#schema.variant(forPart));
    const queue = new PQueue({ concurrency: this.#request.schema ? PARTS_AT_ONCE : 1 });
    const failures: unknown[] = [];
    let partsLeft = MAX_PARTS;
    let example: unknown;

    const askAbout = async (rows: Row[]): Promise<Finding[] | Row[][]> => {
      if (failures.length > 0 || partsLeft-- <= 0) {
        this.truncated = true;
        return [];
      }
      try {
        const value = await ask((task) => partPrompt(task, this.#page, rows, example));
        if (!this.#request.schema && !isBlank(value)) {
          example ??= this.#page.links.tokenize(firstItems(value));
          queue.concurrency = PARTS_AT_ONCE;
        }
        const lines = rows.map(({ line }) => line);
        return [{ value, evidence: evidenceOf(lines, this.#page) }];
      } catch (error) {
        return splitRows(rows, this.#smallerPart(rows, error));
      }
    };
    const read = async (rows: Row[], priority: number): Promise<Finding[]> => {
      const noteFailure = (error: unknown): [] => {
        failures.push(error);
        return [];
      };
      const results = await queue.add(() => askAbout(rows).catch(noteFailure), { priority });
      const nested = results.map((result) => (Array.isArray(result) ? read(result, priority + 1) : [result]));
      return (await Promise.all(nested)).flat();
    };

    const findings = (await Promise.all(parts.map((rows) => read(rows, 0)))).flat();
    // What was read by the deadline is still worth having. Any other failure is the caller's to see.
    const failure = failures.find((error) => findings.length === 0 || !hasCode(error, "timeout"));
    if (failure) throw failure;
    if (findings.length === 0) throw new ModelOverflow("No part of the page fitted the model. Ask for less.");
    this.truncated ||= failures.length > 0;
    return findings;
  }

  /** Code joins the findings. The model is asked again only if they disagree, or leave the schema unsatisfied. */
  async #settle(findings: Finding[]): Promise<Merged> {
    const { shape } = this.#schema;
    const { data: joined, disputes } = merge(findings, shape);
    const merged = { data: spellAbsence(joined, shape), disputes };
    const isValid = this.#schema.problems(merged.data).length === 0;
    if (isValid && merged.disputes.length === 0) return merged;
    try {
      const outlines = findings.map(({ value }) => this.#page.links.tokenize(outlineOf(value, shape)));
      const outline = await this.#asker(this.#schema.variant(forOutline))((task) => outlinePrompt(task, outlines));
      const data = withLists(outline, merged.data, shape);
      const [problem] = this.#schema.problems(data);
      if (!problem) return { data, disputes: [] };
      throw new TillerError(
        "inference_failed",
        `What the page holds does not satisfy the schema (${problem}). Relax it.`,
      );
    } catch (error) {
      if (isValid && hasCode(error, "timeout", "inference_failed")) return merged;
      throw error;
    }
  }
}
