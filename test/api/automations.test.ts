import { createHmac } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { click, deliver, runToEnd, runWhen, signed, until } from "../support/runs.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { useStack } from "../support/stack.ts";
import { INVOICES, pdfOf, startSupplierPortal, TOTP_SECRET } from "../support/supplier-portal.ts";

const model = await startModel();
afterAll(() => model.stop());
const stack = useStack({ env: model.env });

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const READ = [{ action: { type: "text" } }];
const requestsTo = (url) => stack.site.requests.filter(({ path }) => path === new URL(url).pathname);
const save = async (body) => ok(await stack.service.post("/v1/automations", { name: "Orders", ...body }));
const runsOf = async ({ id }) => ok(await stack.service.get("/v1/runs")).runs.filter((run) => run.automation_id === id);

/** A URL that gives these answers in turn, and 200 after them. */
function receiver(...answers) {
  return stack.site.page((_, response) => {
    const answer = answers.shift() ?? [200];
    if (answer !== "silence") response.writeHead(...answer).end();
  });
}

let browser;
/** Set off first, since it takes 15 s of waiting. */
let slowCallback;

async function runWithCallback(callback_url) {
  const accepted = ok(await stack.service.post("/v1/runs", { session_id: browser.id, script: READ, callback_url }));
  await runWhen(stack.service, accepted.id);
  return { ...accepted, callback_url };
}

async function callbackWhen({ id }, check = ({ state }) => state !== "pending") {
  return (await runWhen(stack.service, id, ({ callback }) => check(callback))).callback;
}

beforeAll(async () => {
  browser = await stack.show("<p>Hello</p>");
  slowCallback = await runWithCallback(receiver("silence", [503, { "retry-after": "3600" }]));
});

test("the documented supplier portal example: webhook, login, three pages, PDFs, rows, callback", async () => {
  const portal = await startSupplierPortal();
  onTestFinished(portal.stop);
  model.reply((prompt) => {
    const rows = Array.from(prompt.matchAll(/(INV-\d+)[^$]*\$([\d,.]+)/g));
    return { data: rows.map(([, number, total]) => ({ number, total: Number(total.replace(",", "")) })) };
  });
  const login = { name: "Portal", value: PLANTED_SECRET, totp_secret: TOTP_SECRET, allowed_origins: [portal.origin] };
  const callbackUrl = receiver();
  const documented = /```json\n(\{\n[^`]+)```/.exec(
    fs.readFileSync(new URL("../../docs/automations.md", import.meta.url), "utf8"),
  )[1];
  const body = documented
    .replaceAll("https://portal.example", portal.origin)
    .replace("https://books.example/invoices", callbackUrl)
    .replace("CREDENTIAL_ID", ok(await stack.service.post("/v1/credentials", login)).id);
  const automation = ok(await stack.service.post("/v1/automations", body));

  const started = await deliver(stack.service, automation, JSON.stringify({ period: { month: "2026-11" } }));
  expect(started.status).toBe(202);
  const callback = await until(() => requestsTo(callbackUrl)[0]);
  const run = new Webhook(automation.secret).verify(callback.body, callback.headers);

  expect(run).toMatchObject({ id: started.body.run_id, error: null, type: "run.succeeded", warnings: [] });
  expect(run.outputs.pages.map((rows) => rows.length)).toEqual([3, 3, 1]);
  expect(run.outputs.pages.flat()).toEqual(INVOICES);
  expect(run.usage).toMatchObject({ steps: 17, inference_calls: 3, input_tokens: 300 });
  expect(ok(await stack.service.get(`/v1/browsers/${run.session_id}`)).status).toBe("closed");
  const fetched = {};
  for (const { id, filename } of run.files) fetched[filename] = ok(await stack.service.get(`/v1/files/${id}/content`));
  expect(fetched).toEqual(Object.fromEntries(INVOICES.map(({ number }) => [`${number}.pdf`, pdfOf(number)])));
  expect(portal.requests.filter(({ path }) => path === "/pdf")).toHaveLength(7);
  expect(callback.body + JSON.stringify(model.requests)).not.toContain(PLANTED_SECRET.slice(0, 12));
});

describe("a trigger", () => {
  /** An automation that takes the order's id to a page, and what that page has been given. */
  async function orderAutomation(auth, run) {
    const page = stack.site.page("<p>Order</p>");
    const automation = await save({
      auth,
      run: { session_id: browser.id, url: `${page}?order={{order.id}}`, script: READ, ...run },
    });
    const send = async (body, headers) => {
      const { run_id } = ok(await deliver(stack.service, automation, body, headers));
      expect((await runWhen(stack.service, run_id)).error).toBeNull();
      return run_id;
    };
    return { automation, send, orders: () => requestsTo(page).map(({ url }) => url.searchParams.get("order")) };
  }
  const order = (id) => JSON.stringify({ order: { id } });

  test("starts nothing for an old, forged or repeated Standard Webhooks delivery", async () => {
    const { automation, send, orders } = await orderAutomation();
    const { secret } = automation;
    const body = order("A&1 #é");
    for (const headers of [
      {},
      { authorization: `Bearer ${stack.service.key}` },
      signed(secret, order("other")),
      signed(`whsec_${btoa("x".repeat(32))}`, body),
      signed(secret, body, { at: new Date(Date.now() - 600_000) }),
      signed(secret, body, { at: new Date(Date.now() + 600_000) }),
      { ...signed(secret, body), "webhook-id": "swapped" },
    ]) {
      expect(verdict(await deliver(stack.service, automation, body, headers))).toBe("401 unauthorized");
    }
    const headers = signed(secret, body);
    expect(await send(body, headers)).toBe(await send(body, headers));
    expect(orders()).toEqual(["A&1 #é"]);
    expect(await runsOf(automation)).toHaveLength(1);
  });

  test("takes GitHub's signature, its form and its ping", async () => {
    const { automation, send, orders } = await orderAutomation("github");
    const from = (id, body, secret = automation.secret) => ({
      "x-github-delivery": id,
      "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    });
    expect((await deliver(stack.service, automation, order(1), from("a", order(1), "wrong"))).status).toBe(401);
    const ping = await deliver(stack.service, automation, "{}", { ...from("p", "{}"), "x-github-event": "ping" });
    expect(ping.status).toBe(200);
    expect(await send(order(1), from("a", order(1)))).toBe(await send(order(1), from("a", order(1))));
    const form = `payload=${encodeURIComponent(order(2))}`;
    await send(form, { ...FORM, ...from("b", form) });
    expect(orders()).toEqual(["1", "2"]);
  });

  test("a copy of a GitHub delivery starts nothing under a new id, unless once_per_payload is false", async () => {
    const run = { session_id: browser.id, script: READ };
    for (const [once_per_payload, runCount] of [
      [true, 2],
      [undefined, 2],
      [false, 3],
    ]) {
      const automation = await save({ auth: "github", once_per_payload, run });
      for (const [id, body] of [
        ["a", order(1)],
        ["b", order(1)],
        ["c", order(2)],
      ]) {
        const signature = `sha256=${createHmac("sha256", automation.secret).update(body).digest("hex")}`;
        const headers = { "x-github-delivery": id, "x-hub-signature-256": signature };
        await runWhen(stack.service, ok(await deliver(stack.service, automation, body, headers)).run_id);
      }
      expect(await runsOf(automation)).toHaveLength(runCount);
    }
  });

  test("takes a token, forms, JSON labelled as a form, and saved defaults", async () => {
    const { automation, send, orders } = await orderAutomation(" Token", { variables: { order: { id: "default" } } });
    const bearer = { authorization: `bearer ${automation.secret}` };
    expect((await deliver(stack.service, automation, "{}", { authorization: "Bearer whsec_no" })).status).toBe(401);
    const keyed = { ...bearer, ...FORM, "idempotency-key": "k1" };
    expect(await send("order%5Bid%5D=a+b", keyed)).toBe(await send("order%5Bid%5D=a+b", keyed));
    await send(`\ufeff${order("curl")}`, { ...bearer, ...FORM });
    await send("", bearer);
    await send('{"order": {"id": 820982911946154508}}', bearer);
    expect(orders()).toEqual(["a b", "curl", "default", "820982911946154508"]);
  });

  test("reads a payload as its sender wrote it", async () => {
    const page = stack.site.page("<p>Order</p>");
    const automation = await save({
      auth: "token",
      run: { session_id: browser.id, url: `${page}?v={{v}}`, script: READ },
    });
    const form = (charset) => `${FORM["content-type"]}; charset=${charset}`;
    const part = (name, value, more = "") =>
      `--b\r\nContent-Disposition: form-data; name="${name}"${more}\r\n\r\n${value}\r\n`;
    const multipart = "multipart/form-data; boundary=b";
    const latin1 = (text) => Buffer.from(text, "latin1");
    for (const [type, body, expected] of [
      [form("windows-1252"), "v=M%FCller+%80", "Müller €"],
      [FORM["content-type"], "v=M%FCller&charset=windows-1252", "Müller"],
      [form('"Shift_JIS"'), "v=%93%FA%96%7B\r\n", "日本"],
      [FORM["content-type"], "v=100%+voilà", "100% voilà"],
      [FORM["content-type"], "v=a&v=b", '["a","b"]'],
      [FORM["content-type"], "v[0][sku]=a&v[0][tags][]=x&v[1][sku]=b", '[{"sku":"a","tags":["x"]},{"sku":"b"}]'],
      [FORM["content-type"], `payload=${encodeURIComponent('{"v": "Slack"}')}`, "Slack"],
      [FORM["content-type"], "payload=[draft]&v=plain", "plain"],
      [
        multipart,
        `${part("v", "é")}${part("scan", "PDF", '; filename="a.pdf"')}${part("v", "2\r\n3")}--b--\r\n`,
        '["é","2\\r\\n3"]',
      ],
      [multipart, latin1(`${part("v", "Müller", "\r\nContent-Type: text/plain; charset=ISO-8859-1")}--b--`), "Müller"],
      ["application/json; charset=iso-8859-1", latin1('{"v": "Müller"}'), "Müller"],
      ["application/json", Buffer.from('\ufeff{"v": "Müller"}', "utf16le"), "Müller"],
      [FORM["content-type"], "v=M%FCller", { refused: 'not valid in "utf-8"' }],
      ["application/json", latin1('{"v": "Müller"}'), { refused: 'not valid in "utf-8"' }],
      [form("klingon"), "v=a", { refused: '"klingon" is unknown' }],
      [multipart, part("v", "cut short"), { refused: "cut short" }],
      ["multipart/form-data", "v=a", { refused: "boundary" }],
    ]) {
      const headers = { authorization: `Bearer ${automation.secret}`, "content-type": type };
      const answer = await deliver(stack.service, automation, body, headers);
      if (expected.refused) {
        expect([answer.status, answer.body.error.message]).toEqual([400, expect.stringContaining(expected.refused)]);
        continue;
      }
      await runWhen(stack.service, ok(answer).run_id);
      expect(requestsTo(page).at(-1).url.searchParams.get("v")).toBe(expected);
    }
  });

  test("reaches into a payload that is a list", async () => {
    const page = stack.site.page("<p>Order</p>");
    const run = { session_id: browser.id, url: `${page}?v={{[0].v}}`, script: READ };
    const automation = await save({ run });
    await runWhen(stack.service, ok(await deliver(stack.service, automation, '[{"v": "first"}]')).run_id);
    expect(requestsTo(page).at(-1).url.searchParams.get("v")).toBe("first");
  });

  test("refuses a payload that it cannot use, and takes the corrected one under the same id", async () => {
    const { automation, send, orders } = await orderAutomation();
    const sign = (body) => signed(automation.secret, body, { id: "same" });
    for (const [body, message] of [
      ["{}", "{{order.id}}"],
      ["{oops", "not valid JSON"],
      ["7", "JSON object"],
      [order("x".repeat(1024 * 1024)), "1 MiB"],
    ]) {
      expect((await deliver(stack.service, automation, body, sign(body))).body.error.message).toContain(message);
    }
    await send(order(5), sign(order(5)));
    expect(orders()).toEqual(["5"]);
  });

  test("is not saved for a session that the account does not have", async () => {
    const run = { script: READ, session_id: `ses_${"0".repeat(32)}` };
    expect((await stack.service.post("/v1/automations", { name: "A", run })).status).toBe(404);
  });

  test("shows its secret once, belongs to its account, and ends with its key or its deletion", async () => {
    const key = ok(await stack.service.post("/v1/keys", { name: "CI", scopes: ["execute"] }));
    const automation = ok(
      await stack.service.as(key.key).post("/v1/automations", { name: "A", run: { script: READ } }),
    );
    const path = `/v1/automations/${automation.id}`;
    const { secret, ...shown } = automation;
    expect(ok(await stack.service.get(path))).toEqual(shown);
    const list = await stack.service.get("/v1/automations");
    expect(list.body.automations[0].id).toBe(automation.id);
    expect(list.text).not.toContain(secret);
    expect((await (await newAccount(stack.service)).get(path)).status).toBe(404);

    ok(await stack.service.delete(`/v1/keys/${key.id}`));
    expect(verdict(await deliver(stack.service, automation, "{}"))).toBe("403 forbidden");
    ok(await stack.service.delete(path));
    expect(verdict(await deliver(stack.service, automation, "{}"))).toBe("404 not_found");
    for (const id of ["nothing", `${automation.id}.${"0".repeat(64)}`]) {
      expect(verdict(await stack.service.post(`/v1/triggers/${id}`))).toBe("404 not_found");
    }
    expect(await runsOf(automation)).toEqual([]);
  });
});

describe("a callback", () => {
  test("to a receiver that is wrong is sent again under the same id, and follows no redirect", async () => {
    const elsewhere = receiver();
    const run = await runWithCallback(receiver([307, { location: elsewhere }]));
    expect(await callbackWhen(run)).toMatchObject({ state: "delivered", attempts: 2, last_status: 200 });
    const sent = requestsTo(run.callback_url);
    for (const { body, headers } of sent) {
      expect(new Webhook(run.callback_secret).verify(body, headers)).toMatchObject({ id: run.id, status: "succeeded" });
    }
    expect(sent[1].headers["webhook-id"]).toBe(sent[0].headers["webhook-id"]);
    expect(requestsTo(elsewhere)).toEqual([]);
  });

  test("stops at a 410", async () => {
    const callback = await callbackWhen(await runWithCallback(receiver([410])));
    expect(callback).toMatchObject({ state: "failed", attempts: 1, last_status: 410 });
  });

  test("to a receiver that is down arrives when it is back", async () => {
    const site = await startSite({ "/hook": "Thanks" });
    const { port } = site.server.address();
    await site.stop();
    const run = await runWithCallback(`${site.origin}/hook`);
    const waiting = await callbackWhen(run, ({ last_error }) => last_error);
    expect(waiting).toMatchObject({ state: "pending", last_error: expect.stringContaining("could not be reached") });
    await once(site.server.listen(port, "127.0.0.1"), "listening");
    onTestFinished(site.stop);
    expect((await callbackWhen(run)).state).toBe("delivered");
    expect(site.requests).toHaveLength(1);
  });

  test("to a receiver that is slow times out, and the next one's Retry-After is honoured", async () => {
    const callback = await callbackWhen(slowCallback, ({ last_status }) => last_status);
    expect(callback).toMatchObject({ state: "pending", attempts: 2, last_status: 503 });
    expect(Date.parse(callback.next_attempt_at) - Date.now()).toBeGreaterThan(3_000_000);
  });
});

test("after the service is killed, the open run ends truthfully, the queued one runs, and all that was saved is whole", async () => {
  const form = new FormData();
  form.set("file", new File(["kept"], "kept.txt"));
  const file = ok(await stack.service.post("/v1/files", form));
  const done = await runToEnd(stack.service, { session_id: browser.id, script: READ });
  const [clicked, callback_url] = [receiver(), receiver()];
  const url = stack.site.page(`<button onclick="fetch('${clicked}')">Go</button>`);
  const script = [click("Go"), { action: { type: "wait", text: "Never" } }];
  const open = ok(await stack.service.post("/v1/runs", { url, script, callback_url, profile: "one" }));
  await runWhen(stack.service, open.id, ({ steps }) => steps.length === 2);
  // A step does not wait long for its requests, and one that is still held when the service dies never leaves.
  await until(() => requestsTo(clicked)[0]);
  const automation = await save({ run: { url, script: READ, profile: "one" } });
  const headers = signed(automation.secret, "{}");
  const twice = await Promise.all([1, 2].map(() => deliver(stack.service, automation, "{}", headers)));
  const { run_id } = ok(twice[0]);
  expect(ok(twice[1])).toEqual({ run_id });

  const killed = stack.service;
  await killed.kill();
  const newVaultKey = {
    TILLER_VAULT_KEY: "a new vault key, long enough to be one",
    TILLER_VAULT_KEY_PREVIOUS: fs.readFileSync(`${killed.stateDir}/vault-key`, "utf8"),
  };
  const service = await startService({ env: { ...newVaultKey, TILLER_STATE_DIR: killed.stateDir } });
  onTestFinished(service.stop);

  // Nobody asks about the run: the callback has to come by itself.
  const callback = await until(() => requestsTo(callback_url)[0]);
  expect(new Webhook(open.callback_secret).verify(callback.body, callback.headers)).toMatchObject({
    status: "failed",
    error: { code: "interrupted", details: { effect: "unknown" } },
    steps: [{ ok: true }, { ok: false }],
  });
  expect(requestsTo(clicked)).toHaveLength(1);
  expect(await runWhen(service, run_id)).toMatchObject({ status: "succeeded", output: { text: "Go" } });
  const { automations } = ok(await service.get("/v1/automations"));
  expect(ok(await service.post("/v1/vault/rotate")).resealed).toBeGreaterThanOrEqual(automations.length);
  expect(ok(await deliver(service, automation, "{}", headers))).toEqual({ run_id });
  expect(ok(await service.get(`/v1/files/${file.id}/content`))).toBe("kept");
  expect(ok(await service.get(`/v1/runs/${done.id}`))).toEqual(done);
});
