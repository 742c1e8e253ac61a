// A run ends only when the work that it started has.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { callbackTarget } from "../../src/runs/scheduler/callback.ts";
import { newAccount } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { click, runToEnd, runWhen } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const CALL_MS = 3000;
const stack = useStack({ faults: true });

async function startOn(html, script) {
  const browser = await stack.show(html);
  return ok(await stack.service.post("/v1/runs", { session_id: browser.id, script })).id;
}
const runOn = async (html, script) => runWhen(stack.service, await startOn(html, script));

/** An address that keeps what is posted to it. */
function inbox() {
  const bodies = [];
  return { bodies, url: stack.site.page(({ body }) => bodies.push(body) && "") };
}

test("a write that follows a slow request is sent before the browser closes, and the run says what was billed", async () => {
  const account = await newAccount(stack.service);
  const { url: save, bodies } = inbox();
  const token = stack.site.page(() => sleep(1500, ""));
  const url = stack.site.page(
    `<button onclick="fetch('${token}').then(() => fetch('${save}', { method: 'POST', body: 'order' }))">Place</button>`,
  );
  const run = await runToEnd(account, { url, script: [click("Place")] });
  expect([run.status, bodies]).toEqual(["succeeded", ["order"]]);
  expect(run.usage.browser_seconds).toBeCloseTo((await account.totals()).browser_seconds, 1);
});

test("a field that saves itself later does so before the page is left", async () => {
  const { url, bodies } = inbox();
  const run = await runOn(
    `<input aria-label=Note oninput="clearTimeout(window.timer);
      window.timer = setTimeout(() => fetch('${url}', { method: 'POST', body: value }), 1500)">`,
    [{ action: { type: "type", text: "Call back" }, target: { name: "Note" } }, { action: { type: "reload" } }],
  );
  expect([run.status, bodies]).toEqual(["succeeded", ["Call back"]]);
});

test("files that take longer than a call, to begin or to arrive, are waited for", async () => {
  const file = (beginMs, endMs) =>
    stack.site.page(async (_, response) => {
      await sleep(beginMs);
      response.writeHead(200, { "content-type": "text/csv" }).write("x".repeat(2000));
      setTimeout(() => response.end("!"), endMs);
    });
  const slow = CALL_MS + 300;
  await stack.service.fault("set", { settings: { TILLER_CALL_TIMEOUT_MS: String(CALL_MS) } });
  const id = await startOn(`<a download href="${file(2 * slow, 0)}">Link</a><a href="${file(slow, 500)}">Report</a>`, [
    click("Link"),
    click("Report"),
  ]);
  const run = await runWhen(stack.service, id);
  await stack.service.fault("set", { settings: {} });
  expect(run).toMatchObject({ status: "succeeded", files: [{ bytes: 2001 }, { bytes: 2001 }] });
});

test("a page that goes on after each of its downloads is followed to the last, and to the write after that", async () => {
  const { url: done, bodies } = inbox();
  const files = Array.from({ length: 6 }, () => {
    const begun = Promise.withResolvers();
    const url = stack.site.page((_, response) => {
      response.writeHead(200, { "content-type": "text/csv" }).write("x".repeat(2000));
      begun.resolve("");
      setTimeout(() => response.end("!"), 400);
    });
    return [url, stack.site.page(() => begun.promise)];
  });
  const run = await runOn(
    `<button onclick="getAll()">Get</button><script>async function getAll() {
      for (const [url, begun] of ${JSON.stringify(files)}) {
        location = url;
        await fetch(begun);
        await new Promise((resolve) => setTimeout(resolve, 300));
      }
      fetch("${done}", { method: "POST", body: "all" });
    }</script>`,
    [click("Get")],
  );
  expect([run.status, run.files.length, bodies]).toEqual(["succeeded", 6, ["all"]]);
});

test("a run that has failed does not wait for its download", async () => {
  const asked = Promise.withResolvers();
  const endless = stack.site.page((_, response) => {
    response.writeHead(200, { "content-type": "text/csv" }).write("x".repeat(2000));
    asked.resolve(response);
  });
  const run = await runOn(`<a download href="${endless}">Get</a>`, [
    click("Get"),
    { action: { type: "switch_tab", tab: "t99" } },
  ]);
  expect(run).toMatchObject({ status: "failed", files: [], steps: [{ ok: true }, { ok: false }] });
  (await asked.promise).destroy();
});

test("a text step gives the whole text, or says that it did not", async () => {
  const run = await runOn(`<p>${"word ".repeat(20_000)}end</p>`, [
    { action: { type: "text" }, as: "whole" },
    { action: { type: "text", max_chars: 10 } },
  ]);
  expect(run.outputs.whole).toMatchObject({ text: expect.stringMatching(/end$/), truncated: false });
  expect(run.warnings).toEqual(["Step 1 left part of the page unread."]);
});

test("others who read meanwhile take nothing from a step", async () => {
  const [asked, answered] = [Promise.withResolvers(), Promise.withResolvers()];
  const save = stack.site.page(() => {
    asked.resolve();
    return answered.promise;
  });
  const id = await startOn(
    `<p id=out></p><button onclick="alert('Saving'); fetch('${save}', { method: 'POST' }).then(() => out.append('Saved'))">Save</button>`,
    [click("Save")],
  );
  await asked.promise;
  const { browser } = stack;
  expect((await browser.observe()).dialogs).toHaveLength(1);
  const readings = Promise.all(
    ["observe", "snapshot", "preview"].map((view) => stack.service.get(`${browser.path}/${view}`)),
  );
  answered.resolve("");
  const { output, steps } = await runWhen(stack.service, id);
  expect([output.tree.includes('"Saved"'), output.dialogs.length, steps[0].ok]).toEqual([true, 1, true]);
  (await readings).forEach(ok);
});

test("a run whose browser dies after a write says that it may have had its effect", async () => {
  const written = Promise.withResolvers();
  const save = stack.site.page(() => written.resolve());
  const id = await startOn(`<button onclick="fetch('${save}', { method: 'POST' })">Save</button>`, [click("Save")]);
  const { browserId } = await stack.service.fault("storage", { session: stack.browser.id });
  await written.promise;
  await stack.service.fault("kill-browser", { id: browserId });
  const { error } = await runWhen(stack.service, id);
  expect(error).toMatchObject({ code: "interrupted", details: { effect: "unknown" } });
  expect(error.message).not.toContain("Open a new one");
});

test("callbacks to a slow receiver wait their turn, since a Worker's seventh would time out unsent", async () => {
  const account = await newAccount(stack.service, { max_sessions: 1 });
  const holder = await account.open();
  const receiver = Promise.withResolvers();
  let arrived = 0;
  const callback_url = stack.site.page(() => ++arrived && receiver.promise);
  const request = { url: callback_url, script: [click("Go")], callback_url };
  const runs = await Array.fromAsync(Array(8), async () => ok(await account.post("/v1/runs", request)));
  for (const { id } of runs) ok(await account.post(`/v1/runs/${id}/cancel`));
  const callbacks = () => Array.fromAsync(runs, async ({ id }) => ok(await account.get(`/v1/runs/${id}`)).callback);
  const attempts = async () => (await callbacks()).map(({ attempts }) => attempts).join("");
  await expect.poll(() => arrived, { timeout: 10_000 }).toBeGreaterThanOrEqual(5);
  await stack.service.fault("alarm", { binding: "WORKSPACES", name: account.id });
  expect(await attempts()).toBe("11111000");
  receiver.resolve("");
  await expect.poll(callbacks, { timeout: 10_000 }).toMatchObject(Array(8).fill({ state: "delivered", attempts: 1 }));
  await holder.close();
});

test("a deployment refuses a callback to an IP address, which a Worker cannot call", () => {
  for (const host of ["93.184.216.34", "1572395042", "[2606:4700::1]"])
    expect(() => callbackTarget({}, `https://${host}/hook`)).toThrow("Give a host name");
  expect(callbackTarget({}, "https://example.com/hook").hostname).toBe("example.com");
});
