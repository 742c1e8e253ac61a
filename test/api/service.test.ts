import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/paths.mjs";
import { ok } from "../support/client.ts";
import { expectSignalToEndAll } from "../support/processes.ts";
import { startService } from "../support/service.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

test("health needs no key", async () => {
  const answer = await stack.service.as(undefined).get("/healthz");
  expect(answer.body).toEqual({ ok: true });
  expect(answer.headers.get("x-request-id")).toMatch(/^req_/);
});

test.each(["/cdn-cgi/local/explorer", "/cdn-cgi/local/r2/public/tiller-files/a", "/json/list", "/v1/nothing"])(
  "%s is a 404 in the error envelope",
  async (path) => {
    const answer = await stack.service.as(undefined).get(path);
    expect(answer.status).toBe(404);
    expect(answer.body.error).toMatchObject({ code: "not_found", request_id: answer.headers.get("x-request-id") });
  },
);

test.each(["SIGINT", "SIGTERM"])(
  "a second copy runs beside the first, and %s to npm ends all of it",
  async (signal) => {
    const second = await startService({ command: ["npm", "start"] });
    onTestFinished(() => second.stop());
    const [, body] = /curl \S+\/v1\/browsers .* -d '(.*)'/.exec(second.logs());
    const { id } = ok(await second.post("/v1/browsers", body));
    expect((await stack.service.get(`/v1/browsers/${id}`)).status).toBe(404);
    expect((await stack.service.as(second.key).get("/v1/browsers")).status).toBe(401);

    expect(await expectSignalToEndAll(second.pid, signal)).toContainEqual(expect.stringMatching(/chrom|Google/i));
    expect((await stack.service.get("/v1/browsers")).status).toBe(200);
  },
);

test.each([
  ["a PORT that is no number", () => ({ PORT: "eighty" }), /tiller: PORT is "eighty"/],
  ["a PORT out of range", () => ({ PORT: "70000" }), /tiller: PORT is "70000"/],
  ["a PORT in use", () => ({ PORT: new URL(stack.site.origin).port }), /tiller: port \d+ is in use/],
  ["a CHROME_PATH that is a folder", () => ({ CHROME_PATH: root }), /tiller: CHROME_PATH is .* not an executable/],
  ["a state folder that is a file", () => ({ TILLER_STATE_DIR: `${root}/LICENSE` }), /tiller: TILLER_STATE_DIR/],
  ["a state folder in use", () => ({ TILLER_STATE_DIR: stack.service.stateDir }), /tiller: another copy .* is using/],
])("%s stops the start with a message", async (_, settings, message) => {
  const start = startService({ command: [process.execPath, "scripts/tiller.mjs"], env: settings() });
  await expect(start.then((service) => service.kill())).rejects.toThrow(message);
});

test("the demo site signs in, gives invoices, turns down a bad order and confirms a good one", async () => {
  const demo = `${stack.service.url}/demo`;
  const browser = await stack.service.open({ url: `${demo}/` });
  await browser.observe();
  await browser.type("User", "demo");
  expect((await browser.type("Password", "wrong", { submit: true })).tree).toContain("Sign-in failed");
  expect((await browser.type("Password", "demo-password", { submit: true })).url).toBe(`${demo}/invoices`);
  await browser.act("click", { ref: browser.last.targets.findLast(({ name }) => name === "Download").ref });
  await expect.poll(async () => (await browser.observe()).downloads).toMatchObject([{ state: "completed" }]);
  const file = await stack.service.get(`/v1/files/${browser.last.downloads[0].id}/content`);
  expect(file.text).toContain("INV-1005,2026-11-19,510.00,Open");

  await browser.goto(`${demo}/order`);
  await browser.type("Customer", "<b>Alder</b> & Co");
  await browser.act("select", { ref: browser.ref("Product"), values: ["Hemp rope"] });
  await browser.type("Quantity", "0");
  expect((await browser.click("Place order")).outcome).toMatchObject({ verdict: "rejected" });
  expect(browser.last.tree).toContain("Quantity must be a whole number from 1 to 100.");
  await browser.type("Quantity", "3");
  expect((await browser.click("Place order")).tree).toContain("Order placed: 3 × Hemp rope for <b>Alder</b> & Co.");
  await browser.close();
});

test("one of the demo's prices follows the clock, which ?at= sets", async () => {
  const visitor = stack.service.as(undefined);
  const pricesAt = async (at) => ok(await visitor.get(`/demo/prices?at=${at}`)).match(/\$[\d.]+/g);
  const [first, next] = [await pricesAt("2026-11-02T09:30Z"), await pricesAt("2026-11-02T09:31Z")];
  expect(first.map((price, index) => price === next[index])).toEqual([true, true, true, false]);
  expect(await pricesAt("2026-11-02T10:30+01:00")).toEqual(first);
  expect((await visitor.get("/demo/prices?at=soon")).status).toBe(400);
  expect((await visitor.get("/demo/invoices/INV-1001.csv")).text).toContain("<h1>Sign in</h1>");
});
