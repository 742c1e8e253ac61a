import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startService } from "./service.ts";
import { startSite } from "./site.ts";

/**
 * One service and one site for a test file, as `stack.service` and `stack.site`. `options` are startService's, or an
 * async function that gives them.
 */
export function useStack(options = {}) {
  const stack = {
    /** Shows the page in the file's shared browser, since a launch costs far more than a navigation. */
    async show(html) {
      stack.browser ??= await stack.service.open({ ttl_seconds: 3600 });
      await stack.browser.goto(stack.site.page(html));
      return stack.browser;
    },
    /** Until the test ends, no alarm reconnects a session that was reset, or adds its heartbeat to what is counted. */
    async holdAlarms() {
      onTestFinished(() => stack.service.fault("set", { holdsAlarms: false }));
      await stack.service.fault("set", { holdsAlarms: true });
    },
  };
  beforeAll(async () => {
    stack.site = await startSite();
    stack.service = await startService(typeof options === "function" ? await options() : options);
  });
  afterAll(async () => {
    await stack.site?.stop();
    await stack.service?.stop();
  });
  return stack;
}
