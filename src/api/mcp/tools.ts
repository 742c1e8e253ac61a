import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ActionDeclaration } from "../../actions/declaration.ts";
import { type Action, actionDeclarations } from "../../actions/registry.ts";
import type { Caller, Scope } from "../../protocol/caller.ts";
import { hasCode } from "../../protocol/errors.ts";
import { extractRequest } from "../../protocol/extract.ts";
import { identifier } from "../../protocol/input.ts";
import { observeFields } from "../../protocol/observation.ts";
import { browserChange, browserOptions } from "../../protocol/session.ts";
import { toPlaceholderName } from "../../protocol/vault.ts";
import { actRequest, observeRequest } from "../../protocol/verbs.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt, unwrap } from "../../runtime/outcome.ts";
import { callSession, changeSession, describeSession, openSession, sessionStub } from "../../runtime/session-stub.ts";
import { extractOperation } from "../../verbs/extract/operations.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import { observeVerb } from "../../verbs/operations.ts";
import {
  actText,
  candidatesText,
  extractionText,
  failureText,
  joinLines,
  matchesText,
  pageText,
  readingText,
} from "./answers.ts";
import { mcpAct, mcpAction, mcpObserve, mcpScreenshot } from "./operations.ts";

export interface ToolContext {
  env: Env;
  caller: Caller;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** That of the matching HTTP route. */
  scope: Scope;
  readOnly?: boolean;
  input: z.ZodType<Input>;
  run(context: ToolContext, input: Input): Promise<CallToolResult>;
}

export function textResult(text: string, isError = false): CallToolResult {
  return { content: [{ type: "text", text }], ...(isError && { isError }) };
}

/** MCP has no state between calls, so each one names its session. */
function sessionTool<Params extends z.ZodObject>({
  params,
  run,
  ...tool
}: Omit<Tool, "input" | "run"> & {
  params: Params;
  run(context: ToolContext, session: string, params: z.output<Params>): Promise<CallToolResult>;
}): Tool<{ session: string }> {
  return {
    ...tool,
    input: params.safeExtend({ session: identifier } as never) as unknown as z.ZodType<{ session: string }>,
    async run(context, { session, ...rest }) {
      try {
        return await run(context, session, rest as z.output<Params>);
      } catch (error) {
        if (!hasCode(error, "stale_frame")) throw error;
        const refusal = failureText(error, context.caller.requestId);
        return textResult(joinLines(refusal, await pageIfReadable(context, session)), true);
      }
    },
  };
}

/** For an answer that stands whether or not the page can be shown beside it. */
async function pageIfReadable({ env, caller }: ToolContext, session: string): Promise<string | undefined> {
  if (!caller.scopes.includes("read")) return undefined;
  const outcome = await attempt(() => callSession(env, caller, session, mcpObserve, {}), caller.requestId);
  if (!outcome.ok) return `The page could not be read. ${failureText(outcome.failure, caller.requestId)}`;
  const placeholders = outcome.value.secrets.map((name) => `{{secret:${toPlaceholderName(name)}}}`);
  return joinLines(
    placeholders.length > 0 && `Credentials to type: ${placeholders.join(" ")}`,
    pageText(outcome.value),
  );
}

const open: Tool<z.output<typeof browserOptions>> = {
  name: "open",
  description: "Open a browser; returns its session id and page. It closes after ttl_seconds, used or not",
  scope: "execute",
  input: browserOptions,
  async run(context, options) {
    const { id } = await openSession(context.env, context.caller, options);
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
  description: "Carry out an instruction, or several steps in one call. Destructive steps are withheld",
  scope: "execute",
  params: actRequest,
  async run({ env, caller }, session, request) {
    const answer = await callSession(env, caller, session, mcpAct, request);
    return textResult(actText(answer), !answer.ok);
  },
});

const extract = sessionTool({
  name: "extract",
  description: "Have Tiller's model take JSON from the whole page, checked against the page",
  scope: "read",
  readOnly: true,
  params: extractRequest,
  async run({ env, caller }, session, request) {
    if (request.schema) compileSchema(request.schema);
    return textResult(extractionText(await callSession(env, caller, session, extractOperation, request)));
  },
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
];
