import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { writeOfflineBrowser } from "../support/service.ts";
import type { Probe } from "./report.ts";

/** Chromium stops a page that changes its address more than 200 times in ten seconds, so each batch has a new tab. */
const BATCH = 250;

/** Makes this many seeded mutations of generated pages in Chromium, and tries every old element after each. */
export async function mutatePages(count: number, seed: number): Promise<Probe[]> {
  const entryPoints = [path.join(import.meta.dirname, "page/trials.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "iife", write: false });
  const server = http.createServer((_, response) => response.end("<!doctype html><meta charset=utf-8><body>"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-identity-"));
  const browser = await chromium.launch({ executablePath: writeOfflineBrowser(folder) });
  try {
    const batches: Probe[][] = [];
    for (let done = 0; done < count; done += BATCH) {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      await page.addScriptTag({ content: outputFiles[0]?.text });
      const call = `JSON.stringify(runTrials(${seed + done}, ${Math.min(BATCH, count - done)}))`;
      batches.push(JSON.parse(await page.evaluate<string>(call)));
      await page.close();
    }
    return batches.flat();
  } finally {
    await browser.close();
    server.close();
    fs.rmSync(folder, { recursive: true });
  }
}
