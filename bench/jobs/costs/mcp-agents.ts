// A faultless agent for each MCP server. It reads the tool list once, looks at the page only when it has not seen its
// next control, puts as many steps into a call as the server lets it, and ends on a look at the result.
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { tokensOf } from "../../speed/measure.ts";
import type { Service } from "../../support/service.ts";
import { refsOf } from "../by-ref.ts";
import type { Step, Target } from "../job.ts";
import { selectorOf } from "./selectors.ts";

const PEER = fileURLToPath(new URL("cli.js", import.meta.resolve("@playwright/mcp/package.json")));

export interface Bill {
  calls: number;
  listTokens: number;
  answerTokens: number;
}

type Call = (name: string, input?: Record<string, unknown>) => Promise<string>;

async function billed(transport: Transport, work: (call: Call) => Promise<void>): Promise<Bill> {
  const client = new Client({ name: "tiller-jobs", version: "1" });
  await client.connect(transport);
  const list = JSON.stringify((await client.listTools()).tools) + (client.getInstructions() ?? "");
  const bill = { calls: 0, listTokens: tokensOf(list), answerTokens: 0 };
  await work(async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    if (isError) throw new Error(`${name} failed: ${text.slice(0, 300)}`);
    bill.calls++;
    bill.answerTokens += tokensOf(text);
    return text;
  }).finally(() => client.close());
  return bill;
}

const setsField = ({ action, target }: Step): boolean =>
  action.type === "click" ? target?.role === "checkbox" : !action.submit;

/** The next steps that go into one call: fields that have been seen, and perhaps one step after them. */
function nextBatch(steps: Step[], isSeen: (step: Step) => boolean, mayEnd: boolean): Step[] {
  const end = steps.findIndex((step) => !setsField(step) || !isSeen(step));
  if (end < 0) return steps.splice(0);
  return steps.splice(0, Math.max(1, mayEnd && isSeen(steps[end] as Step) ? end + 1 : end));
}

export function throughTiller(service: Service, options: object, risks: string[], job: Step[]): Promise<Bill> {
  const requestInit = { headers: { authorization: `Bearer ${service.key}` } };
  const url = new URL(`${service.url}/mcp?allow_risks=${risks}`);
  return billed(new StreamableHTTPClientTransport(url, { requestInit }), async (call) => {
    let seen = await call("open", { ...options });
    const session = /^session (\S+)/.exec(seen)?.[1];
    try {
      for (const steps = [...job]; steps.length > 0; ) {
        // The agent's own understanding of the page, which costs nothing. It may use only refs that it was shown.
        const { tree } = await service.call<{ tree: string }>(
          "GET",
          `/v1/browsers/${session}/snapshot?max_chars=400000`,
        );
        const refOf = ({ target }: Step): string | undefined => refsOf(tree, target as Target)[0];
        const isSeen = (step: Step): boolean => seen.includes(`[ref=${refOf(step)}]`);
        if (!isSeen(steps[0] as Step)) seen += await call("observe", { session, max_chars: 400_000 });
        const batch = nextBatch(steps, isSeen, true).flatMap((step) => {
          const { type, text, values, submit } = step.action;
          const own = { action: type, encodedId: refOf(step), value: text ?? (values as string[] | undefined)?.[0] };
          return submit ? [own, { action: "press", encodedId: own.encodedId, value: "Enter" }] : own;
        });
        seen += await call("act", { session, steps: batch });
      }
    } finally {
      await service.call("DELETE", `/v1/browsers/${session}`);
    }
  });
}

export function throughPeer(browser: string, folder: string, state: string, url: string, job: Step[]): Promise<Bill> {
  const flags = ["--executable-path", browser, "--storage-state", state, "--isolated", "--headless", "--no-sandbox"];
  const env = { HOME: folder, TMPDIR: folder };
  const transport = new StdioClientTransport({ command: process.execPath, args: [PEER, ...flags], cwd: folder, env });
  return billed(transport, async (call) => {
    // An action's answer names a file in place of the page, so a look is a call of its own.
    await call("browser_navigate", { url });
    let seen = "";
    const isSeen = ({ target: { role, name } = { role: "" } }: Step): boolean =>
      seen.includes(name ? `${role} ${JSON.stringify(name)}` : `- ${role}`);
    for (const steps = [...job]; steps.length > 0; ) {
      if (!isSeen(steps[0] as Step)) seen = await call("browser_snapshot");
      const batch = nextBatch(steps, isSeen, false);
      const fields = batch.map(({ action: { type, text, values }, target }) => ({
        name: target?.name ?? "",
        type: { click: "checkbox", select: "combobox" }[type] ?? "textbox",
        target: selectorOf(target as Target),
        value: String(text ?? values ?? true),
      }));
      const [{ action }, { target }] = [batch[0] as Step, fields[0] as { target: string }];
      let answer: string;
      if (batch.every(setsField)) answer = await call("browser_fill_form", { fields });
      else if (action.type === "click") answer = await call("browser_click", { target });
      else answer = await call("browser_type", { target, text: action.text, submit: true });
      if (answer.includes("Page URL") && !seen.includes(`${/Page URL: \S+/.exec(answer)?.[0]}\n`)) seen = "";
    }
    await call("browser_snapshot");
  });
}
