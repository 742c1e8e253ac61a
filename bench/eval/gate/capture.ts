// Records the controls of an open page as the gate would be told of them. The fresh set was made with it, from a
// Playwright script that signed in to each application and opened its pages.
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import type { ControlFacts } from "../../../src/protocol/control-facts.ts";

const CONTROLS = 'a[href],button,input[type="submit"],input[type="button"],[role="button"],[role="menuitem"]';

const script = buildSync({
  stdin: {
    resolveDir: `${import.meta.dirname}/../../../src/page`,
    contents: `import { factsOfButton } from "./act/facts.ts";
      globalThis.factsWithin = (selector) => [...document.querySelectorAll(selector)]
        .flatMap((root) => [...root.querySelectorAll(${JSON.stringify(CONTROLS)})])
        .filter((control) => control.checkVisibility() && !control.disabled)
        .map(factsOfButton);`,
  },
  bundle: true,
  write: false,
}).outputFiles[0]?.text;

export async function captureControls(page: Page, within = "body"): Promise<ControlFacts[]> {
  return JSON.parse(await page.evaluate(`${script}; JSON.stringify(factsWithin(${JSON.stringify(within)}))`));
}
