// Creates and refines extractors, for REST and MCP alike.
import type { Example } from "../extractors/extractor.ts";
import { loadExtractor, saveExtractor } from "../extractors/store.ts";
import { allowedUrl } from "../policy/typed-url.ts";
import { unionOf } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import {
  type ExamplesRequest,
  type ExtractorExample,
  type ExtractorInfo,
  type ExtractorRequest,
  MOST_EXAMPLES,
} from "../protocol/extractors.ts";
import type { BrowserInfo, BrowserOptions } from "../protocol/session.ts";
import { newId } from "../runtime/ids.ts";
import { callSession, describeSession } from "../runtime/session-stub.ts";
import { destinationPolicy } from "../session/session-state.ts";
import type { JsonObject } from "../verbs/extract/json.ts";
import { buildExtractor } from "../verbs/extract/learned/build.ts";
import { checkExample, wantedBy } from "../verbs/extract/learned/wanted.ts";
import { EXAMPLE_MS, exampleOperation } from "../verbs/extract/operations.ts";
import { compileSchema } from "../verbs/extract/schema.ts";
import { type Asking, requireInference, withOwnBrowser } from "./one-call.ts";

async function readExamples(
  asking: Asking,
  schema: JsonObject,
  given: ExtractorExample[],
  options: BrowserOptions,
): Promise<{ examples: Example[]; credentialIds?: string[] }> {
  const { env, caller } = asking;
  const compiled = compileSchema(schema);
  wantedBy(compiled);
  for (const [index, { url, data }] of given.entries()) {
    if (url) allowedUrl(url, destinationPolicy(env, options));
    if (data === undefined) requireInference(asking, options);
    else checkExample(data, compiled, `examples[${index}].data`);
  }
  const readAll = async (own?: BrowserInfo): Promise<{ examples: Example[]; credentialIds?: string[] }> => {
    const examples: Example[] = [];
    let credentialIds = own?.credential_ids;
    for (const example of given) {
      const id = example.session_id ?? own?.id ?? "";
      const read = callSession(env, caller, id, exampleOperation, { ...example, schema }).catch((error: unknown) => {
        if (!(error instanceof TillerError)) throw error;
        throw new TillerError(error.code, `examples[${examples.length}]: ${error.message}`, error.details);
      });
      examples.push(await read);
      const behind = example.session_id && (await describeSession(env, caller, id)).credential_ids;
      if (behind) credentialIds = unionOf(credentialIds, behind);
    }
    return { examples, credentialIds };
  };
  if (given.every(({ session_id }) => session_id)) return readAll();
  const visit = { options, fileIds: given.map(({ file_id }) => file_id), workMs: given.length * EXAMPLE_MS };
  return withOwnBrowser(asking, visit, readAll);
}

export async function createExtractor(asking: Asking, request: ExtractorRequest): Promise<ExtractorInfo> {
  const { name = null, schema, examples: given, ...options } = request;
  const { examples, credentialIds } = await readExamples(asking, schema, given, options);
  const created = {
    id: newId("ext"),
    name,
    schema,
    created_at: new Date().toISOString(),
    credential_ids: credentialIds,
  };
  const parts = buildExtractor(created, examples);
  const { fields, warnings } = parts.info;
  if (fields.every(({ rule }) => rule === null)) {
    const message =
      "No rule could be learned: the examples' pages do not show their data. Check the addresses and the values.";
    throw new TillerError("extractor_mismatch", message, { warnings });
  }
  await saveExtractor(asking.env, asking.caller.accountId, parts);
  return parts.info;
}

export async function refineExtractor(asking: Asking, id: string, request: ExamplesRequest): Promise<ExtractorInfo> {
  const { env, caller } = asking;
  const {
    url,
    file_id,
    session_id,
    data,
    examples: given = [{ url, file_id, session_id, data }],
    ...options
  } = request;
  const info = await loadExtractor(env, caller, id, "info");
  const { examples: added, credentialIds } = await readExamples(asking, info.schema, given, options);
  const earlier = await loadExtractor(env, caller, id, "examples");
  // The same page again corrects its data.
  const isReplaced = ({ outline }: Example): boolean =>
    added.some((other) => other.outline.url === outline.url && other.outline.title === outline.title);
  const examples = [...earlier.filter((example) => !isReplaced(example)), ...added];
  if (examples.length > MOST_EXAMPLES)
    throw new TillerError(
      "too_large",
      `An extractor has ${MOST_EXAMPLES} examples at most. Create another from those that differ most.`,
    );
  const parts = buildExtractor({ ...info, credential_ids: unionOf(info.credential_ids, credentialIds) }, examples);
  await saveExtractor(env, caller.accountId, parts, info.updated_at);
  return parts.info;
}
