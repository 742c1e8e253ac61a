import { chromium } from "playwright-core";
import { type Launch, type Tool, VIEWPORT } from "./tool.ts";

const LONGEST_WAIT_MS = 120_000;

export async function openPlaywright({ browser: executablePath, endpoint }: Launch): Promise<Tool> {
  const browser = await (endpoint ? chromium.connectOverCDP(endpoint) : chromium.launch({ executablePath }));
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(LONGEST_WAIT_MS);
  const observe = (): Promise<string> => page.ariaSnapshot({ mode: "ai" });
  return {
    name: "playwright-core",
    goto: (url) => page.goto(url, { waitUntil: "domcontentloaded" }).then(observe),
    observe,
    click: (ref) => page.locator(`aria-ref=${ref}`).click().then(observe),
    close: () => browser.close(),
  };
}
