import { z } from "zod";
import type { ActionDeclaration } from "../../actions/declaration.ts";
import { type Action, actionDeclarations } from "../../actions/registry.ts";
import { extractRequest } from "../../protocol/extract.ts";
import { fence } from "../../protocol/fence.ts";
import { observeFields } from "../../protocol/observation.ts";
import { browserChange, browserOptions } from "../../protocol/session.ts";
import { actRequest, observeRequest } from "../../protocol/verbs.ts";
import { scriptOfSession } from "../../runs/recording/sources.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { callSession, changeSession, describeSession, openSession, sessionStub } from "../../runtime/session-stub.ts";
import { extractOperation } from "../../verbs/extract/operations.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import { observeVerb } from "../../verbs/operations.ts";
import { actText, candidatesText, extractionText, joinLines, matchesText, pageText, readingText } from "./answers.ts";
import { approve } from "./approval.ts";
import { readFile, stageFile } from "./file-tools.ts";
import { oneCallTools } from "./one-call-tools.ts";
import { mcpAct, mcpAction, mcpObserve, mcpScreenshot } from "./operations.ts";
import { pageIfReadable, refuseRiskyAddress, sessionTool, type Tool, textResult } from "./tool.ts";

/** A model must not lift its own gate. The schema does not list such a field, and the refusal says where it belongs. */
const refused = (advice: string) =>
  z
    .unknown()
    .refine(() => false, advice)
    .optional()
    .describe("Refused");

const openOptions = browserOptions.extend({
  allow_risks: refused("only the user can set this, in the server's URL: /mcp?allow_risks=purchase"),
});

const open: Tool<z.output<typeof openOptions>> = {
  name: "open",
  description: "Open a browser; returns its session id and page. It closes after ttl_seconds, used or not",
  scope: "execute",
  input: openOptions,
  async run(context, options) {
    refuseRiskyAddress(context, options.url);
    const { id } = await openSession(context.env, context.caller, { ...options, allow_risks: [] });
    return textResult(joinLines(`session ${id}`, await pageIfReadable(context, id)));
  },
};

const extend = sessionTool({
  name: "extend",
  description: "Keep the browser open for longer, or stage more files",
  scope: "execute",
  params: browserChange,
  run: async ({ env, caller }, session, change) =>
    textResult(`Open until ${(await changeSession(env, caller, session, change)).expires_at}.`),
});

const close = sessionTool({
  name: "close",
  description: "Close the browser",
  scope: "execute",
  params: z.strictObject({}),
  async run({ env, caller }, session) {
    await describeSession(env, caller, session);
    unwrap(await sessionStub(env, caller.accountId, session).close());
    return textResult("Closed.");
  },
});

const observe = sessionTool({
  name: "observe",
  description: "Read the page as a tree with refs; scope is a ref to read alone",
  scope: "read",
  readOnly: true,
  params: z.strictObject({ scope: observeFields.scope, max_chars: observeFields.max_chars }),
  run: async ({ env, caller }, session, options) =>
    textResult(pageText(await callSession(env, caller, session, mcpObserve, options))),
});

const screenshot = sessionTool({
  name: "screenshot",
  description: "See the viewport as an image",
  scope: "read",
  readOnly: true,
  params: z.strictObject({}),
  async run({ env, caller }, session) {
    const { image, ...page } = await callSession(env, caller, session, mcpScreenshot, undefined);
    return {
      content: [
        { type: "text", text: pageText(page) },
        { type: "image", mimeType: image.mime_type, data: image.data },
      ],
    };
  },
});

function actionTool({ name, description, readOnly, params }: ActionDeclaration): Tool {
  return sessionTool({
    name,
    description,
    scope: "execute",
    readOnly,
    params,
    async run({ env, caller }, session, fields) {
      const answer = await callSession(env, caller, session, mcpAction, { ...fields, type: name } as Action);
      if ("matches" in answer) return textResult(matchesText(answer));
      return textResult("text" in answer ? readingText(answer, Number(fields.offset ?? 0)) : pageText(answer));
    },
  });
}

const suggest = sessionTool({
  name: "suggest",
  description: "Clear any cookie banner, and list possible steps for act",
  scope: "read",
  params: observeRequest,
  run: async ({ env, caller }, session, request) =>
    textResult(candidatesText(await callSession(env, caller, session, observeVerb, request))),
});

const act = sessionTool({
  name: "act",
  description: "Carry out an instruction, or several steps in one call",
  scope: "execute",
  params: actRequest.safeExtend({ approve: refused("only the user can approve a step") as never }),
  async run({ env, caller }, session, request) {
    const answer = await callSession(env, caller, session, mcpAct, request);
    const { risk = "", approval } = answer.steps.at(-1)?.withheld ?? {};
    const stepsTaken = answer.steps.length - 1;
    return {
      ...textResult(actText(answer), !answer.ok),
      ...(approval && { withheld: { risk, approval, stepsTaken } }),
    };
  },
});

const extract = sessionTool({
  name: "extract",
  description: "Take JSON from the whole page, by Tiller's model or an extractor, checked against the page",
  scope: "read",
  readOnly: true,
  params: extractRequest,
  async run({ env, caller }, session, request) {
    if (request.schema) compileSchema(request.schema);
    return textResult(extractionText(await callSession(env, caller, session, extractOperation, request)));
  },
});

const script = sessionTool({
  name: "script",
  description: "Get what this session did as a replayable script; inputs names the values that should vary",
  scope: "execute",
  readOnly: true,
  params: z.strictObject({ inputs: z.record(z.string(), z.unknown()).optional() }),
  run: async ({ env, caller }, session, { inputs }) =>
    textResult(fence(JSON.stringify(await scriptOfSession(env, caller, session, inputs)))),
});

export const tools: readonly Tool[] = [
  open,
  extend,
  close,
  observe,
  screenshot,
  ...actionDeclarations.map(actionTool),
  suggest,
  act,
  extract,
  ...oneCallTools,
  script,
  stageFile,
  readFile,
  approve,
];
