// npm run downloads [-- --slow]   Each page is worked in plain Chromium and by a run, and what they save is compared.
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Download } from "playwright-core";
import { type Service, startService, writeOfflineBrowser } from "../support/service.ts";
import { type Case, downloadCases, type Route } from "./cases.ts";
import { slowCases, timeLargeUploads } from "./slow-cases.ts";

const SLOW_MS = 4000;
const GAP_MS = 100;
/** The longest that a page is given to start all of its downloads. */
const START_WAIT_MS = 50_000;

type Verdict = "same" | "renamed" | "DIFFERS";

interface Run {
  id: string;
  status: string;
  finished_at: string | null;
  error: { code: string } | null;
  files: { id: string; filename: string }[];
}

const routes = new Map<string, Route>();
const server = http.createServer((request, response) => {
  const route = routes.get(request.url ?? "");
  if (typeof route === "function") return route(request, response);
  response.writeHead(route === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" }).end(route);
});
await once(server.listen(0, "127.0.0.1"), "listening");

function serve(route: Route, name = `page-${routes.size}`): string {
  routes.set(`/${name}`, route);
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${name}`;
}

const describeFile = (name: string, bytes: Uint8Array): string =>
  `${name} (${bytes.length} bytes, ${createHash("sha256").update(bytes).digest("hex").slice(0, 8)})`;

async function inChromium(browser: Browser, { html, files }: Case): Promise<string[]> {
  const context = await browser.newContext();
  const downloads: Download[] = [];
  context.on("page", (page) => page.on("download", (download) => downloads.push(download)));
  const page = await context.newPage();
  await page.goto(serve(html));
  await page.getByText("Get").click({ noWaitAfter: true });
  const giveUpAt = Date.now() + START_WAIT_MS;
  while (downloads.length < Object.keys(files).length && Date.now() < giveUpAt) await sleep(50);
  const saved = await Promise.all(
    downloads.map(async (download) =>
      (await download.failure())
        ? "failed"
        : describeFile(download.suggestedFilename(), fs.readFileSync(await download.path())),
    ),
  );
  await context.close();
  return saved.sort();
}

async function inTiller(service: Service, session_id: string, { html }: Case): Promise<string[]> {
  const script = [{ action: { type: "click" }, target: { name: "Get" } }];
  let run = await service.call<Run>("POST", "/v1/runs", { session_id, url: serve(html), script });
  while (!run.finished_at) run = await sleep(100).then(() => service.call<Run>("GET", `/v1/runs/${run.id}`));
  const headers = { authorization: `Bearer ${service.key}` };
  const saved = await Promise.all(
    run.files.map(async ({ id, filename }) =>
      describeFile(filename, await (await fetch(`${service.url}/v1/files/${id}/content`, { headers })).bytes()),
    ),
  );
  return [...saved, ...(run.error ? [run.error.code.replace("download_failed", "failed")] : [])].sort();
}

const isSlow = process.argv.includes("--slow");
/** Most of their links work once, so each side gets its own. */
const makeCases = (): Record<string, Case> => (isSlow ? slowCases(serve) : downloadCases(serve, SLOW_MS, GAP_MS));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-downloads-"));
const [service, browser] = await Promise.all([
  startService(),
  chromium.launch({ executablePath: writeOfflineBrowser(folder) }),
]);
const openSession = async (): Promise<string> =>
  (await service.call<{ id: string }>("POST", "/v1/browsers", { ttl_seconds: 900 })).id;

async function compare(name: string, sessionId: string): Promise<Verdict> {
  const plain = inChromium(browser, makeCases()[name] as Case);
  // Two pages of one case share their files' addresses, so only the slow ones, which may, go side by side.
  if (!isSlow) await plain;
  const [theirs, ours] = (await Promise.all([plain, inTiller(service, sessionId, makeCases()[name] as Case)])).map(
    String,
  );
  const { files, nameInChromium } = makeCases()[name] as Case;
  const isRenamed = nameInChromium && theirs?.replace(nameInChromium, Object.keys(files).join()) === ours;
  const verdict = theirs === ours ? "same" : isRenamed ? "renamed" : "DIFFERS";
  console.log(`${verdict.padEnd(8)} ${name}: ${ours}${verdict === "same" ? "" : `\n  Chromium: ${theirs}`}`);
  return verdict;
}

try {
  const names = Object.keys(makeCases());
  const results: Verdict[] = [];
  if (isSlow) {
    results.push(...(await Promise.all(names.map(async (name) => compare(name, await openSession())))));
    console.log(await timeLargeUploads(service, serve));
  } else {
    const sessionId = await openSession();
    for (const name of names) results.push(await compare(name, sessionId));
  }
  const count = (verdict: Verdict): number => results.filter((each) => each === verdict).length;
  console.log(`\n${count("same")} of ${results.length} pages give the same names and bytes as plain Chromium.`);
  if (count("renamed") > 0) console.log(`${count("renamed")} give the same bytes, under another name on purpose.`);
  process.exitCode = count("DIFFERS") > 0 ? 1 : 0;
} finally {
  await Promise.all([service.stop(), browser.close()]);
  server.close().closeAllConnections();
  fs.rmSync(folder, { recursive: true });
}
