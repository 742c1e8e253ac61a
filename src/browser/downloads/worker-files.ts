// Files that a service worker answers a navigation with, whether it made them, had them cached or fetched them.
import { Buffer } from "node:buffer";
import { z } from "zod";
import keeperSource from "../../generated/service-worker.txt";
import { type Cdp, ignoreFailure } from "../cdp.ts";
import type { OpenTabs } from "../open-tabs.ts";
import { saveResponse } from "./saving.ts";
import { unlessStalled } from "./streams.ts";

/** It comes from the site's own world. */
const keptFile = z.object({
  id: z.string(),
  url: z.url(),
  contentType: z.string(),
  disposition: z.string(),
  declaredBytes: z.number().optional(),
});

async function ask(worker: Cdp, method: string, id = "", prelude = ""): Promise<unknown> {
  const expression = `${prelude};globalThis[Symbol.for("tiller.files")].${method}(${JSON.stringify(id)})`;
  const answer = await worker.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  if (answer.exceptionDetails) throw new Error("The service worker threw");
  return answer.result.value;
}

async function* readFile(worker: Cdp, id: string): AsyncGenerator<Uint8Array> {
  for (;;) {
    const piece = await unlessStalled(ask(worker, "read", id));
    if (piece === null) return;
    yield Buffer.from(z.string().parse(piece), "base64");
  }
}

async function saveFiles(browser: OpenTabs, worker: Cdp): Promise<void> {
  await worker.send("Runtime.runIfWaitingForDebugger");
  for (let prelude = keeperSource; ; prelude = "") {
    const { id, ...file } = keptFile.parse(await ask(worker, "next", "", prelude));
    const isAwaited = (url: string | undefined): boolean => url?.split("#")[0] === file.url.split("#")[0];
    const tab = browser.tabs.find(({ top }) => top.phase === "fetching" && isAwaited(top.requestedUrls.at(-1)));
    const saving = saveResponse(browser, { ...file, body: readFile(worker, id) }, tab);
    void ignoreFailure(saving.then(() => ask(worker, "forget", id)));
  }
}

/** It ends with the worker, and begins again if that is started anew. */
export function captureWorkerFiles(browser: OpenTabs, worker: Cdp): void {
  const start = (): void => void ignoreFailure(saveFiles(browser, worker));
  worker.on("Inspector.targetReloadedAfterCrash", start);
  start();
}
