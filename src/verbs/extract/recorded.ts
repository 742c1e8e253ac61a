import type { Example } from "../../extractors/extractor.ts";
import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import type { Outline } from "../../protocol/outline.ts";
import type { ScriptItem } from "../../protocol/script.ts";
import type { OperationContext } from "../../session/operation.ts";
import { sessionSource } from "../read/source.ts";
import { extractFrom } from "./extract.ts";

/** Extracts, and enters `item` in the journal. A model's answer that drew no doubt is kept with its page, to learn from. */
export async function extractAndRecord(
  context: OperationContext,
  request: ExtractRequest,
  item: ScriptItem,
): Promise<ExtractAnswer> {
  const { driver, caller } = context;
  const source = await sessionSource(context, request.source);
  let outline: Outline | undefined;
  const keeping = async (): Promise<Outline> => {
    outline = await source.outline();
    return outline;
  };
  const answer = await extractFrom(context, { ...source, outline: keeping }, request);
  const isSound = !request.extractor && !answer.warnings && !answer.truncated;
  const example: Example | undefined = isSound && outline ? { outline, data: answer.data } : undefined;
  driver.state.journal.addReading({ item: context.redact(item) }, driver.position().url, caller.runId, example);
  return answer;
}
