// Puts an extractor in place of a model, where code can do what the model did.
import type { Example as PageExample } from "../../extractors/extractor.ts";
import type { Field } from "../../extractors/rules.ts";
import { type ExtractorParts, extractorsOf, saveExtractor } from "../../extractors/store.ts";
import type { Caller } from "../../protocol/caller.ts";
import { hasCode } from "../../protocol/errors.ts";
import type { ExtractRequest } from "../../protocol/extract.ts";
import { MOST_EXAMPLES } from "../../protocol/extractors.ts";
import type { JournalEntry } from "../../protocol/journal.ts";
import type { BrowserInfo } from "../../protocol/session.ts";
import { cutText } from "../../protocol/tree.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { Env } from "../../runtime/env.ts";
import { sessionStub } from "../../runtime/session-stub.ts";
import { fold } from "../../text/words.ts";
import { buildExtractor } from "../../verbs/extract/learned/build.ts";
import { schemaOf } from "../../verbs/extract/learned/wanted.ts";
import { flattenInputs } from "./inputs.ts";

/** Such an instruction chooses by meaning. A rule would match it on the example by luck, and on no other page. */
const CHOOSES =
  /\b(\w{3,}est(?<!request|guest|interest|contest)|best|most|least|top|only|except|unless|without|whose|where|which|that|than|above|below|over|under|before|after|since|if|not|un\w+ed|unpaid|overdue)\b/i;
/** A rule this strong rests on a label or a name, and not on a position. */
const FOUNDED = 0.5;
const SHORTEST_INPUT = 2;

type Recording = Pick<BrowserInfo, "id" | "credential_ids">;

/** Whether every field has a rule that will mean the same on another page, and with other inputs. */
function isGeneral(field: Field, namesInput: (text: string) => boolean, isInRow = false): boolean {
  if (field.type === "object") return field.properties.every(([, child]) => isGeneral(child, namesInput, isInRow));
  const locators = field.type === "list" ? field.rows : field.rules;
  if (
    locators.length === 0 ||
    locators.some(({ traits, weight }) => weight >= FOUNDED && traits.some(({ value }) => namesInput(value)))
  )
    return false;
  if (field.type === "list") return isGeneral(field.item, namesInput, true);
  return (
    isInRow ||
    field.rules.some(({ weight, takesFirst }) => weight >= FOUNDED && !takesFirst) ||
    field.support >= FOUNDED
  );
}

function learnFrom(
  id: string,
  request: ExtractRequest,
  examples: PageExample[],
  session: Recording,
): ExtractorParts | undefined {
  const schema = request.schema ?? schemaOf(...examples.map(({ data }) => data));
  const name = cutText(`Recorded: ${request.instruction ?? session.id}`, 100);
  try {
    return buildExtractor(
      { id, name, schema, created_at: new Date().toISOString(), credential_ids: session.credential_ids },
      examples,
    );
  } catch (error) {
    // A model can fill a schema that names no fields.
    if (hasCode(error, "invalid_request")) return undefined;
    throw error;
  }
}

/** The same extraction on several pages gives one extractor. Asking for the script again gives the same one. */
export async function withExtractors(
  env: Env,
  caller: Caller,
  session: Recording,
  entries: JournalEntry[],
  inputs: Variables = {},
): Promise<JournalEntry[]> {
  if (!caller.scopes.includes("execute")) return entries;
  const values = flattenInputs(inputs)
    .map(({ value }) => fold(value))
    .filter(({ length }) => length >= SHORTEST_INPUT);
  const namesInput = (text: string): boolean => values.some((value) => fold(text).includes(value));
  const byModel = entries.filter(({ reading }) => reading?.item.extract && !reading.item.extract.extractor);
  const learned = new Map<JournalEntry, JournalEntry>();

  for (const alike of Map.groupBy(byModel, ({ reading }) => JSON.stringify(reading?.item.extract)).values()) {
    const request = alike[0]?.reading?.item.extract as ExtractRequest;
    const { instruction = "", source } = request;
    if (CHOOSES.test(instruction) || namesInput(instruction)) continue;
    const seqs = alike.slice(-MOST_EXAMPLES).map(({ seq }) => seq);
    const kept = await sessionStub(env, caller.accountId, session.id).extractedPages(seqs);
    if (!kept.ok || kept.value.length < seqs.length) continue;
    const id = `ext_${(await sha256Hex(`${session.id} ${seqs}`)).slice(0, 32)}`;
    const parts = learnFrom(
      id,
      request,
      kept.value.map((json) => JSON.parse(json)),
      session,
    );
    if (!parts || parts.info.warnings.length > 0 || !isGeneral(parts.rules.learned.root, namesInput)) continue;
    const existing = await extractorsOf(env, caller.accountId).extractorPart(id, "info", null);
    if (!existing.ok) await saveExtractor(env, caller.accountId, parts);
    for (const entry of alike)
      learned.set(entry, {
        ...entry,
        reading: { item: { ...entry.reading?.item, extract: { extractor: id, source } } },
      });
  }
  return entries.map((entry) => learned.get(entry) ?? entry);
}
