// An account's extractors, in its Workspace object.
import { mayReach, type Viewer } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import { type ExtractorInfo, type ExtractorSummary, extractorSummary } from "../protocol/extractors.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import { Collection } from "../runtime/collection.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import { type Outcome, unwrap } from "../runtime/outcome.ts";
import { TextStore } from "../runtime/text-store.ts";
import type { Example, Learned } from "./extractor.ts";

/** Of the rules, and of the outlines that they were learned from. */
const FORMAT = 1;
const MOST_EXTRACTORS = 1000;
const MOST_EXAMPLE_CHARS = 12_000_000;

type Allowed = Viewer["credentialIds"];

/** Apart, so that each call loads only what it needs. */
export interface ExtractorParts {
  info: ExtractorInfo;
  rules: { learned: Learned; schema: ExtractorInfo["schema"] };
  /** Kept so that a further example can refine the rules, whatever has become of these pages. */
  examples: Example[];
}

export type Part = keyof ExtractorParts;
const PARTS: Part[] = ["info", "rules", "examples"];

/** The part of the Workspace object that keeps extractors. Parts travel as JSON. */
export interface ExtractorRpc {
  putExtractor(summary: ExtractorSummary, parts: Record<Part, string>, replaces?: string): Promise<Outcome<void>>;
  extractorPart(id: string, part: Part, allowed: Allowed): Promise<Outcome<string>>;
  listExtractors(query: ListingQuery, allowed: Allowed): Promise<Outcome<Listing<ExtractorSummary>>>;
  removeExtractor(id: string, allowed: Allowed): Promise<Outcome<void>>;
}

export function extractorsOf(env: EnvWith<"WORKSPACES">, accountId: string): Stub<ExtractorRpc> {
  return env.WORKSPACES.getByName(accountId) as unknown as Stub<ExtractorRpc>;
}

export async function loadExtractor<Name extends Part>(
  env: EnvWith<"WORKSPACES">,
  viewer: Viewer,
  id: string,
  part: Name,
): Promise<ExtractorParts[Name]> {
  return JSON.parse(unwrap(await extractorsOf(env, viewer.accountId).extractorPart(id, part, viewer.credentialIds)));
}

/** `replaces` is the `updated_at` of the extractor that this one was refined from. */
export async function saveExtractor(
  env: EnvWith<"WORKSPACES">,
  accountId: string,
  { info, rules, examples }: ExtractorParts,
  replaces?: string,
): Promise<void> {
  const parts = { info: JSON.stringify(info), rules: JSON.stringify(rules), examples: JSON.stringify(examples) };
  if (parts.examples.length > MOST_EXAMPLE_CHARS)
    throw new TillerError("too_large", "The examples' pages are too large to keep. Use fewer, or shorter ones.");
  unwrap(await extractorsOf(env, accountId).putExtractor(extractorSummary.parse(info), parts, replaces));
}

export class ExtractorStore {
  readonly #sql: SqlStorage;
  readonly #records: Collection<ExtractorSummary & { format: number }>;
  readonly #parts: TextStore;

  constructor(storage: DurableObjectStorage) {
    this.#sql = storage.sql;
    this.#records = new Collection(storage.sql, "extractors");
    this.#parts = new TextStore(storage, "extractor_parts_v1");
  }

  #get(id: string, allowed: Allowed): ExtractorSummary & { format: number } {
    const record = this.#records.get(id);
    if (record && mayReach(allowed, record.credential_ids)) return record;
    throw new TillerError("not_found", "There is no extractor with this id. List yours at GET /v1/extractors.");
  }

  put(summary: ExtractorSummary, parts: Record<Part, string>, replaces: string | undefined): void {
    if (replaces && this.#get(summary.id, null).updated_at !== replaces)
      throw new TillerError("conflict", "Another call changed this extractor meanwhile. Send the examples again.");
    const { count } = this.#sql
      .exec<{ count: number }>("SELECT count(*) AS count FROM extractors WHERE id != ?", summary.id)
      .one();
    if (count >= MOST_EXTRACTORS)
      throw new TillerError("quota_exceeded", `An account keeps ${MOST_EXTRACTORS} extractors at most. Delete some.`);
    for (const part of PARTS) this.#parts.put(`${summary.id}/${part}`, parts[part]);
    this.#records.put({ ...summary, format: FORMAT });
  }

  part(id: string, part: Part, allowed: Allowed): string {
    if (this.#get(id, allowed).format <= FORMAT) return this.#parts.get(`${id}/${part}`) as string;
    throw new TillerError(
      "unavailable",
      "This extractor was stored by a newer release of Tiller. Deploy that release.",
    );
  }

  list(query: ListingQuery, allowed: Allowed): Listing<ExtractorSummary> {
    const { items, has_more } = this.#records.listFor(allowed, query);
    return { items: items.map(({ format: _format, ...summary }) => summary), has_more };
  }

  remove(id: string, allowed: Allowed): void {
    this.#get(id, allowed);
    this.#records.delete(id);
    for (const part of PARTS) this.#parts.delete(`${id}/${part}`);
  }
}
