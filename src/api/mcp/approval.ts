// A withheld step goes through only on a person's word: by elicitation where the client offers that, and otherwise by
// a tool that is marked destructive, so that the client asks before it runs.
import {
  acceptedContent,
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { TillerError } from "../../protocol/errors.ts";
import { quote } from "../../protocol/tree.ts";
import { callSession } from "../../runtime/session-stub.ts";
import type { Commitment } from "../../session/approvals.ts";
import { joinLines, pageText } from "./answers.ts";
import { mcpApprove, mcpDescribeApproval } from "./operations.ts";
import { type Arguments, answered, sessionTool, type ToolContext, type ToolResult, textResult } from "./tool.ts";

const QUESTION = "approval";

/** What travels with the question, and comes back with its answer. */
const asked = z.object({ session: z.string(), approval: z.string(), stepsTaken: z.int().min(0) });
type Asked = z.output<typeof asked>;

export const approve = sessionTool({
  name: "approve",
  description: "Take one withheld step. Only for one that the user has agreed to",
  scope: "execute",
  destructive: true,
  params: z.strictObject({ approval: z.string().trim().max(100) }),
  run: async ({ env, caller }, session, { approval }) =>
    textResult(pageText(await callSession(env, caller, session, mcpApprove, approval))),
});

export function withApprovalAdvice({ withheld, ...result }: ToolResult): CallToolResult {
  if (!withheld) return result;
  const advice = `Ask the user. If they agree, call approve with approval "${withheld.approval}". They can allow all such steps with ?allow_risks=${withheld.risk} on this server's URL.`;
  const texts = result.content.map((part) => (part.type === "text" ? part.text : ""));
  return textResult(joinLines(...texts, advice), true);
}

function questionText({ role, name, url, risks, context, values }: Commitment): string {
  return joinLines(
    `Let the browser use the ${role} ${quote(name)}? It carries the risk: ${risks.join(", ")}.`,
    `Page: ${url}`,
    context && `Beside it: ${quote(context)}`,
    ...values.map(({ label, value }) => `${quote(label)}: ${quote(value)}`),
  );
}

export async function askPerson({ env, caller }: ToolContext, state: Asked): Promise<InputRequiredResult> {
  const message = questionText(await callSession(env, caller, state.session, mcpDescribeApproval, state.approval));
  const question = inputRequired.elicit({ message, requestedSchema: { type: "object", properties: {} } });
  return inputRequired({ inputRequests: { [QUESTION]: question }, requestState: JSON.stringify(state) });
}

function readAsked(requestState: string): Asked {
  try {
    return asked.parse(JSON.parse(requestState));
  } catch {
    throw new TillerError("invalid_request", "requestState is not one that this server gave. Send it back unchanged.");
  }
}

/**
 * The client repeats its call with the person's answer. What the call did before it was withheld is not done again:
 * the approved step is taken, and then an act's remaining steps.
 */
export async function resume(
  context: ToolContext,
  requestState: string,
  responses: Arguments | undefined,
  input: Arguments,
  run: (input: Arguments) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { session, approval, stepsTaken } = readAsked(requestState);
  const earlier = stepsTaken > 0 && `The ${stepsTaken} step(s) before it were done.`;
  const form = acceptedContent(responses, QUESTION);
  if (!form || Object.values(form).includes(false))
    return textResult(
      joinLines("withheld: The user did not approve the step. Do not try it another way.", earlier),
      true,
    );

  const taken: ToolResult = await answered(context, () => approve.run(context, { session, approval }));
  const report = joinLines(
    taken.isError ? "The user approved the withheld step, but it failed." : "The user approved the withheld step.",
    earlier,
    Boolean(input.instruction) && "The instruction may have more to do. Check the page.",
  );
  const steps = Array.isArray(input.steps) && !taken.isError ? input.steps.slice(stepsTaken + 1) : [];
  const rest: ToolResult | undefined =
    steps.length > 0 ? await answered(context, () => run({ ...input, steps })) : undefined;
  const last = rest ?? taken;
  if (last.withheld) last.withheld.stepsTaken += stepsTaken + (rest ? 1 : 0);
  return { ...last, content: [{ type: "text", text: report }, ...taken.content, ...(rest?.content ?? [])] };
}
