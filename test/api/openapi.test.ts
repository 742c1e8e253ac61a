import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Validator } from "@cfworker/json-schema";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { exampleCall } from "../../src/api/openapi/example-call.ts";
import { routes } from "../../src/api/routes/all.ts";
import { credentialBody } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { newGrant } from "../support/oauth.ts";
import { run } from "../support/programs.ts";
import { useStack } from "../support/stack.ts";
import { plan } from "../support/verbs.ts";

let model;
let spec;
const stack = useStack(async () => {
  model = await startModel();
  return { env: model.env };
});
beforeAll(async () => {
  spec = ok(await stack.service.as(undefined).get("/openapi.json"));
});
afterAll(() => model.stop());

const operations = () =>
  Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route: `${method.toUpperCase()} ${path}`, ...operation })),
  );

/** The document lets an answer have further fields. Here it may not, so that an undocumented one is noticed. */
function faultsIn(value, schema) {
  const close = (_, node) =>
    node?.type === "object" && node.properties ? { additionalProperties: false, ...node } : node;
  const $defs = JSON.stringify({ ...spec.components.schemas, Subject: schema }).replaceAll(
    "components/schemas",
    "$defs",
  );
  const { errors } = new Validator({ $ref: "#/$defs/Subject", $defs: JSON.parse($defs, close) }, "2020-12").validate(
    value,
  );
  return errors.map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
}

const bodySchema = (route) =>
  operations().find((operation) => operation.route === route).requestBody?.content["application/json"]?.schema;

test("the document is whole: references resolve, ids are unique, and each operation names its scope", () => {
  expect(spec.openapi).toMatch(/^3\.1\./);
  const references = new Set(JSON.stringify(spec).match(/(?<="\$ref":")[^"]+/g));
  expect([...references].sort()).toEqual(
    Object.keys(spec.components.schemas)
      .map((name) => `#/components/schemas/${name}`)
      .sort(),
  );
  expect(new Set(operations().map(({ operationId }) => operationId)).size).toBe(operations().length);
  expect(Object.fromEntries(operations().map(({ route, security }) => [route, security]))).toMatchObject({
    "GET /healthz": [],
    "GET /v1/browsers/{id}/observe": [{ key: ["read"] }],
    "POST /v1/browsers/{id}/action": [{ key: ["execute"] }],
    "POST /v1/credentials": [{ key: ["vault"] }],
    "POST /v1/accounts": [{ key: ["admin"] }],
  });
  expect(spec.paths["/v1/browsers/{id}/observe"].get.parameters).toContainEqual(
    expect.objectContaining({ name: "boxes", in: "query", required: false, schema: { type: "boolean" } }),
  );
});

test.each([
  ["POST /v1/browsers", { ttl_seconds: 5 }],
  ["POST /v1/sessions", { ttl_seconds: 60 }],
  ["POST /v1/browsers/{id}/action", { type: "click", ref: "e1" }],
  ["POST /v1/browsers/{id}/action", { type: "dialog_policy", frame_id: "f" }],
  ["POST /v1/browsers/{id}/action", { type: "click", ref: "e1", frame_id: "f", selector: "a" }],
  ["POST /v1/sessions/{id}/act", { steps: [{ value: "1" }] }],
  ["POST /v1/runs", { script: [{ repeat: { max: 2, steps: [{ jump: {} }] } }] }],
])("%s: the document refuses %j, as the service does", async (route, body) => {
  expect(faultsIn(body, bodySchema(route))).not.toEqual([]);
  expect((await stack.service.post(route.slice(5), body)).status).toBe(400);
});

test("every operation's real request and answer fit the document", async () => {
  const untried = new Set(operations().map(({ route }) => route));
  async function call(route, { ids = [], query = "", body, headers, fails } = {}) {
    const [method, template] = route.split(" ");
    const remaining = [ids].flat();
    const answer = await stack.service.request(
      method,
      template.replace(/{\w+}/g, () => remaining.shift()) + query,
      body,
      headers,
    );
    const { responses } = spec.paths[template][method.toLowerCase()];
    expect(answer.status in responses, `${route}: ${answer.status} ${answer.text}`).toBe(!fails);
    const { schema } = Object.values((responses[answer.status] ?? responses.default).content)[0];
    expect(faultsIn(answer.body, schema), route).toEqual([]);
    if (body && bodySchema(route)) expect(faultsIn(body, bodySchema(route)), route).toEqual([]);
    if (!fails) untried.delete(route);
    return answer.body;
  }

  const file = stack.site.page((_, response) => {
    response.writeHead(200, { "content-disposition": 'attachment; filename="list.txt"' }).end("Tea");
  });
  const url = stack.site.page(
    `<h1>Shop</h1><input aria-label=Item required><a href="${file}">List</a><script>alert("Hi")</script>`,
  );
  const credential = await call("POST /v1/credentials", { body: credentialBody({ totp_secret: "JBSWY3DPEHPK3PXP" }) });
  const { id } = await call("POST /v1/browsers", { body: { url, profile: "shop", credential_ids: [credential.id] } });
  const { frame_id, targets } = await call("GET /v1/browsers/{id}/observe", {
    ids: id,
    query: "?boxes=true&attributes=1",
  });
  const act = (body, fails) => call("POST /v1/browsers/{id}/action", { ids: id, body: { frame_id, ...body }, fails });
  await act({ type: "find", role: "link" });
  await act({ type: "text", format: "markdown" });
  await act({ type: "click", ref: targets[1].ref, diff: true });
  await act({ type: "reload" }, true);
  const downloads = async () => (await call("GET /v1/browsers/{id}/observe", { ids: id })).downloads;
  await expect.poll(downloads, { timeout: 20_000 }).toMatchObject([{ state: "completed" }]);
  await call("GET /v1/browsers/{id}/downloads/{download}", { ids: [id, (await downloads())[0].id] });
  for (const part of ["", "/preview", "/snapshot", "/events"]) await call(`GET /v1/browsers/{id}${part}`, { ids: id });

  const { candidates } = await call("POST /v1/sessions/{id}/observe", { ids: id, body: { includeTree: true } });
  await call("POST /v1/sessions/{id}/act", { ids: id, body: { steps: [{ ...candidates[0], value: "Tea" }] } });
  model.reply(plan([["type", "Item", "Rye"]]));
  const { provenance } = await call("POST /v1/sessions/{id}/act", {
    ids: id,
    body: { instruction: "Type Rye into Item" },
  });
  model.reply({ name: "Not on the page" });
  const schema = { type: "object", properties: { name: { type: "string" } } };
  await call("POST /v1/sessions/{id}/extract", { ids: id, body: { schema } });

  const script = [
    { repeat: { max: 1, steps: [{ action: { type: "click" }, target: { name: "List" } }] } },
    { action: { type: "back" } },
  ];
  const run = await call("POST /v1/runs", { body: { session_id: id, script } });
  const finishedAt = async () => (await call("GET /v1/runs/{id}", { ids: run.id })).finished_at;
  await expect.poll(finishedAt, { timeout: 30_000 }).toBeTruthy();
  const reads = [{ action: { type: "navigate", url } }, { read: { role: "heading" }, as: "title" }];
  const read = await call("POST /v1/runs", { query: "?wait=30", body: { session_id: id, script: reads } });
  const automation = await call("POST /v1/automations", {
    body: { name: "List", auth: "token", run: { session_id: id, script } },
  });
  const delivery = { body: { order: 1 }, headers: { authorization: `Bearer ${automation.secret}` } };
  const { run_id } = await call("POST /v1/triggers/{id}", {
    ids: automation.trigger_url.split("/").at(-1),
    ...delivery,
  });
  await call("POST /v1/runs/{id}/cancel", { ids: run_id });
  await call("POST /v1/runs/{id}/script", { ids: read.id, body: {} });
  for (const kind of ["browsers", "sessions"]) await call(`POST /v1/${kind}/{id}/script`, { ids: id, body: {} });
  await call("GET /v1/automations/{id}/versions/{version}", { ids: [automation.id, 1] });

  const asks = { name: "Asks", run: { session_id: id, script: [{ ask: { prompt: "Code?" }, as: "code" }] } };
  const asking = await call("POST /v1/automations", { body: asks });
  const start = () => call("POST /v1/automations/{id}/runs", { ids: asking.id, query: "?wait=30", body: {} });
  const finish = ({ id }) => call("GET /v1/runs/{id}", { ids: id, query: "?wait=30" });
  await finish(await call("POST /v1/runs/{id}/resume", { ids: (await start()).id, body: { value: "1" } }));
  const link = (await start()).waiting.resume_url.split("/").at(-1);
  await call("GET /v1/resume/{id}", { ids: link });
  // Only a challenge has a screen.
  await call("POST /v1/resume/{id}/screen", { ids: link, body: {}, fails: true });
  untried.delete("POST /v1/resume/{id}/screen");
  await finish(await call("POST /v1/resume/{id}", { ids: link, body: { value: "2" } }));

  const examples = [{ url: stack.site.page("<h1>Tea</h1>"), data: { name: "Tea" } }];
  const extractor = await call("POST /v1/extractors", { body: { schema, examples } });
  await call("POST /v1/extractors/{id}/examples", { ids: extractor.id, body: { examples } });
  await call("POST /v1/extract", { body: { url: examples[0].url, extractor: extractor.id } });
  await call("POST /v1/read", { body: { url: examples[0].url } });
  await call("PATCH /v1/browsers/{id}", { ids: id, body: { ttl_seconds: 600 } });
  await call("DELETE /v1/browsers/{id}", { ids: id });

  const { session } = await call("POST /v1/sessions", { body: { ttlSeconds: 60 } });
  await call("PATCH /v1/sessions/{id}", { ids: session.id, body: { ttlSeconds: 600 } });
  await call("POST /v1/diagnostics/restart", { body: { session_id: session.id } });
  const form = new FormData();
  form.set("file", new Blob(["Tea"]), "tea.txt");
  const account = await call("POST /v1/accounts", { body: { name: "Customer", limits: { max_sessions: 1 } } });
  const keyBody = { name: "Reader", scopes: ["read"] };
  await call("POST /v1/accounts/{id}/keys", { ids: account.id, body: keyBody });
  await call("POST /v1/vault/rotate");
  const made = {
    sessions: session.id,
    files: (await call("POST /v1/files", { body: form })).id,
    runs: run.id,
    automations: automation.id,
    credentials: credential.id,
    profiles: "shop",
    keys: (await call("POST /v1/keys", { body: keyBody })).id,
    grants: await newGrant(stack.service, stack.service.key),
    accounts: account.id,
    plans: provenance.planId,
    extractors: extractor.id,
  };
  for (const method of ["PATCH", "PUT", "GET", "DELETE"]) {
    for (const route of [...untried].filter((candidate) => candidate.startsWith(method))) {
      await call(route, {
        ids: made[route.split("/")[2]],
        body: method.startsWith("P") ? { name: "Renamed" } : undefined,
      });
    }
  }
  expect([...untried]).toEqual([]);
});

test("every route has an example, and what its command sends fits the route", async () => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-examples-"));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  fs.writeFileSync(path.join(cwd, "invoice.pdf"), "%PDF");

  for (const { route, security, "x-codeSamples": samples } of operations()) {
    expect(samples, `${route} needs an example in its declaration`).toHaveLength(1);
    const [{ source }] = samples;
    const ids = Object.fromEntries(source.match(/(?<=\$)[A-Z_]+/g).map((name) => [name, "x"]));
    await run("sh", [], { input: source, cwd, env: { ...ids, TILLER: stack.site.origin, no_proxy: "*" } });
    const { method, path: sentTo, headers, body } = stack.site.requests.at(-1);
    expect(`${method} ${sentTo}`).toBe(route.replace(/{\w+}/g, "x"));
    if (security.length > 0) expect(headers.authorization, route).toBe("Bearer x");
    const declared = routes.find((each) => `${each.method} ${each.path.replace(/:(\w+)/g, "{$1}")}` === route);
    if (declared.body) expect(declared.body.safeParse(JSON.parse(body)).error, route).toBeUndefined();
    if (bodySchema(route)) expect(faultsIn(JSON.parse(body), bodySchema(route)), route).toEqual([]);
  }
  expect(exampleCall({ ...routes.find(({ body }) => body), example: undefined })).toBeUndefined();
});

test("the reference page lists every operation, opens one to its fields, and may load nothing", async () => {
  const { headers } = await stack.service.as(undefined).get("/docs");
  expect(headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; style-src 'sha256-[^ ]+'; img-src data:;/,
  );
  const browser = await stack.service.open({ url: `${stack.service.url}/docs` });
  const { tree, targets, errors } = await browser.observe();
  expect(errors).toEqual([]);
  expect(tree).toContain('heading "Tiller API"');
  for (const { route, summary } of operations())
    expect(targets.map(({ name }) => name)).toContain(`${route} ${summary}`);
  const opened = await browser.click("POST /v1/browsers Open a browser");
  expect(opened.tree).toMatch(/ttl_seconds\?.*integer.*10 to 21600\. Default 300/);
  expect(opened.tree).toContain("viewport.width");
  expect(opened.tree).toMatch(/curl .*\/v1\/browsers.*\/demo\/order/);
});
