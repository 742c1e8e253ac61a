import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Launch, type Tool, VIEWPORT } from "./tool.ts";

const PROGRAM = fileURLToPath(new URL("cli.js", import.meta.resolve("@playwright/mcp/package.json")));
const LONGEST_WAIT_MS = 120_000;

export async function openPlaywrightMcp({ browser, folder, endpoint }: Launch): Promise<Tool> {
  const args = [
    PROGRAM,
    ...(endpoint ? ["--cdp-endpoint", endpoint] : ["--executable-path", browser, "--isolated"]),
    ...["--headless", "--no-sandbox", "--no-webmcp", "--viewport-size", `${VIEWPORT.width}x${VIEWPORT.height}`],
  ];
  const client = new Client({ name: "tiller-bench", version: "1" });
  const env = { HOME: folder, TMPDIR: folder };
  const transport = { command: process.execPath, args, cwd: folder, env, maxBufferSize: 2 ** 28 };
  await client.connect(new StdioClientTransport(transport));

  /** The snapshot is in the answer, or in a file that the answer names. */
  async function call(name: string, input: Record<string, unknown> = {}): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: LONGEST_WAIT_MS });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    if (isError) throw new Error(`Playwright MCP's ${name} failed: ${text}`);
    const file = /\[Snapshot\]\((.+)\)/.exec(text)?.[1];
    return file ? fs.readFileSync(path.resolve(folder, file), "utf8") : text;
  }

  return {
    name: "Playwright MCP",
    goto: (url) => call("browser_navigate", { url }),
    observe: () => call("browser_snapshot"),
    click: (target) => call("browser_click", { target }),
    close: () => call("browser_close").then(() => client.close()),
  };
}
