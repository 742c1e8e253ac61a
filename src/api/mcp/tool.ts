// What every tool is made of.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { addressRisks } from "../../policy/gate.ts";
import { parseUrl } from "../../policy/typed-url.ts";
import type { Caller, Scope } from "../../protocol/caller.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import { identifier } from "../../protocol/input.ts";
import { toPlaceholderName } from "../../protocol/vault.ts";
import type { Withheld } from "../../protocol/verbs.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt } from "../../runtime/outcome.ts";
import { callSession } from "../../runtime/session-stub.ts";
import { failureText, joinLines, pageText } from "./answers.ts";
import { mcpObserve } from "./operations.ts";

export type Arguments = Record<string, unknown>;

export interface ToolContext {
  env: Env;
  caller: Caller;
}

export type ToolResult = CallToolResult & {
  /** The step that ended the call may be approved. It is not sent as it is. */
  withheld?: { risk: string; approval: string; stepsTaken: number };
};

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** That of the matching HTTP route. */
  scope: Scope;
  readOnly?: boolean;
  /** Clients ask a person before they run such a tool. */
  destructive?: boolean;
  input: z.ZodType<Input>;
  run(context: ToolContext, input: Input): Promise<ToolResult>;
}

export function textResult(text: string, isError = false): CallToolResult {
  return { content: [{ type: "text", text }], ...(isError && { isError }) };
}

/** A new browser's first page is loaded before any step could be withheld. */
export function refuseRiskyAddress({ caller }: ToolContext, url: string | undefined): void {
  const risk = url && addressRisks(parseUrl(url).href).find((found) => !caller.mcp?.allowRisks.includes(found));
  if (risk)
    throw new TillerError("withheld", `This address carries the risk "${risk}". Open without it, then navigate.`);
}

/** MCP has no state between calls, so each one names its session. */
export function sessionTool<Params extends z.ZodObject>({
  params,
  run,
  ...tool
}: Omit<Tool, "input" | "run"> & {
  params: Params;
  run(context: ToolContext, session: string, params: z.output<Params>): Promise<ToolResult>;
}): Tool<Arguments & { session: string }> {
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
export async function pageIfReadable({ env, caller }: ToolContext, session: string): Promise<string | undefined> {
  if (!caller.scopes.includes("read")) return undefined;
  const outcome = await attempt(() => callSession(env, caller, session, mcpObserve, {}), caller.requestId);
  if (!outcome.ok) return `The page could not be read. ${failureText(outcome.failure, caller.requestId)}`;
  const placeholders = outcome.value.secrets.map((name) => `{{secret:${toPlaceholderName(name)}}}`);
  return joinLines(
    placeholders.length > 0 && `Credentials to type: ${placeholders.join(" ")}`,
    pageText(outcome.value),
  );
}

/** A failure is a tool's result too, and not an error of the protocol. */
export async function answered<Result>(
  { caller }: ToolContext,
  work: () => Promise<Result>,
): Promise<Result | ToolResult> {
  const outcome = await attempt(work, caller.requestId);
  if (outcome.ok) return outcome.value;
  const { risk, approval } = (outcome.failure.details ?? {}) as Partial<Withheld>;
  return {
    ...textResult(failureText(outcome.failure, caller.requestId), true),
    ...(risk && approval && { withheld: { risk, approval, stepsTaken: 0 } }),
  };
}
