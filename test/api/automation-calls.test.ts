import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { beforeAll, expect, test } from "vitest";
import { verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { deliver, runWhen } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const sent = [];
let greeter;

const greeting = (word) => ({
  session_id: stack.browser.id,
  url: `${stack.site.origin}/greet?text=${word}+{{person.name}}{{mark}}`,
  variables: { mark: "!" },
  script: [{ read: { role: "heading" }, as: "said" }],
});
const call = (variables, query = "?wait=60", headers = {}) =>
  stack.service.post(`/v1/automations/${greeter.id}/runs${query}`, { variables }, headers);

beforeAll(async () => {
  stack.site.routes["/greet"] = ({ query }) => `<h1>${sent[sent.push(query.get("text")) - 1]}</h1>`;
  await stack.show("<p>Shared</p>");
  greeter = ok(await stack.service.post("/v1/automations", { name: "Greet someone", run: greeting("Hello") }));
});

test("a missing or misspelt input is refused before anything starts", async () => {
  expect(greeter.inputs).toEqual([
    { name: "person.name", type: "text", required: true },
    { name: "mark", type: "text", required: false },
  ]);
  for (const [variables, message] of [
    [{}, /person\.name/],
    [{ person: { name: "Ada" }, marc: "?" }, /no input "marc".*"mark"/],
    [{ person: { nmae: "Ada" } }, /no input "person\.nmae"/],
  ])
    expect((await call(variables)).body.error).toMatchObject({
      code: "invalid_request",
      message: expect.stringMatching(message),
    });
  expect(verdict(await call({ person: { name: "Ada" } }, "?wait=121"))).toBe("400 invalid_request");
  expect(sent).toEqual([]);
});

test("one request gives the result, and its repeat waits for the same run", async () => {
  const [variables, once] = [{ person: { name: "Ada" } }, { "idempotency-key": "greet-ada" }];
  const started = await call(variables, "", once);
  const ended = await call(variables, "?wait=60", once);
  expect([started.status, ended.status]).toEqual([202, 200]);
  expect(ended.body).toMatchObject({ id: started.body.id, outputs: { said: "Hello Ada!" }, automation_version: 1 });
  expect(sent).toEqual(["Hello Ada!"]);
});

test("a wait that runs out gives the usual answer, and a cancelled run ends a wait", async () => {
  const body = { session_id: stack.browser.id, script: [{ expect: { text: "Never" }, timeout_ms: 60_000 }] };
  const started = await stack.service.post("/v1/runs?wait=0.1", body);
  expect([started.status, started.body]).toEqual([202, { id: expect.any(String), status: "running" }]);
  const waiting = stack.service.get(`/v1/runs/${started.body.id}?wait=120`);
  ok(await stack.service.post(`/v1/runs/${started.body.id}/cancel`));
  expect(ok(await waiting).status).toBe("cancelled");
});

test("a change keeps the URL and the secret, and earlier versions can be read", async () => {
  const path = `/v1/automations/${greeter.id}`;
  const patch = (body) => stack.service.request("PATCH", path, body);
  expect(verdict(await patch({ run: { script: [{ action: { type: "fly" } }] } }))).toBe("400 invalid_request");
  expect(ok(await patch({ run: greeting("Hej") }))).toMatchObject({ version: 2, trigger_url: greeter.trigger_url });
  expect(verdict(await patch({ name: "Late", version: 1 }))).toBe("409 conflict");
  const { run_id } = ok(await deliver(stack.service, greeter, JSON.stringify({ person: { name: "Bo" }, other: 1 })));
  expect(await runWhen(stack.service, run_id)).toMatchObject({ output: "Hej Bo!", automation_version: 2 });
  expect(ok(await stack.service.get(`${path}/versions`)).versions.map(({ version }) => version)).toEqual([2, 1]);
  expect(ok(await stack.service.get(`${path}/versions/1`)).run).toEqual(greeter.run);
  expect(verdict(await stack.service.get(`${path}/versions/3`))).toBe("404 not_found");
});

test("it is an MCP tool with its inputs", async () => {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${stack.service.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${stack.service.url}/mcp`), { requestInit }));
  const name = "run_greet_someone";
  const { inputSchema } = (await client.listTools()).tools.find((tool) => tool.name === name);
  expect([Object.keys(inputSchema.properties), inputSchema.required]).toEqual([
    ["person.name", "mark"],
    ["person.name"],
  ]);
  const { content } = await client.callTool({ name, arguments: { "person.name": "Chidi", mark: "?" } });
  expect(content[0].text).toMatch(/succeeded[\s\S]*<untrusted[\s\S]*Chidi\?/);
  expect((await client.callTool({ name, arguments: { person: "Chidi" } })).isError).toBe(true);
  await client.close();
});
