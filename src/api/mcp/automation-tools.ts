// Each automation is a tool that takes its inputs and answers with its run.
import { z } from "zod";
import type { AutomationInput } from "../../protocol/automations.ts";
import { mayReach } from "../../protocol/caller.ts";
import { fence } from "../../protocol/fence.ts";
import { identifier } from "../../protocol/input.ts";
import type { RunInfo } from "../../protocol/runs.ts";
import { cutText } from "../../protocol/tree.ts";
import { awaitRun, isUnderWay } from "../../runs/await-run.ts";
import type { ListedAutomation } from "../../runs/records.ts";
import { unknownRun } from "../../runs/scheduler/run-store.ts";
import { schedulerOf } from "../../runs/scheduler-stub.ts";
import { startAutomation } from "../../runs/submit/start-automation.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { wordsOf } from "../../text/words.ts";
import { joinLines } from "./answers.ts";
import { type Tool, type ToolContext, textResult } from "./tool.ts";

const AUTOMATION_PREFIX = "run_";
/** Clients commonly give up on a call after a minute. */
const WAIT_SECONDS = 50;
const MOST_TOOLS = 100;
const LONGEST_RESULT = 20_000;

/** Model APIs take only such characters in the names of tools and their fields. */
const plainName = (name: string): string => wordsOf(name).join("_").replace(/\W/g, "").slice(0, 48);

function runResult(run: RunInfo): ReturnType<typeof textResult> {
  const { id, status, error, files, warnings, outputs, output } = run;
  if (isUnderWay(run)) return textResult(`Run ${id} is still ${status}. Do not start it again: call result.`);
  if (run.waiting) {
    // A model that had the link to an approval could give the approval itself.
    const { reason, prompt, resume_url } = run.waiting;
    const where =
      reason === "ask" ? `Give the user this link: ${resume_url}` : "Its link has gone to the automation's owner.";
    return textResult(joinLines(`Run ${id} waits for a person. ${where} Then call result.`, fence(prompt)));
  }
  const messages = run.steps.flatMap((step) => step.messages ?? []).slice(-3);
  const isPage = typeof output === "object" && output !== null && "frame_id" in output;
  const result = Object.keys(outputs).length > 0 ? { outputs } : isPage ? {} : { output: output ?? undefined };
  const told = Object.entries({ error, warnings, messages, files }).filter(
    ([, value]) => value && !(Array.isArray(value) && value.length === 0),
  );
  const details = cutText(JSON.stringify({ ...Object.fromEntries(told), ...result }), LONGEST_RESULT);
  return textResult(
    joinLines(`Run ${id}: ${status}.`, details !== "{}" && fence(details)),
    status === "failed" || status === "cancelled",
  );
}

function fieldFor({ type, required }: AutomationInput): z.ZodType {
  const field = type === "list" ? z.array(z.unknown()) : z.union([z.string(), z.number(), z.boolean()]);
  return required ? field : field.optional();
}

function toTool({ id, name, inputs, hasRisks }: ListedAutomation, toolName: string): Tool<Record<string, unknown>> {
  const fields = inputs.map((input, index) => ({
    input,
    field: /^[\w.-]{1,64}$/.test(input.name) ? input.name : `${plainName(input.name)}_${index}`,
  }));
  return {
    name: toolName,
    description: `Run the saved automation ${JSON.stringify(name)}`,
    scope: "execute",
    destructive: hasRisks,
    input: z.strictObject(Object.fromEntries(fields.map(({ input, field }) => [field, fieldFor(input)]))),
    async run({ env, caller }, given) {
      const automation = unwrap(await schedulerOf(env, caller.accountId).getAutomation(id));
      const variables = Object.fromEntries(
        fields.flatMap(({ input, field }) => (field in given ? [[input.name, given[field]]] : [])),
      );
      const accepted = await startAutomation(env, caller, automation, { variables });
      return runResult(await awaitRun(env, caller.accountId, accepted.id, WAIT_SECONDS));
    },
  };
}

const resultTool: Tool<{ run: string }> = {
  name: "result",
  description: "Wait for an automation's run that was still going",
  scope: "execute",
  readOnly: true,
  input: z.strictObject({ run: identifier }),
  async run({ env, caller }, { run }) {
    if (!mayReach(caller.credentialIds, unwrap(await schedulerOf(env, caller.accountId).credentialsOfRun(run))))
      throw unknownRun();
    return runResult(await awaitRun(env, caller.accountId, run, WAIT_SECONDS));
  },
};

/** Automations that share a name both carry their ids, so that a name never passes from one to the other. */
export async function automationTools({ env, caller }: ToolContext): Promise<Tool[]> {
  if (!caller.scopes.includes("read")) return [];
  const { items } = unwrap(
    await schedulerOf(env, caller.accountId).listAutomations({ limit: MOST_TOOLS }, caller.credentialIds),
  );
  const sharers = Map.groupBy(items, ({ name }) => plainName(name));
  const tools = items.map((automation) => {
    const name = plainName(automation.name);
    const isAlone = /[a-z]/.test(name) && sharers.get(name)?.length === 1;
    return toTool(automation, `${AUTOMATION_PREFIX}${name}${isAlone ? "" : `_${automation.id.slice(-8)}`}`);
  });
  return tools.length > 0 ? [...tools, resultTool] : [];
}
