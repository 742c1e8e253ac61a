// One state folder, starting from the committed sample, goes through a crash and a change of the vault key.
import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { credentialBody, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { restoreSample } from "../support/stored-state.ts";

const NEW_KEY = "a new vault key, with a comma";

const sample = restoreSample("accounts-v1");
const { notes } = sample;
const [credential] = notes.answers.credentials.credentials;
let site;
let service;
let account;

async function start() {
  service = await startService({ faults: true, env: { ...sample.env, TILLER_VAULT_KEY_PREVIOUS: "never used" } });
  account = service.as(notes.key);
}

/** As `wrangler secret put` does: new settings, and objects that start again. */
async function redeploy(settings) {
  await service.fault("set", { settings });
  await service.fault("reset", { account: notes.accountId });
}

/** What a session would be given. The answer does not go through the client, which refuses to see the secret. */
async function askAccount(method, ...args) {
  const body = JSON.stringify({ account: notes.accountId, method, args });
  return (await fetch(`${service.url}/__faults/call`, { method: "POST", body })).json();
}

async function expectSampleSecrets() {
  const { value: credentials } = await askAccount("openCredentialsIfPresent", [credential.id]);
  expect(credentials).toMatchObject([{ value: PLANTED_SECRET, totpSecret: "JBSWY3DPEHPK3PXP" }]);
  expect((await askAccount("loadProfile", "Shop")).value).toMatchObject({
    cookies: [{ name: "visitor", value: "sample" }],
    localStorage: { [notes.origin]: [["cart", "3 items"]] },
  });
}

beforeAll(async () => {
  site = await startSite();
  await start();
});
afterAll(async () => {
  await site?.stop();
  await service?.stop();
  sample.remove();
});

test("the sample's account, keys, vault, profile and usage open", async () => {
  for (const [name, answer] of Object.entries(notes.answers))
    expect(ok(await account.get(`/v1/${name}`))).toMatchObject(answer);
  expect(ok(await service.get("/v1/accounts")).accounts).toMatchObject([{ id: notes.accountId }]);
  const { days } = ok(
    await service.as(notes.readerKey).get(`/v1/usage?from=${notes.days[0].date}&to=${notes.days[0].date}`),
  );
  expect(days).toMatchObject([{ requests: 2, browser_seconds: notes.days[0].browser_seconds }]);
  await expectSampleSecrets();
});

test("after kill -9 everything is whole, and what was under way ends truthfully", async () => {
  const made = ok(await account.post("/v1/credentials", credentialBody({ name: "Late" })));
  const form = new FormData();
  form.set("file", new Blob(["Invoice 7"]), "invoice.txt");
  const file = ok(await account.post("/v1/files", form));
  const run = { script: [{ action: { type: "reload" } }] };
  const automation = ok(await account.post("/v1/automations", { name: "Nightly", run }));
  const reader = ok(await account.get("/v1/keys")).keys.find(({ scopes }) => scopes.length === 1);
  ok(await account.delete(`/v1/keys/${reader.id}`));
  const browser = await account.open({ url: site.page("<h1>Shop</h1>"), profile: "Shop" });
  expect(site.requests[0].headers.cookie).toBe("visitor=sample");
  for (let count = 0; count < 3; count++) await browser.observe();

  const arrived = Promise.withResolvers();
  const url = site.page(() => void arrived.resolve());
  const openOnce = () => account.post("/v1/browsers", { url }, { "idempotency-key": "cut short" });
  const cutShort = expect(openOnce()).rejects.toThrow("fetch failed");
  await arrived.promise;
  await service.kill();
  await cutShort;
  const killed = service;
  await start();
  await killed.stop();

  expect(verdict(await openOnce())).toBe("409 outcome_unknown");
  const lost = await account.get(`${browser.path}/observe`);
  expect([verdict(lost), lost.body.error.details.reason]).toEqual(["410 session_closed", "browser_lost"]);
  expect(ok(await account.get(`/v1/usage?from=${notes.days[0].date}`)).totals.requests).toBe(2 + 3);
  expect(ok(await account.get(`/v1/credentials/${made.id}`))).toEqual(made);
  expect(ok(await account.get(`/v1/files/${file.id}/content`))).toBe("Invoice 7");
  expect(ok(await account.get(`/v1/automations/${automation.id}`)).name).toBe("Nightly");
  expect(verdict(await service.as(notes.readerKey).get("/v1/usage"))).toBe("401 unauthorized");
  await expectSampleSecrets();

  await service.fault("set", { clockAheadMs: 61_000 });
  expect(ok(await account.get("/v1/browsers?status=active")).browsers).toEqual([]);
});

test("a wrong vault key, like a wrong price table, is a clear error and destroys nothing", async () => {
  await redeploy({ TILLER_VAULT_KEY: NEW_KEY, TILLER_PRICES: '{"request": 1}' });
  for (const answer of [
    await account.post("/v1/browsers", { credential_ids: [credential.id] }),
    await account.post("/v1/browsers", { profile: "Shop" }),
    await account.request("PATCH", `/v1/credentials/${credential.id}`, { value: "another" }),
  ]) {
    expect([verdict(answer), answer.body.error.message]).toEqual([
      "503 unavailable",
      expect.stringContaining("TILLER_VAULT_KEY"),
    ]);
  }
  expect((await askAccount("saveProfile", "Shop", { cookies: [], localStorage: {} })).ok).toBe(false);
  expect(ok(await service.post("/v1/vault/rotate"))).toMatchObject({ resealed: 0, unreadable: 4 });
  expect(ok(await account.get("/v1/credentials")).credentials).toHaveLength(2);
  expect((await account.get("/v1/usage")).body.error.message).toContain("TILLER_PRICES");
});

test("rotation moves every record to the new key, a page of accounts at a time", async () => {
  const previous = fs.readFileSync(path.join(service.stateDir, "vault-key"), "utf8");
  await redeploy({ TILLER_VAULT_KEY: NEW_KEY, TILLER_VAULT_KEY_PREVIOUS: previous });
  await expectSampleSecrets();
  const { id: newest } = ok(await service.post("/v1/accounts", { name: "Newest" }));
  const rotate = async (query) => ok(await service.post(`/v1/vault/rotate${query}`));
  expect(await rotate("?limit=1")).toEqual({ accounts: 2, resealed: 0, unreadable: 0, next_before: newest });
  expect(await rotate(`?before=${newest}`)).toEqual({ accounts: 1, resealed: 4, unreadable: 0, next_before: null });

  await redeploy({ TILLER_VAULT_KEY: NEW_KEY });
  expect(await rotate("")).toMatchObject({ resealed: 0, unreadable: 0 });
  await expectSampleSecrets();
});

test("a deleted profile is gone, under any spelling of its name", async () => {
  ok(await account.delete("/v1/profiles/%20sHOP/"));
  expect(ok(await account.get("/v1/profiles")).profiles).toEqual([]);
  expect(await askAccount("loadProfile", "Shop")).toEqual({ ok: true });
});
