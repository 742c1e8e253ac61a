// Tools that need no session.
import { Buffer } from "node:buffer";
import { z } from "zod";
import { deleteFile, openFile } from "../../files/files.ts";
import { jsonSchemaInput } from "../../protocol/extract.ts";
import { examplesRequest, extractorRequest } from "../../protocol/extractors.ts";
import { fence } from "../../protocol/fence.ts";
import { identifier, parseInput } from "../../protocol/input.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { extractOnceRequest, readRequest } from "../../protocol/read.ts";
import { quote } from "../../protocol/tree.ts";
import { extractOnce, readOnce } from "../one-call.ts";
import { createExtractor, refineExtractor } from "../teaching.ts";
import { extractionText, joinLines } from "./answers.ts";
import { type Arguments, refuseRiskyAddress, type Tool, textResult } from "./tool.ts";

/** A tool lists only what a model needs, without the descriptions. The route's own schema then checks it. */
const place = { url: z.string().optional(), file_id: z.string().optional(), profile: z.string().optional() };

const read: Tool<Arguments> = {
  name: "read",
  description: "Read a URL, PDF or file in one call, with no session",
  scope: "execute",
  input: z.strictObject({
    ...place,
    format: readRequest.shape.format.unwrap().optional(),
    main_only: z.boolean().optional(),
    offset: z.int().optional(),
  }),
  async run(context, input) {
    const request = parseInput(readRequest, { ...input, max_chars: LIMITS.defaultTreeChars });
    refuseRiskyAddress(context, request.url);
    const { url, title, content = "", file, truncated } = await readOnce(context, request);
    if (file && request.format === "screenshot") {
      const bytes = await new Response((await openFile(context.env, context.caller, file.id)).body).arrayBuffer();
      await deleteFile(context.env, context.caller, file.id);
      return { content: [{ type: "image", mimeType: file.content_type, data: Buffer.from(bytes).toString("base64") }] };
    }
    if (file) return textResult(`Saved as ${file.id}.`);
    const advice = truncated && `There is more. Read on with offset ${request.offset + content.length}.`;
    return textResult(joinLines(fence(joinLines(`${quote(title)} ${url}`, content)), content && advice));
  },
};

const extractUrl: Tool<Arguments> = {
  name: "extract_url",
  description: "Like extract, from a URL, PDF or file, with no session",
  scope: "execute",
  input: z.strictObject({
    ...place,
    instruction: z.string().optional(),
    schema: jsonSchemaInput.optional(),
    extractor: z.string().optional(),
    include_links: z.boolean().optional(),
  }),
  async run(context, input) {
    const request = parseInput(extractOnceRequest, input);
    refuseRiskyAddress(context, request.url);
    return textResult(extractionText(await extractOnce(context, request)));
  },
};

const learnExtractor: Tool<Arguments & { extractor?: string }> = {
  name: "learn_extractor",
  description:
    "Learn a page template from examples, so that extract needs no model. Give schema, or extractor to refine",
  scope: "execute",
  input: z.strictObject({
    schema: jsonSchemaInput.optional(),
    extractor: identifier.optional(),
    examples: z.array(z.looseObject({ url: z.string().optional(), data: z.unknown().optional() })),
    profile: place.profile,
  }),
  async run(context, { extractor, ...input }) {
    for (const { url } of parseInput(extractorRequest.shape.examples, input.examples)) refuseRiskyAddress(context, url);
    const { id, fields, warnings } = await (extractor
      ? refineExtractor(context, extractor, parseInput(examplesRequest, input))
      : createExtractor(context, parseInput(extractorRequest, input)));
    return textResult(joinLines(`extractor ${id}`, fence(JSON.stringify({ fields, warnings }), "rules")));
  },
};

export const oneCallTools = [read, extractUrl, learnExtractor];
