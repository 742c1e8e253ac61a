import http from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { Tiller } from "../../sdk/typescript/src/index.ts";
import { credentialBody, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { registerClient } from "../support/oauth.ts";
import { startService } from "../support/service.ts";
import { useStack } from "../support/stack.ts";

const LISTED_ORIGIN = "vscode-file://vscode-app";
const stack = useStack({ env: { TILLER_MCP_ORIGINS: `https://chat.test, ${LISTED_ORIGIN}/` } });

const LIST = { jsonrpc: "2.0", id: 1, method: "tools/list" };
const statusWith = async ({ access_token }, service = stack.service) =>
  (await service.as(access_token).post("/mcp", LIST)).status;
const grantsOf = async (client) => ok(await client.get("/v1/grants")).grants;

test("the official client connects by URL alone, once a person has signed in and picked scopes in a browser", async () => {
  const account = await newAccount(stack.service);
  const answered = Promise.withResolvers();
  const redirectUrl = stack.site.page((request, response) => {
    answered.resolve(new URL(request.url, stack.site.origin).searchParams);
    response.end("Connected");
  });
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: "<i>Chat</i>", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => "the-state",
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    invalidateCredentials: () => delete kept.tokens,
    redirectToAuthorization: keep("page"),
  };
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${stack.service.url}/mcp?allow_risks=delete`), { authProvider });
  const first = transport();
  await expect(new Client({ name: "test", version: "1" }).connect(first)).rejects.toThrow(UnauthorizedError);

  const person = await stack.service.open({ url: kept.page.href });
  const { tree, targets } = await person.observe();
  expect(tree).toContain("<i>Chat</i>");
  expect(tree).toContain(new URL(redirectUrl).host);
  await person.click(targets.find(({ name }) => name.endsWith("(inference)")).name);
  await person.type("Tiller API key", "bb_wrong");
  expect((await person.click("Allow")).tree).toContain("This key is unknown or revoked");
  expect((await person.type("Tiller API key", ` ${account.key} `, { submit: true })).tree).toContain("Connected");
  await person.close();
  expect((await answered.promise).get("state")).toBe("the-state");
  await first.finishAuth(await answered.promise);

  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport());
  onTestFinished(() => client.close());
  const { content } = await client.callTool({ name: "open", arguments: { url: stack.site.page("<h1>Shop</h1>") } });
  expect(content[0].text).toContain('heading "Shop"');
  ok(await account.delete(`/v1/browsers/${/^session (\S+)/.exec(content[0].text)[1]}`));

  kept.tokens = { ...kept.tokens, access_token: `${kept.tokens.access_token}x` };
  expect((await client.listTools()).tools.length, "after a refresh").toBeGreaterThan(20);

  const { grants } = new Tiller({ apiKey: account.key, baseUrl: stack.service.url });
  const [grant, ...others] = await grants.list();
  expect([grant, others]).toMatchObject([
    { client_name: "<i>Chat</i>", redirect_uri: redirectUrl, key_id: account.keyId, scopes: ["read", "execute"] },
    [],
  ]);
  await grants.delete(grant.id);
  await expect(client.callTool({ name: "open", arguments: {} })).rejects.toThrow(UnauthorizedError);
  expect(await grants.list()).toEqual([]);
});

test("a grant has the ticked scopes and its key's credentials, at the MCP endpoint alone", async () => {
  const account = await newAccount(stack.service);
  const { id } = ok(await account.post("/v1/credentials", credentialBody()));
  const narrow = await account.withKey(["read", "execute"], { credential_ids: [] });
  const client = await registerClient(stack.service);
  const refusal = await client.answer(narrow.key, ["read", "inference"]);
  expect([refusal.status, await refusal.text()]).toEqual([403, expect.stringContaining("lacks &quot;inference")]);
  expect((await client.answer(narrow.key, ["manage", "admin"])).status).toBe(400);

  const open = async ({ access_token }) => {
    const params = { name: "open", arguments: { credential_ids: [id] } };
    return (await stack.service.as(access_token).post("/mcp", { ...LIST, method: "tools/call", params })).text;
  };
  const reader = await client.signIn(narrow.key, ["read"]);
  expect(await open(reader)).toMatch(/forbidden: This key lacks the ..execute/);
  expect(verdict(await stack.service.as(reader.access_token).get("/v1/browsers"))).toBe("401 unauthorized");
  expect(await statusWith({ access_token: reader.refresh_token })).toBe(401);
  expect(await open(await client.signIn(narrow.key, ["execute"]))).toMatch(/forbidden: .*credential/);
  expect(await statusWith(reader), "replaced by the second sign-in").toBe(401);
});

test("a key sees and revokes its own grants, and a grant ends with its key or its account", async () => {
  const account = await newAccount(stack.service);
  const [ada, bob] = [await account.withKey(["read"]), await account.withKey(["read"])];
  const client = await registerClient(stack.service);
  const [adas, bobs] = [await client.signIn(ada.key), await client.signIn(bob.key)];
  const [adasGrant, ...others] = await grantsOf(ada);
  expect([adasGrant.key_id, others, (await grantsOf(account)).length]).toEqual([ada.keyId, [], 2]);
  expect(verdict(await bob.delete(`/v1/grants/${adasGrant.id}`))).toBe("404 not_found");
  expect([await statusWith(adas), await statusWith(bobs)]).toEqual([200, 200]);

  ok(await account.delete(`/v1/keys/${ada.keyId}`));
  expect([await statusWith(adas), await statusWith(bobs)]).toEqual([401, 200]);
  expect(await grantsOf(account)).toMatchObject([{ key_id: bob.keyId }]);
  expect(await client.refresh(adas)).toMatchObject({ error: "invalid_grant" });

  ok(await stack.service.request("PATCH", `/v1/accounts/${account.id}`, { suspended: true }));
  expect(await statusWith(bobs)).toBe(403);
  expect(await client.refresh(bobs)).toMatchObject({ error: "temporarily_unavailable" });
  ok(await stack.service.delete(`/v1/accounts/${account.id}`));
  expect(await statusWith(bobs)).toBe(401);
  expect(await client.refresh(bobs)).toMatchObject({ error: "invalid_grant" });
});

test("a client that refreshes without pause does not outlive its revocation", async () => {
  const account = await newAccount(stack.service);
  const client = await registerClient(stack.service);
  for (let round = 0; round < 5; round++) {
    const tokens = await client.signIn(account.key);
    const [{ id }] = await grantsOf(account);
    const refreshes = Array.from({ length: 8 }, () => client.refresh(tokens));
    ok(await account.delete(`/v1/grants/${id}`));
    for (const late of await Promise.all(refreshes)) expect(await statusWith(late)).toBe(401);
    expect(await grantsOf(account)).toEqual([]);
  }
});

test("a grant of the operator's key survives a restart, and ends when that key is replaced", async () => {
  const first = await startService();
  const env = { TILLER_STATE_DIR: first.stateDir, PORT: new URL(first.url).port };
  const tokens = await (await registerClient(first)).signIn(first.key);
  await first.kill();
  const second = await startService({ env });
  const afterRestart = await statusWith(tokens, second).finally(() => second.kill());
  const third = await startService({ env: { ...env, TILLER_API_KEY: "bb_another" } });
  onTestFinished(() => third.stop().then(() => first.stop()));
  expect([afterRestart, await statusWith(tokens, third), await grantsOf(third)]).toEqual([200, 401, []]);
});

test("a code needs its verifier and works once, and a client can give up its grant", async () => {
  const account = await newAccount(stack.service);
  const client = await registerClient(stack.service);
  const code = await client.code(account.key, ["read"]);
  expect(await client.exchange(code, "b".repeat(50))).toMatchObject({ error: "invalid_grant" });
  expect(await statusWith(await client.exchange(code))).toBe(200);
  expect(await client.exchange(code)).toMatchObject({ error: "invalid_grant" });

  const tokens = await client.signIn(account.key);
  await client.revoke(tokens.refresh_token);
  expect([await statusWith(tokens), await grantsOf(account)]).toEqual([401, []]);
  const denied = new URL((await client.answer("", [], "deny")).headers.get("location"));
  expect([denied.searchParams.get("error"), denied.searchParams.has("code")]).toEqual(["access_denied", false]);
});

test.each([
  { client_id: "unknown" },
  { redirect_uri: "http://127.0.0.1/elsewhere" },
  { code_challenge: "", code_challenge_method: "" },
  { resource: "http://127.0.0.1/another" },
])("a request with %j gets a page that says so, and no form or redirect", async (changes) => {
  const path = (await registerClient(stack.service)).pagePath(changes);
  const response = await fetch(stack.service.url + path, { redirect: "manual" });
  const text = await response.text();
  expect([response.status, text.includes("cannot sign in"), text.includes("<form")]).toEqual([400, true, false]);
});

test("a registration is bounded in size, and a flood of them does not push out a client in use", async () => {
  await expect(registerClient(stack.service, { client_name: "x".repeat(9000) })).rejects.toThrow(/400.*8192/);
  const [used, unused] = [await registerClient(stack.service), await registerClient(stack.service)];
  const tokens = await used.signIn(stack.service.key);
  for (let batch = 0; batch < 20; batch++)
    await Promise.all(Array.from({ length: 50 }, () => registerClient(stack.service)));
  expect((await unused.answer(stack.service.key, ["read"])).status).toBe(400);
  expect(await statusWith(await used.refresh(tokens))).toBe(200);
});

/** `fetch` sets the Host header itself. */
function askUnderName(host, headers) {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { host, ...headers } };
    http
      .request(`${stack.service.url}/mcp`, options, (response) => resolve(response.resume()))
      .on("error", reject)
      .end(JSON.stringify(LIST));
  });
}

test("a page of another origin is refused, also under a name that it has pointed at this machine", async () => {
  const from = async (origin) => (await stack.service.post("/mcp", LIST, { origin })).status;
  const origins = [stack.service.url, LISTED_ORIGIN, "https://chat.test", stack.site.origin, "null"];
  expect(await Promise.all(origins.map(from))).toEqual([200, 200, 200, 403, 403]);
  const authorization = `Bearer ${stack.service.key}`;
  for (const origin of ["http://rebound.test", "https://rebound.test"])
    expect((await askUnderName("rebound.test", { origin, authorization })).statusCode).toBe(403);
});

test("behind a tunnel the challenge names the https address, and another hostname's token is refused", async () => {
  const { access_token } = await (await registerClient(stack.service)).signIn(stack.service.key);
  expect(await statusWith({ access_token })).toBe(200);
  const { statusCode, headers } = await askUnderName("tunnel.test", { authorization: `Bearer ${access_token}` });
  expect([statusCode, headers["www-authenticate"]]).toEqual([
    401,
    'Bearer resource_metadata="https://tunnel.test/.well-known/oauth-protected-resource/mcp", scope="read execute inference", error="invalid_token"',
  ]);
});
