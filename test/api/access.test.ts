// Every route that the router knows is checked, so a new one is closed by default: it fails here until it is guarded.

import { beforeAll, describe, expect, test } from "vitest";
import { credentialBody, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { newGrant } from "../support/oauth.ts";
import { click, deliver, runToEnd, runWhen } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const GRANTABLE = ["read", "execute", "inference", "vault", "manage"];

/** What a route needs; the first match counts. It is written apart from the routes' own declarations on purpose. */
const NEEDS = [
  [/^GET \/(healthz|openapi\.json|docs)?$/, "nothing"],
  [/^POST \/v1\/triggers\//, "a signature"],
  [/ \/v1\/resume\//, "its link"],
  [/ \/(oauth|\.well-known|doctor|demo)\b/, "nothing"],
  [/ \/(mcp$|v1\/grants)/, "any key"],
  [/ \/v1\/(accounts|vault|diagnostics)\b/, "admin"],
  [/ \/v1\/keys\b/, "manage"],
  [/ \/v1\/(credentials|profiles)\b/, "vault"],
  [/^POST \/v1\/sessions\/:id\/(observe|extract)$/, "read"],
  [/^GET /, "read"],
  [/./, "execute"],
];

/** A valid body, by the last part of the path, where `{}` is not one. */
const BODIES = {
  action: { type: "reload", frame_id: crypto.randomUUID() },
  act: { steps: [{ encodedId: null, action: "wait", role: "none", description: "Wait", value: "1" }] },
  extract: { instruction: "The title" },
  resume: { approve: true },
  examples: { file_id: "unknown" },
};

/**
 * How each route keeps what one credential made possible from a key that is limited to another. A new route needs a row.
 * - HIDES: `:id` names a thing of that collection (see `madeWithBank`), and is answered as an unknown id is.
 * - LISTS: the answer leaves such things out.
 * - A function: bodies that name such things, each of which is a 404.
 * - Any other text: why the route leads to no such thing.
 */
const [HIDES, LISTS] = [Symbol("hides"), Symbol("lists")];
const [PUBLIC, OPERATOR, VAULT] = ["needs no key", "the operator's alone", "the vault's own 403, in accounts.test.ts"];
const READ = [{ action: { type: "text" } }];
const asOptions = ({ profiles, files }) => [{ profile: profiles }, { file_ids: [files] }];
const asRuns = (made) => [...asOptions(made), { session_id: made.browsers }].map((body) => ({ ...body, script: READ }));
const asPlaces = ({ profiles, files }) => [{ url: stack.site.origin, profile: profiles }, { file_id: files }];
const TITLE = { schema: { type: "string" } };
const toolCall = (name, input) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
const REACH = {
  "GET /": PUBLIC,
  "GET /docs": PUBLIC,
  "GET /healthz": PUBLIC,
  "GET /openapi.json": PUBLIC,
  "POST /v1/triggers/:id": PUBLIC,
  "GET /v1/resume/:id": PUBLIC,
  "POST /v1/resume/:id": PUBLIC,
  "POST /v1/resume/:id/screen": PUBLIC,

  "GET /.well-known/oauth-protected-resource": PUBLIC,
  "GET /.well-known/oauth-protected-resource/mcp": PUBLIC,
  "GET /.well-known/oauth-authorization-server": PUBLIC,
  "POST /oauth/register": PUBLIC,
  "GET /oauth/authorize": PUBLIC,
  "POST /oauth/authorize": "a grant keeps its key's credential_ids, in mcp-oauth.test.ts",
  "POST /oauth/token": PUBLIC,
  "GET /v1/grants": "shows no token",
  "DELETE /v1/grants/:id": "only takes rights away",

  "POST /mcp": ({ browsers }) => ["observe", "close"].map((name) => toolCall(name, { session: browsers })),
  "GET /mcp": "not offered",
  "DELETE /mcp": "not offered",

  "POST /v1/browsers": asOptions,
  "GET /v1/browsers": LISTS,
  "GET /v1/browsers/:id": HIDES,
  "PATCH /v1/browsers/:id": HIDES,
  "DELETE /v1/browsers/:id": HIDES,
  "POST /v1/browsers/:id/action": HIDES,
  "GET /v1/browsers/:id/downloads/:download": HIDES,
  "GET /v1/browsers/:id/events": HIDES,
  "GET /v1/browsers/:id/observe": HIDES,
  "GET /v1/browsers/:id/preview": HIDES,
  "GET /v1/browsers/:id/snapshot": HIDES,

  "POST /v1/sessions": ({ profiles, files }) => [{ profile: profiles }, { fileIds: [files] }],
  "GET /v1/sessions": LISTS,
  "GET /v1/sessions/:id": HIDES,
  "PATCH /v1/sessions/:id": HIDES,
  "DELETE /v1/sessions/:id": HIDES,
  "POST /v1/sessions/:id/act": HIDES,
  "POST /v1/sessions/:id/extract": HIDES,
  "POST /v1/sessions/:id/observe": HIDES,

  "POST /v1/files": "takes only the caller's bytes",
  "GET /v1/files": LISTS,
  "GET /v1/files/:id": HIDES,
  "DELETE /v1/files/:id": HIDES,
  "GET /v1/files/:id/content": HIDES,

  "POST /v1/read": asPlaces,
  "POST /v1/extract": ({ extractors }) => [{ url: stack.site.origin, extractor: extractors }],
  "POST /v1/extractors": (made) =>
    asPlaces(made).map(({ profile, ...place }) => ({ ...TITLE, profile, examples: [{ ...place, data: "Bank" }] })),
  "GET /v1/extractors": LISTS,
  "GET /v1/extractors/:id": HIDES,
  "DELETE /v1/extractors/:id": HIDES,
  "POST /v1/extractors/:id/examples": HIDES,

  "POST /v1/runs": asRuns,
  "GET /v1/runs": LISTS,
  "GET /v1/runs/:id": HIDES,
  "DELETE /v1/runs/:id": HIDES,
  "POST /v1/runs/:id/cancel": HIDES,
  "POST /v1/runs/:id/resume": HIDES,
  "GET /v1/runs/:id/trace": HIDES,
  "POST /v1/runs/:id/script": HIDES,
  "POST /v1/browsers/:id/script": HIDES,
  "POST /v1/sessions/:id/script": HIDES,

  "POST /v1/automations": (made) => asRuns(made).map((run) => ({ name: "Copy", run })),
  "GET /v1/automations": LISTS,
  "GET /v1/automations/:id": HIDES,
  "DELETE /v1/automations/:id": HIDES,
  "PATCH /v1/automations/:id": HIDES,
  "GET /v1/automations/:id/versions": HIDES,
  "GET /v1/automations/:id/versions/:version": HIDES,
  "POST /v1/automations/:id/runs": HIDES,

  "GET /v1/plans": LISTS,
  "GET /v1/plans/:id": HIDES,
  "DELETE /v1/plans/:id": HIDES,

  "GET /v1/profiles": LISTS,
  "GET /v1/profiles/:id": HIDES,
  "DELETE /v1/profiles/:id": HIDES,

  "POST /v1/credentials": VAULT,
  "GET /v1/credentials": LISTS,
  "GET /v1/credentials/:id": VAULT,
  "PUT /v1/credentials/:id": VAULT,
  "PATCH /v1/credentials/:id": VAULT,
  "DELETE /v1/credentials/:id": VAULT,

  "POST /v1/keys": "grants no more than it has, in accounts.test.ts",
  "GET /v1/keys": "shows no key's text",
  "DELETE /v1/keys/:id": "only takes rights away",
  "GET /v1/account": "holds limits alone",
  "GET /v1/usage": "holds totals alone",

  "POST /v1/accounts": OPERATOR,
  "GET /v1/accounts": OPERATOR,
  "GET /v1/accounts/:id": OPERATOR,
  "PATCH /v1/accounts/:id": OPERATOR,
  "DELETE /v1/accounts/:id": OPERATOR,
  "POST /v1/accounts/:id/keys": OPERATOR,
  "GET /v1/accounts/:id/usage": OPERATOR,
  "POST /v1/vault/rotate": OPERATOR,
  "GET /v1/diagnostics": OPERATOR,
  "POST /v1/diagnostics/restart": OPERATOR,
  "GET /doctor": PUBLIC,
  "GET /doctor/frame": PUBLIC,
  "GET /doctor/download": PUBLIC,
  "POST /doctor/upload": PUBLIC,
};

const stack = useStack({ faults: true });
let routes;
let owner;
let stranger;

beforeAll(async () => {
  const known = Object.values(await stack.service.fault("routes"));
  routes = [...new Set(known)]
    .filter((route) => route !== "ALL /*")
    .map((route) => {
      const [method, path] = route.split(" ");
      return { route, method, path, needs: NEEDS.find(([pattern]) => pattern.test(route))[1] };
    });
  [owner, stranger] = [await newAccount(stack.service), await newAccount(stack.service)];
});

function send(client, { method, path }, id = "unknown") {
  const isChange = `${method} ${path}` === "PATCH /v1/automations/:id";
  const body = method === "GET" ? undefined : isChange ? { name: "Mine" } : (BODIES[path.split("/").at(-1)] ?? {});
  return client.request(method, path.replace(":id", id).replace(/:\w+/g, "unknown"), body);
}

const wording = (answer, id) => `${verdict(answer)} ${answer.body.error?.message.replaceAll(id, "ID")}`;

/** Expects the same of each route, and names those that differ. */
async function expectOfEach(someRoutes, ask, expected) {
  const actual = {};
  for (const route of someRoutes) actual[route.route] = await ask(route);
  expect(someRoutes.length).toBeGreaterThan(15);
  expect(actual).toEqual(Object.fromEntries(someRoutes.map((route) => [route.route, expected(route)])));
}

const keyed = () => routes.filter(({ needs }) => !["nothing", "a signature", "its link"].includes(needs));

test.each([
  ["no key", undefined],
  ["a key that was never issued", `bb_default_${"0".repeat(48)}`],
])("%s is a 401", async (_, key) => {
  const ask = async (route) => verdict(await send(stack.service.as(key), route));
  await expectOfEach(keyed(), ask, () => "401 unauthorized");
});

test("a key with every scope but the one needed is a 403 that names it", async () => {
  const without = {};
  for (const missing of [...GRANTABLE, "admin"]) {
    without[missing] = await owner.withKey(GRANTABLE.filter((scope) => scope !== missing));
  }
  const ask = async (route) => {
    const answer = await send(without[route.needs], route);
    return `${verdict(answer)} ${/"(\w+)" scope/.exec(answer.body.error?.message)?.[1]}`;
  };
  const scoped = keyed().filter(({ needs }) => needs !== "any key");
  await expectOfEach(scoped, ask, ({ needs }) => `403 forbidden ${needs}`);
});

/** This file's service has no model to make one. */
async function listPlan(account, credential_ids) {
  const times = { created_at: new Date().toISOString(), expires_at: "2999-01-01T00:00:00.000Z" };
  const plan = { id: `plan_${"a".repeat(32)}`, page: "", variables: [], steps: [], credential_ids, ...times };
  await stack.service.fault("call", { account: account.id, method: "notePlan", args: [plan] });
  return plan.id;
}

/** One of each kind of thing that an account can own, by the name of its collection. */
async function makeOneOfEach() {
  const make = async (collection, body) => ok(await owner.post(`/v1/${collection}`, body)).id;
  const form = new FormData();
  form.set("file", new Blob(["Private"]), "private.txt");
  const args = ["private-profile", { cookies: [], localStorage: {} }];
  await stack.service.fault("call", { account: owner.id, method: "saveProfile", args });
  const browser = await make("browsers", {});
  const file = await make("files", form);
  const run = { script: [{ action: { type: "wait", ms: 1 } }] };
  return {
    browsers: browser,
    sessions: browser,
    credentials: await make("credentials", credentialBody()),
    keys: (await owner.withKey(["read"])).keyId,
    grants: await newGrant(stack.service, owner.key),
    plans: await listPlan(owner, []),
    profiles: "private-profile",
    files: file,
    extractors: await make("extractors", { ...TITLE, examples: [{ file_id: file, data: "Private" }] }),
    runs: await make("runs", { ...run, session_id: browser }),
    automations: await make("automations", { name: "Private", run }),
  };
}

test("another account's id is answered exactly as an unknown one, is in no list, and comes to no harm", async () => {
  const owned = await makeOneOfEach();
  const withId = keyed().filter(({ path, needs }) => path.includes(":") && needs !== "admin");
  const ask = async (route) => {
    const id = owned[route.path.split("/")[2]];
    if (!id) return "makeOneOfEach makes nothing for this route";
    const unknownId = id.replace(/.{8}$/, "00000000");
    const [foreign, unknown] = [await send(stranger, route, id), await send(stranger, route, unknownId)];
    expect(wording(foreign, id), route.route).toBe(wording(unknown, unknownId));
    return verdict(foreign);
  };
  await expectOfEach(withId, ask, () => "404 not_found");

  for (const [collection, id] of Object.entries(owned)) {
    expect((await owner.get(`/v1/${collection}`)).text).toContain(id);
    expect(JSON.stringify(ok(await stranger.get(`/v1/${collection}`)))).not.toContain(id);
  }
  expect(ok(await owner.get(`/v1/browsers/${owned.browsers}`)).status).toBe("active");
});

test("another account's id in a body is a 404 too", async () => {
  const { id } = ok(await owner.post("/v1/credentials", credentialBody({ name: "Borrowed" })));
  expect(verdict(await stranger.post("/v1/browsers", { credential_ids: [id] }))).toBe("404 not_found");
  const narrow = await owner.withKey(["execute"], { credential_ids: [] });
  expect(verdict(await narrow.post("/v1/browsers", { credential_ids: [id] }))).toBe("403 forbidden");
});

describe("a key that is limited to some credentials", () => {
  let account;
  let shopKey;
  let bankKey;
  let madeWithBank;

  // None of these names the credential but the first run. The rest come by it through the profile.
  beforeAll(async () => {
    account = await newAccount(stack.service);
    const save = async (name) =>
      ok(await account.post("/v1/credentials", credentialBody({ name, allowed_origins: [stack.site.origin] }))).id;
    const [shop, bank] = [await save("Shop"), await save("Bank")];
    shopKey = await account.withKey(GRANTABLE, { credential_ids: [shop] });
    bankKey = await account.withKey(GRANTABLE, { credential_ids: [bank] });
    const url = stack.site.page(`<input type=password aria-label=Password oninput="document.cookie = 'user=ada'">
      <a download=statement.txt href="data:,Balance">Statement</a>`);
    const signIn = { action: { type: "type", text: "{{secret:bank}}" }, target: { name: "Password" } };
    await runToEnd(account, { url, profile: "bank-profile", credential_ids: [bank], script: [signIn] });
    const { id: browser } = await account.open({ url, profile: "bank-profile" });
    const run = { session_id: browser, script: [click("Statement")] };
    const automation = ok(await account.post("/v1/automations", { name: "Statements", run }));
    const { id, files } = await runWhen(account, ok(await deliver(stack.service, automation, "{}")).run_id);
    const examples = [{ file_id: files[0].id, data: "Balance" }];
    madeWithBank = {
      extractors: ok(await account.post("/v1/extractors", { ...TITLE, examples })).id,
      credentials: bank,
      plans: await listPlan(account, [bank]),
      profiles: "bank-profile",
      browsers: browser,
      sessions: browser,
      automations: automation.id,
      runs: id,
      files: files[0].id,
    };
  });

  /** Nothing if the route does as its row says, and otherwise what it answered. */
  async function breachOf(route) {
    const rule = /^\/demo\b/.test(route.path) ? PUBLIC : REACH[route.route];
    const id = madeWithBank[route.path.split("/")[2]];
    if (rule === undefined) return "REACH has no row for this route";
    if (rule === LISTS) {
      const [hidden, shown] = [await shopKey.get(route.path), await bankKey.get(route.path)];
      return hidden.text.includes(id) || !shown.text.includes(id) ? [hidden.text, shown.text] : undefined;
    }
    if (rule === HIDES) {
      const unknownId = id.replace(/.{8}$/, "00000000");
      const answer = wording(await send(shopKey, route, id), id);
      const isHidden = answer.startsWith("404") && answer === wording(await send(shopKey, route, unknownId), unknownId);
      return isHidden ? undefined : answer;
    }
    for (const body of typeof rule === "function" ? rule(madeWithBank) : []) {
      const { text } = await shopKey.request(route.method, route.path, body);
      if (!text.includes("not_found")) return [body, text];
    }
  }

  test("reaches, by any route, nothing that another credential made possible", async () => {
    await expectOfEach(routes, breachOf, () => undefined);
    expect(routes.map(({ route }) => route)).toEqual(expect.arrayContaining(Object.keys(REACH)));
    for (const [collection, id] of Object.entries(madeWithBank)) ok(await bankKey.get(`/v1/${collection}/${id}`));
    expect((await bankKey.browser(madeWithBank.browsers).observe()).tree).toContain("Statement");
  });

  test("loses its own session once another key brings a credential to it", async () => {
    const browser = await shopKey.open();
    await browser.observe();
    ok(await account.browser(browser.id).verb("act", { ...BODIES.act, credentialIds: [madeWithBank.credentials] }));
    expect(verdict(await shopKey.get(`${browser.path}/observe`))).toBe("404 not_found");
    expect((await shopKey.get("/v1/browsers")).text).not.toContain(browser.id);
    await account.browser(browser.id).close();
  });
});
