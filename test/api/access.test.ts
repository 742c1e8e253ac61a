// Every route that the router knows is checked, so a new one is closed by default: it fails here until it is guarded.
import { beforeAll, expect, test } from "vitest";
import { credentialBody, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const GRANTABLE = ["read", "execute", "inference", "vault", "manage"];

/** What a route needs; the first match counts. It is written apart from the routes' own declarations on purpose. */
const NEEDS = [
  [/^GET \/(healthz|openapi\.json|docs)?$/, "nothing"],
  [/^POST \/v1\/triggers\//, "a signature"],
  [/ \/mcp$/, "any key"],
  [/ \/v1\/(accounts|vault)\b/, "admin"],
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
  const body = method === "GET" ? undefined : (BODIES[path.split("/").at(-1)] ?? {});
  return client.request(method, path.replace(":id", id).replace(/:\w+/g, "unknown"), body);
}

/** Expects the same of each route, and names those that differ. */
async function expectOfEach(someRoutes, ask, expected) {
  const actual = {};
  for (const route of someRoutes) actual[route.route] = await ask(route);
  expect(someRoutes.length).toBeGreaterThan(15);
  expect(actual).toEqual(Object.fromEntries(someRoutes.map((route) => [route.route, expected(route)])));
}

const keyed = () => routes.filter(({ needs }) => !["nothing", "a signature"].includes(needs));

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

/** One of each kind of thing that an account can own, by the name of its collection. */
async function makeOneOfEach() {
  const make = async (collection, body) => ok(await owner.post(`/v1/${collection}`, body)).id;
  const form = new FormData();
  form.set("file", new Blob(["Private"]), "private.txt");
  const args = ["private-profile", { cookies: [], localStorage: {} }];
  await stack.service.fault("call", { account: owner.id, method: "saveProfile", args });
  const browser = await make("browsers", {});
  const run = { script: [{ action: { type: "wait", ms: 1 } }] };
  return {
    browsers: browser,
    sessions: browser,
    credentials: await make("credentials", credentialBody()),
    keys: (await owner.withKey(["read"])).keyId,
    profiles: "private-profile",
    files: await make("files", form),
    runs: await make("runs", { ...run, session_id: browser }),
    automations: await make("automations", { name: "Private", run }),
  };
}

test("another account's id is answered exactly as an unknown one, is in no list, and comes to no harm", async () => {
  const owned = await makeOneOfEach();
  const withId = keyed().filter(({ path, needs }) => path.includes(":") && needs !== "admin");
  const describe = (answer, id) => `${verdict(answer)} ${answer.body.error?.message.replaceAll(id, "ID")}`;
  const ask = async (route) => {
    const id = owned[route.path.split("/")[2]];
    if (!id) return "makeOneOfEach makes nothing for this route";
    const unknownId = id.replace(/.{8}$/, "00000000");
    const [foreign, unknown] = [await send(stranger, route, id), await send(stranger, route, unknownId)];
    expect(describe(foreign, id), route.route).toBe(describe(unknown, unknownId));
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
