// A job as a plain playwright-core script, from the browser's launch to its close.
import { chromium, type Page } from "playwright-core";
import type { Step, Target } from "../job.ts";
import { selectorOf } from "./selectors.ts";

const TARGET_WAIT_MS = 5000;

async function take(page: Page, { action, target }: Step): Promise<void> {
  const element = page.locator(selectorOf(target as Target));
  if (action.type === "click") await element.click();
  else if (action.type === "select") await element.selectOption(action.values as string[]);
  else await element.fill(String(action.text));
  if (action.submit) await element.press("Enter");
  await page.waitForLoadState();
}

/** `state` is the file that holds the login. A sign-in writes it. */
export async function runScript(
  executablePath: string,
  url: string,
  steps: Step[],
  state: string,
  isSignIn = false,
): Promise<void> {
  await using browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ storageState: isSignIn ? undefined : state });
  page.setDefaultTimeout(TARGET_WAIT_MS);
  await page.goto(url);
  for (const step of steps) await take(page, step);
  if (!isSignIn) return;
  await page.locator("[type=password]").waitFor({ state: "hidden" });
  await page.context().storageState({ path: state });
}
