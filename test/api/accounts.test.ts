import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { atOnce, countVerdicts, credentialBody, inSequence, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { click, deliver, runToEnd, runWhen } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true });
const account = (limits) => newAccount(stack.service, limits);
const patch = (client, url, body) => client.request("PATCH", url, body);

function storedBytes() {
  const files = fs.readdirSync(path.join(stack.service.stateDir, "data"), { recursive: true, withFileTypes: true });
  return Buffer.concat(
    files.filter((file) => file.isFile()).map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name))),
  );
}

test.each(["TILLER_API_KEY", "TILLER_VAULT_KEY"])(
  "without %s, calls are refused and told what to set",
  async (name) => {
    const customer = await account();
    await stack.service.fault("set", { settings: { [name]: " " } });
    const answers = [await stack.service.get("/v1/browsers"), await customer.get("/v1/browsers")];
    await stack.service.fault("set", { settings: {} });
    for (const { body } of answers) expect(body.error.message).toContain(`wrangler secret put ${name}`);
  },
);

describe("accounts", () => {
  test("are listed, changed field by field, suspended and restored", async () => {
    const { service } = stack;
    const customer = await account({ max_sessions: 2, monthly_requests: 9 });
    const url = `/v1/accounts/${customer.id}`;
    ok(await patch(service, url, { name: " Acme ", limits: { monthly_requests: null } }));
    const limits = { max_sessions: 2, requests_per_minute: null, monthly_requests: null };
    expect(ok(await customer.get("/v1/account"))).toMatchObject({ id: customer.id, name: "Acme", limits });
    expect(ok(await service.get("/v1/accounts?limit=1")).accounts).toMatchObject([{ id: customer.id, name: "Acme" }]);

    ok(await patch(service, url, { suspended: true }));
    expect((await customer.get("/v1/usage")).body.error.message).toContain("suspended");
    ok(await patch(service, url, { suspended: false }));
    ok(await customer.get("/v1/usage"));
    expect(verdict(await patch(service, "/v1/accounts/default", { suspended: true }))).toBe("400 invalid_request");
  });

  test("that were never made cannot be read, changed or given a key", async () => {
    const url = `/v1/accounts/acct_${"0".repeat(32)}`;
    const answers = [
      await patch(stack.service, url, { name: "Ghost" }),
      await stack.service.post(`${url}/keys`, { name: "Key", scopes: ["read"] }),
      await stack.service.get(`${url}/usage`),
      await stack.service.get(url),
    ];
    expect(countVerdicts(answers)).toEqual({ "404 not_found": 4 });
  });

  test("get a key from the operator after revoking their last", async () => {
    const customer = await account();
    ok(await customer.delete(`/v1/keys/${customer.keyId}`));
    const { key } = ok(await stack.service.post(`/v1/accounts/${customer.id}/keys`, { name: "New", scopes: ["read"] }));
    expect(ok(await stack.service.as(key).get("/v1/account")).id).toBe(customer.id);
  });
});

describe("what an account stores", () => {
  const DAY_MS = 24 * 3600_000;
  const download = () => ({
    url: stack.site.page('<a download=a.txt href="data:,Invoice">Get</a>'),
    script: [click("Get")],
  });
  const storedBy = async (client) => ok(await client.get("/v1/usage")).storage_bytes;
  const setLimits = async ({ id }, limits) => ok(await patch(stack.service, `/v1/accounts/${id}`, { limits }));
  const blobs = () => fs.globSync(`${stack.service.stateDir}/data/r2/*/blobs/*`).length;

  function upload(client, bytes) {
    const form = new FormData();
    form.set("file", new Blob([Buffer.alloc(bytes)]), "scan.bin");
    return client.post("/v1/files", form);
  }

  async function daysLater(days, work) {
    await stack.service.fault("set", { clockAheadMs: days * DAY_MS });
    await work().finally(() => stack.service.fault("set", { clockAheadMs: 0 }));
  }

  test("never passes storage_bytes, however many files come at once", async () => {
    const customer = await account({ storage_bytes: 250 });
    const answers = await atOnce(4, () => upload(customer, 100));
    expect(countVerdicts(answers)).toEqual({ 201: 2, "402 quota_exceeded": 2 });
    expect((await upload(customer, 51)).body.error.message).toContain("holds 200 of its storage_bytes, 250");
    ok(await customer.delete(`/v1/files/${answers.find(({ status }) => status === 201).body.id}`));
    ok(await upload(customer, 150));
    expect(await storedBy(customer)).toBe(250);
  });

  test("is kept until retention_days says otherwise, and goes whole with the account", async () => {
    const [customer, neighbour] = [await account(), await account()];
    const kept = ok(await upload(neighbour, 3));
    const blobsBefore = blobs();
    const browser = await customer.open();
    const staged = ok(await upload(customer, 5));
    const run = await runToEnd(customer, { ...download(), session_id: browser.id });
    const statuses = async () =>
      (
        await Promise.all(
          [`runs/${run.id}`, `files/${run.files[0].id}`, `files/${staged.id}`].map((path) =>
            customer.get(`/v1/${path}`),
          ),
        )
      ).map(({ status }) => status);
    await daysLater(10, async () => {
      await setLimits(customer, { retention_days: 11 });
      expect(await statuses()).toEqual([200, 200, 200]);
      await setLimits(customer, { retention_days: 9 });
      await expect.poll(statuses, { timeout: 10_000 }).toEqual([404, 404, 200]);
      expect(await storedBy(customer)).toBe(5);
    });

    ok(await customer.post("/v1/credentials", credentialBody()));
    const waiting = { script: [{ action: { type: "wait", text: "Never" } }], profile: "shop" };
    const automation = ok(await customer.post("/v1/automations", { name: "Nightly", run: waiting }));
    const { run_id } = ok(await deliver(stack.service, automation, "{}"));
    const { session_id } = await runWhen(customer, run_id, ({ steps }) => steps.length > 0);
    ok(await stack.service.delete(`/v1/accounts/${customer.id}`));

    expect(verdict(await customer.get("/v1/usage"))).toBe("401 unauthorized");
    expect(verdict(await deliver(stack.service, automation, "{}"))).toBe("404 not_found");
    expect(verdict(await stack.service.delete(`/v1/accounts/${customer.id}`))).toBe("404 not_found");
    expect((await stack.service.get("/v1/accounts")).text).not.toContain(customer.id);
    expect((await stack.service.fault("browsers")).sessions).toEqual([]);
    const left = (where) => stack.service.fault("storage", { account: customer.id, ...where });
    for (const where of [{}, { session: session_id }])
      expect(await left(where)).toMatchObject({ keys: [], tables: [] });
    expect((await left({ binding: "WORKSPACES" })).keys).toEqual(["v1/erased"]);
    await expect.poll(blobs).toBe(blobsBefore);
    ok(await neighbour.get(`/v1/files/${kept.id}/content`));
    expect(verdict(await stack.service.delete("/v1/accounts/default"))).toBe("400 invalid_request");
  });

  test("holds no delivery that was refused for the quota, failed in the queue, or is 30 days old", async () => {
    const customer = await account({ monthly_requests: 0, max_sessions: 0 });
    const run = { script: [{ action: { type: "reload" } }], queue_timeout_seconds: 1 };
    const automation = ok(await customer.post("/v1/automations", { name: "Orders", auth: "token", run }));
    const send = () =>
      deliver(stack.service, automation, "{}", { authorization: `Bearer ${automation.secret}`, "webhook-id": "a" });
    expect(verdict(await send())).toBe("402 quota_exceeded");
    await setLimits(customer, { monthly_requests: null });
    const first = ok(await send()).run_id;
    expect((await runWhen(customer, first)).error.code).toBe("capacity");
    const second = ok(await send()).run_id;
    expect(second).not.toBe(first);
    ok(await customer.post(`/v1/runs/${second}/cancel`));
    await daysLater(29, async () => expect(ok(await send()).run_id).toBe(second));
    await daysLater(31, async () => expect(ok(await send()).run_id).not.toBe(second));
  });
});

describe("keys", () => {
  test("are shown once, and are in no list, log line or stored byte", async () => {
    const customer = await account();
    const body = { name: "CI", scopes: [" Read", "read"] };
    const made = ok(await customer.post("/v1/keys", body, { "idempotency-key": "a" }));
    expect(made).toMatchObject({ key: expect.stringMatching(/^bb_/), scopes: ["read"], credential_ids: null });
    ok(await stack.service.as(made.key).get("/v1/usage"));
    const everything = (await customer.get("/v1/keys")).text + stack.service.logs() + storedBytes().toString("latin1");
    expect(everything).toContain(made.id);
    for (const key of [made.key, customer.key]) expect(everything.includes(key.slice(-48))).toBe(false);
  });

  test("work only whole, and only for their own account", async () => {
    const [first, second] = [await account(), await account()];
    const lastChanged = first.key.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
    const moved = second.key.slice(0, -48) + first.key.slice(-48);
    for (const key of [lastChanged, moved, first.key.slice(0, -1), `${stack.service.key}x`]) {
      expect(verdict(await stack.service.as(key).get("/v1/usage"))).toBe("401 unauthorized");
    }
    ok(await stack.service.get("/v1/usage", { authorization: `bearer   ${first.key} ` }));
  });

  test("cannot grant more than they have", async () => {
    const customer = await account();
    const mine = ok(await customer.post("/v1/credentials", credentialBody())).id;
    const other = ok(await customer.post("/v1/credentials", credentialBody({ name: "Bank" }))).id;
    const narrow = await customer.withKey(["manage", "read"], { credential_ids: [mine] });
    const grant = async (client, scopes, credential_ids) =>
      verdict(await client.post("/v1/keys", { name: "Child", scopes, credential_ids }));
    expect(await grant(narrow, ["read"], [mine])).toBe("201");
    expect(await grant(narrow, ["execute"], [mine])).toBe("403 forbidden");
    for (const wider of [[mine, other], null, undefined])
      expect(await grant(narrow, ["read"], wider)).toBe("403 forbidden");
    expect(await grant(stack.service, ["admin"])).toBe("403 forbidden");
    expect(await grant(stack.service, ["read"], [mine])).toBe("404 not_found");
  });

  test("limited to some credentials see and change no others", async () => {
    const customer = await account();
    const mine = ok(await customer.post("/v1/credentials", credentialBody())).id;
    const other = ok(await customer.post("/v1/credentials", credentialBody({ name: "Bank" }))).id;
    const narrow = await customer.withKey(["vault", "execute"], { credential_ids: [mine] });
    expect(ok(await narrow.get("/v1/credentials")).credentials.map(({ id }) => id)).toEqual([mine]);
    const answers = [
      await narrow.get(`/v1/credentials/${other}`),
      await patch(narrow, `/v1/credentials/${other}`, { name: "Mine" }),
      await narrow.delete(`/v1/credentials/${other}`),
      await narrow.post("/v1/credentials", credentialBody({ name: "Third" })),
    ];
    expect(countVerdicts(answers)).toEqual({ "403 forbidden": 4 });
  });

  test("stop at once where they are revoked, and within 10 seconds in an isolate that has them cached", async () => {
    const customer = await account();
    const [here, elsewhere] = [await customer.withKey(["read"]), await customer.withKey(["read"])];
    ok(await here.get("/v1/usage"));
    ok(await customer.delete(`/v1/keys/${here.keyId}`));
    expect(verdict(await here.get("/v1/usage"))).toBe("401 unauthorized");

    ok(await elsewhere.get("/v1/usage"));
    await stack.service.fault("call", { account: customer.id, method: "revokeKey", args: [elsewhere.keyId] });
    await stack.service.fault("set", { clockAheadMs: 10_000 });
    const late = await elsewhere.get("/v1/usage");
    await stack.service.fault("set", { clockAheadMs: 0 });
    expect(verdict(late)).toBe("401 unauthorized");
  });
});

describe("the vault", () => {
  test("creates, lists, reads, updates and deletes, and never returns a value", async () => {
    const customer = await account();
    const allowed_origins = [" HTTPS://Shop.Test:443/ ", "https://shop.test", "http://bücher.test:8080"];
    const made = await customer.post("/v1/credentials", credentialBody({ name: " Café  log-in ", allowed_origins }));
    expect(made.status).toBe(201);
    expect(made.body).toMatchObject({
      name: "Café  log-in",
      placeholder: "{{secret:cafe_log_in}}",
      allowed_origins: ["https://shop.test", "http://xn--bcher-kva.test:8080"],
    });
    const url = `/v1/credentials/${made.body.id}`;
    expect(ok(await customer.get(url))).toEqual(made.body);
    ok(await patch(customer, url, { name: "Shop login" }));
    ok(await customer.request("PUT", url, { totp_secret: "jbsw y3dp ehpk 3pxp" }));
    const listed = await customer.get("/v1/credentials");
    expect(listed.body.credentials).toMatchObject([{ totp_placeholder: "{{totp:shop_login}}" }]);
    expect(listed.text).not.toMatch(/jbsw/i);
    ok(await customer.delete(url));
    expect(verdict(await customer.get(url))).toBe("404 not_found");
  });

  test.each([
    [{ allowed_origins: ["shop.test"] }, "needs the scheme"],
    [{ allowed_origins: ["https://shop.test/login"] }, "cannot have a path"],
    [{ allowed_origins: ["https://*.shop.test"] }, "wildcard"],
    [{ allowed_origins: ["https://a.test, https://b.test"] }, "not one valid origin"],
    [{ allowed_origins: ["https://me:pw@shop.test"] }, "user name"],
    [{ allowed_origins: [PLANTED_SECRET] }, "allowed_origins[0]"],
    [{ allowed_origins: [] }, "at least one origin"],
    [{ name: "—" }, "needs a letter"],
    [{ value: "" }, "value"],
    [{ totp_secret: "123456" }, "base32"],
    [{ totp_secret: PLANTED_SECRET }, "base32"],
    [{ totp_secret: "otpauth://hotp/Shop?secret=JBSWY3DPEHPK3PXP&counter=1" }, "otpauth://totp/"],
  ])("refuses bad input %#, saying $1", async (fields, message) => {
    const answer = await stack.service.post("/v1/credentials", credentialBody(fields));
    expect(verdict(answer)).toBe("400 invalid_request");
    expect(answer.body.error.message).toContain(message);
  });

  test("gives a placeholder to one credential only, however many ask at once", async () => {
    const customer = await account();
    const names = ["Shop login", "shop-login", "SHOP_LOGIN", "Shop  Login!"];
    const answers = await atOnce(4, (index) =>
      customer.post("/v1/credentials", credentialBody({ name: names[index] })),
    );
    expect(countVerdicts(answers)).toEqual({ 201: 1, "400 invalid_request": 3 });
    const { id } = ok(await customer.post("/v1/credentials", credentialBody({ name: "Bank" })));
    const renamed = await patch(customer, `/v1/credentials/${id}`, { name: "shop login" });
    expect(renamed.body.error.message).toContain("{{secret:shop_login}}");
  });

  test("adds an origin only for a caller who knows the secrets", async () => {
    const customer = await account();
    const totp_secret = "otpauth://totp/Shop:me?secret=JBSWY3DPEHPK3PXP&digits=8";
    const url = `/v1/credentials/${ok(await customer.post("/v1/credentials", credentialBody({ totp_secret }))).id}`;
    const allowed_origins = ["https://shop.test", "https://other.test"];
    const value = PLANTED_SECRET;
    expect((await patch(customer, url, { allowed_origins })).body.error.message).toContain("Send value again");
    expect((await patch(customer, url, { allowed_origins, value })).body.error.message).toContain("totp_secret");
    expect(ok(await customer.get(url)).allowed_origins).toEqual(["https://shop.test"]);
    expect(ok(await patch(customer, url, { allowed_origins, value, totp_secret }))).toMatchObject({ allowed_origins });
    const narrowed = ok(await patch(customer, url, { allowed_origins: ["https://OTHER.test/"] }));
    expect(narrowed.allowed_origins).toEqual(["https://other.test"]);
  });

  test("keeps a profile of several rows whole, and its last save when the next is too large", async () => {
    const customer = await account();
    const call = (method, ...args) => stack.service.fault("call", { account: customer.id, method, args });
    const profile = (chars) => ({ cookies: [], localStorage: { "https://shop.test": [["cart", "é".repeat(chars)]] } });
    await call("saveProfile", "Big", profile(1_200_000));
    expect((await call("saveProfile", "big", profile(4_200_000))).failure.code).toBe("too_large");
    expect((await call("loadProfile", "BIG")).value).toEqual(profile(1_200_000));
  });
});

describe("Idempotency-Key on a creation", () => {
  const once = { "idempotency-key": "order 17" };

  test("gives every repeat the first answer, at once or after a reset, and makes one thing", async () => {
    const customer = await account();
    const send = () => customer.post("/v1/keys", { name: "CI", scopes: ["read"] }, once);
    const answers = await atOnce(8, send);
    await stack.service.fault("reset", { account: customer.id });
    answers.push(await send());
    expect(countVerdicts(answers)).toEqual({ 201: 9 });
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
    expect(ok(await customer.get("/v1/keys")).keys).toHaveLength(2);
  });

  test("stores a repeated upload once", async () => {
    const customer = await account();
    const form = new FormData();
    form.set("file", new Blob([Buffer.alloc(12_000_000)]), "large.bin");
    const answers = await inSequence(4, () => customer.post("/v1/files", form, once));
    expect(ok(await customer.get("/v1/files")).files).toEqual(
      [...new Set(answers.map(({ text }) => text))].map((text) => JSON.parse(text)),
    );
  });

  test("belongs to one account, one API key and one request", async () => {
    const [customer, stranger] = [await account(), await account()];
    const first = ok(await customer.post("/v1/credentials", credentialBody(), once));
    expect(ok(await stranger.post("/v1/credentials", credentialBody(), once)).id).not.toBe(first.id);
    const colleague = await customer.withKey(["vault"]);
    for (const answer of [
      await customer.post("/v1/credentials", credentialBody({ name: "Bank" }), once),
      await colleague.post("/v1/credentials", credentialBody(), once),
      await customer.post("/v1/credentials", credentialBody(), { "idempotency-key": "k".repeat(256) }),
    ]) {
      expect(answer.body.error.message).toContain("Idempotency-Key");
    }
    expect(ok(await customer.get("/v1/credentials")).credentials).toHaveLength(1);
  });

  test("is free again after a refusal, and after 24 hours", async () => {
    const customer = await account();
    const send = () => customer.post("/v1/credentials", credentialBody(), once);
    const twin = ok(await customer.post("/v1/credentials", credentialBody()));
    expect(verdict(await send())).toBe("400 invalid_request");
    ok(await customer.delete(`/v1/credentials/${twin.id}`));
    const first = ok(await send());
    ok(await customer.delete(`/v1/credentials/${first.id}`));
    await stack.service.fault("set", { clockAheadMs: 24 * 3600_000 + 1000 });
    const nextDay = await send();
    await stack.service.fault("set", { clockAheadMs: 0 });
    expect(ok(nextDay).id).not.toBe(first.id);
  });
});

describe("requests_per_minute", () => {
  test("lets exactly that many through, survives a reset, and lifts when Retry-After says", async () => {
    const customer = await account({ requests_per_minute: 5 });
    const answers = await atOnce(3, () => customer.get("/v1/usage"));
    await stack.service.fault("reset", { account: customer.id });
    answers.push(...(await atOnce(9, () => customer.get("/v1/usage"))));
    expect(countVerdicts(answers)).toEqual({ 200: 5, "429 rate_limited": 7 });
    ok(await stack.service.get("/v1/usage"));

    const waitSeconds = Number((await customer.get("/v1/usage")).headers.get("retry-after"));
    expect(waitSeconds).toBeLessThanOrEqual(60);
    await stack.service.fault("set", { clockAheadMs: waitSeconds * 1000 });
    const later = await customer.get("/v1/usage");
    await stack.service.fault("set", { clockAheadMs: 0 });
    ok(later);
  });

  test("loses no request to the blocks that the isolate takes", async () => {
    const customer = await account({ requests_per_minute: 120 });
    const answers = await inSequence(13, () => atOnce(10, () => customer.get("/v1/account")));
    expect(countVerdicts(answers.flat())).toEqual({ 200: 120, "429 rate_limited": 10 });
  });

  test("never stops a revocation, and follows a change of the limit", async () => {
    const customer = await account({ requests_per_minute: 1 });
    const { keyId } = await customer.withKey(["read"]);
    expect(verdict(await customer.get("/v1/keys"))).toBe("429 rate_limited");
    ok(await customer.delete(`/v1/keys/${keyId}`));
    ok(await patch(stack.service, `/v1/accounts/${customer.id}`, { limits: { requests_per_minute: 50 } }));
    ok(await customer.get("/v1/keys"));
  });
});

test.each([
  ["from=2026-03-04&to=2026-03-04", { from: "2026-03-04", to: "2026-03-04" }],
  ["to=2026-03-04", { from: "2026-03-01", to: "2026-03-04" }],
  ["from=2026-03-04T01:00:00+02:00&to=%202026-03-05t00:00:00.000z", { from: "2026-03-03", to: "2026-03-05" }],
  ["from=&to=2026-03-04", { from: "2026-03-01", to: "2026-03-04" }],
  ["from=04/03/2026", { error: { message: expect.stringContaining("from: expected a date") } }],
  ["to=2026-02-30", { error: { message: expect.stringContaining("to: expected a date") } }],
  ["from=2026-03-05&to=2026-03-04", { error: { message: expect.stringContaining("from: is after to") } }],
])("usage?%s", async (query, expected) => {
  expect((await stack.service.get(`/v1/usage?${query}`)).body).toMatchObject(expected);
});

test("a request's log line has its id, account, key and route, and nothing that the caller wrote", async () => {
  const customer = await account();
  const request_id = (await customer.get("/v1/profiles/private-name?note=private-query")).body.error.request_id;
  await expect.poll(stack.service.logs).toContain(request_id);
  expect(JSON.parse(new RegExp(`.*${request_id}.*`).exec(stack.service.logs())[0])).toEqual({
    event: "request",
    request_id,
    method: "GET",
    route: "/v1/profiles/:id",
    status: 404,
    account_id: customer.id,
    key_id: customer.keyId,
    duration_ms: expect.any(Number),
  });
});
