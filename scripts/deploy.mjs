// `npm run deploy`. Options go on to `wrangler deploy`, except --no-doctor.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { deploy, Refusal } from "./lib/deploy.mjs";
import { localDir, root } from "./lib/paths.mjs";
import { handOver, stop } from "./lib/programs.mjs";

const READY_MS = 120_000;

/** @type {import("./lib/deploy.mjs").Wrangler} */
function wrangler(args, { input, isShown, env } = {}) {
  const { status, stdout, stderr, error } = spawnSync("wrangler", args, {
    input,
    encoding: "utf8",
    stdio: isShown ? "inherit" : "pipe",
    env: { ...process.env, ...env },
  });
  return { ok: status === 0, stdout: stdout ?? "", stderr: error?.message ?? stderr ?? "" };
}

/**
 * A new address and new secrets take a moment to reach Cloudflare's edge.
 * @param {string} url
 * @param {string} key
 */
async function awaitService(url, key) {
  console.error(`tiller: waiting for ${url} to take the key`);
  for (const endsAt = Date.now() + READY_MS; Date.now() < endsAt; await sleep(2000)) {
    const request = { headers: { authorization: `Bearer ${key}` }, signal: AbortSignal.timeout(10_000) };
    const response = await fetch(`${url}/v1/account`, request).catch(() => undefined);
    if (response?.ok || (await response?.text())?.includes("unknown or revoked")) return;
  }
}

/** @param {string[]} args */
async function guide(args) {
  const text = /** @type {const} */ ({ type: "string" });
  const options = { env: { ...text, short: "e" }, config: { ...text, short: "c" }, name: text };
  const chosen = /** @type {Record<string, string>} */ (parseArgs({ args, options, strict: false }).values);
  const { unstable_readConfig } = await import("wrangler");
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-deploy-"));
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
  return deploy({
    args,
    chosen,
    config: unstable_readConfig({ config: chosen.config, env: chosen.env }),
    wrangler,
    keysDir: path.join(process.env.TILLER_STATE_DIR?.trim() || localDir, "deployed"),
    outputFile: path.join(scratch, "output.ndjson"),
    canAsk: Boolean(process.stdin.isTTY),
    say: (message) => console.error(`tiller: ${message}`),
  });
}

const words = process.argv.slice(2);
const args = words.filter((word) => word !== "--no-doctor");
if (args.some((word) => /^(--dry-?run(=true)?|--help|-h)$/i.test(word))) handOver("wrangler", ["deploy", ...args]);
else {
  const deployed = await guide(args).catch((error) =>
    error instanceof Refusal ? stop(error.message) : Promise.reject(error),
  );
  const [url, secondUrl] = deployed.urls;
  const key = deployed.apiKey ?? process.env.TILLER_API_KEY?.trim();
  if (url && key && !words.includes("--no-doctor")) {
    await awaitService(url, key);
    process.env.TILLER_API_KEY = key;
    const second = secondUrl ? ["--second-url", secondUrl] : [];
    handOver(process.execPath, [path.join(root, "scripts/tiller.mjs"), "doctor", url, ...second]);
  } else
    console.error(`tiller: deployed, and not checked. With TILLER_API_KEY set, run: npx tiller doctor ${url ?? "URL"}`);
}
