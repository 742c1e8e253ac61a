import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { writeOfflineBrowser } from "./service.ts";

/** A person's browser at the console. `complaints` gathers script errors, policy violations and outside requests. */
export async function openConsole(url, options = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-console-"));
  const browser = await chromium.launch({ executablePath: writeOfflineBrowser(folder) });
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, locale: "en-GB", ...options });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && complaints.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
  await page.goto(url);
  return {
    page,
    complaints,
    async click(name, role = "button") {
      await page.getByRole(role, { name, exact: true }).click();
      // Until the new view is drawn, the old one's field of the same name would be filled.
      const view = role === "link" && /^#\w+/.exec(await page.evaluate(() => location.hash))?.[0];
      if (view) await page.locator(`nav [href="${view}"][aria-current=page]`).waitFor();
    },
    async fill(values) {
      for (const [name, value] of Object.entries(values)) await page.getByLabel(name, { exact: true }).fill(value);
    },
    async close() {
      await browser.close();
      fs.rmSync(folder, { recursive: true });
    },
  };
}

/** Clicks the picture where the session's page shows this control, such as "button Save", `down` pixels below its middle. */
export async function clickOnPicture(page, control, down = 0) {
  await page.getByLabel("Ref boxes").check();
  const box = page.locator(`[data-control="${control}"]`).first();
  await box.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await box.boundingBox();
  const hasTouch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  const point = [x + width / 2, y + height / 2 + down];
  await (hasTouch ? page.touchscreen.tap(...point) : page.mouse.click(...point));
}
