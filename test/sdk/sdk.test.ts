import path from "node:path";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { root } from "../../scripts/lib/paths.mjs";
import { SessionClosedError, Tiller, TillerError, verifyCallback } from "../../sdk/typescript/src/index.ts";
import { EXAMPLE_SITE } from "../support/example-site.ts";
import { startModel } from "../support/model.ts";
import { pythonTool, run } from "../support/programs.ts";
import { until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

let model;
let client;
let origin;
let session;
let browser;
let credential;
let file;

const stack = useStack(async () => {
  model = await startModel();
  model.reply({ title: "Example Domain" });
  return { env: model.env };
});

beforeAll(async () => {
  Object.assign(stack.site.routes, EXAMPLE_SITE, { "/callback": "" });
  ({ origin } = stack.site);
  client = new Tiller({ apiKey: stack.service.key, baseUrl: stack.service.url });
  credential = await client.credentials.create({
    name: "Shop login",
    value: "pw-of-the-shop",
    allowed_origins: [origin],
  });
  file = await client.files.upload('nöte "1".txt', "Grüße", "text/plain");
  session = await client.sessions.create({ ttlSeconds: 600, credentialIds: [credential.id], fileIds: [file.id] });
  ({ browser } = session);
});
afterAll(() => model.stop());

const refOf = async (name) => (await browser.find({ name })).matches[0].ref;

test("signs in with a saved password", async () => {
  await browser.navigate(`${origin}/login`);
  const page = await browser.type(await refOf("Password"), credential.placeholder, { submit: true });
  expect(page.title).toBe("Account");
  expect(stack.site.requests.findLast(({ path }) => path === "/account").body).toBe("email=&password=pw-of-the-shop");
  expect((await browser.text()).text).toContain("You sent {{secret:shop_login}}");
});

test("recovers when a verb has made its frame stale", async () => {
  await browser.navigate(origin);
  const { candidates } = await session.observe();
  expect((await session.act({ steps: candidates })).url).toBe(`${origin}/more`);
  expect((await browser.back()).title).toBe("Example Domain");
  const lastCalls = (await browser.events()).filter(({ type }) => type === "call").slice(-3);
  expect(lastCalls.map(({ call, error }) => error ?? call)).toEqual(["stale_frame", "observe", "action"]);
  expect((await browser.preview({ boxes: true })).targets[0].box.width).toBeGreaterThan(0);
  expect((await browser.snapshot()).frame_id).toBe(browser.frameId);
});

test("a Zod schema's transforms and refinements apply to the data", async () => {
  await browser.navigate(origin);
  const words = z.object({ title: z.string().transform((title) => title.split(" ")) });
  expect((await session.extract({ schema: words })).data).toEqual({ title: ["Example", "Domain"] });
  const picky = z.object({ title: z.string().refine((title) => title.length < 3, "too long") });
  await expect(session.extract({ schema: picky })).rejects.toMatchObject({
    code: "schema_mismatch",
    message: expect.stringContaining("too long"),
    details: { data: { title: "Example Domain" } },
  });
});

test("moves files both ways", async () => {
  expect(await client.files.get(file.id)).toMatchObject({ filename: 'nöte "1".txt', content_type: "text/plain" });
  await browser.navigate(`${origin}/files`);
  await browser.upload(await refOf("Attachment"), [file.id]);
  await browser.wait({ text: "Grüße" });
  await browser.click(await refOf("Report"));
  const { id } = await until(async () =>
    (await browser.observe()).downloads.find(({ state }) => state === "completed"),
  );
  expect(Buffer.from(await browser.download(id)).toString()).toBe("a,b\n1,2\n");
  expect(await client.files.content(id)).toEqual(await browser.download(id));
  await client.files.delete(id);
  expect((await client.files.list()).files.map((each) => each.id)).toEqual([file.id]);
});

test("starts a run once, waits for it and verifies its callback", async () => {
  const script = [
    { action: { type: "navigate", url: origin } },
    { extract: { schema: z.object({ title: z.string() }) } },
  ];
  const start = () =>
    client.runs.create({ script, session_id: session.id, callback_url: `${origin}/callback` }, { idempotencyKey: "k" });
  const { id, callback_secret } = await start();
  expect((await start()).id).toBe(id);
  const ended = await client.runs.wait(id);
  expect(ended.status).toBe("succeeded");
  expect(JSON.stringify(ended.output)).toContain("Example Domain");
  const { body, headers } = await until(() => stack.site.requests.find(({ path }) => path === "/callback"));
  expect(await verifyCallback(Buffer.from(body), new Headers(headers), callback_secret)).toMatchObject({
    id,
    type: "run.succeeded",
  });
  expect((await client.runs.cancel(id)).status).toBe("succeeded");
  expect((await client.runs.list({ status: "succeeded" })).runs).toHaveLength(1);
});

test("calls an automation, answers its question, and records it", async () => {
  const script = [
    { action: { type: "navigate", url: `${origin}/?{{query}}` } },
    { ask: { prompt: "Which?" }, as: "answer" },
  ];
  const { id } = await client.automations.create({ name: "Ask", run: { script, session_id: session.id } });
  const waiting = await client.automations.run(id, { query: "tea" });
  expect(waiting.waiting.prompt).toBe("Which?");
  await client.runs.resume(waiting.id, { value: "Green" });
  expect((await client.runs.wait(waiting.id)).outputs).toEqual({ answer: "Green" });
  expect(await client.runs.trace(waiting.id)).toHaveLength(2);
  expect((await client.runs.script(waiting.id)).run.script.at(-1)).toEqual(script[1]);
  await client.automations.update(id, { name: "Asks" });
  expect((await client.automations.version(id, 1)).name).toBe("Ask");
  await client.automations.delete(id);
});

test("manages what the account keeps", async () => {
  await client.credentials.update(credential.id, { totp_secret: "JBSWY3DPEHPK3PXP" });
  expect(await client.credentials.list()).toMatchObject([{ totp_placeholder: "{{totp:shop_login}}" }]);
  const automation = await client.automations.create({ name: "Look", run: { goal: "Look" } });
  expect((await client.automations.list()).automations).toMatchObject([{ id: automation.id }]);
  expect(await client.profiles.list()).toEqual([]);
  const { key } = await client.keys.create({ name: "Reader", scopes: ["read"] });
  expect(await client.keys.list()).toMatchObject([{ name: "Reader" }]);
  const refusal = await new Tiller({ apiKey: key, baseUrl: stack.service.url }).browsers
    .create({ ttlSeconds: 60 })
    .catch((error) => error);
  expect(refusal).toBeInstanceOf(TillerError);
  expect(refusal).toMatchObject({ code: "forbidden", status: 403, requestId: expect.stringMatching(/^req_/) });
});

test("runs in a Worker and in a web page", async () => {
  const bundle = async (program) => {
    const stdin = { contents: `import { Tiller } from "./sdk/typescript/src/index.ts"; ${program}`, resolveDir: root };
    return (await build({ stdin, bundle: true, write: false, format: "esm" })).outputFiles[0].text;
  };
  const makeKey = (baseUrl) => `new Tiller({ apiKey: "${stack.service.key}", baseUrl: "${baseUrl}" })
    .keys.create({ name: "Elsewhere", scopes: ["read"] })`;

  const contents = await bundle(
    `export default { fetch: async () => Response.json(await ${makeKey(stack.service.url)}) }`,
  );
  const modules = [{ type: "ESModule", path: path.join(root, "worker.js"), contents }];
  const worker = new Miniflare(convertV4MiniflareOptions({ cf: false, modules, compatibilityDate: "2025-01-01" }));
  onTestFinished(() => worker.dispose());
  expect(await (await worker.dispatchFetch("http://localhost/")).json()).toMatchObject({ name: "Elsewhere" });

  // A page can call only its own origin, so the site passes the request on.
  stack.site.routes["/v1/keys"] = async ({ body, headers: { authorization } }, response) => {
    response.end((await stack.service.post("/v1/keys", body, { authorization })).text);
  };
  const script = await bundle(`document.body.append("Made ", (await ${makeKey(origin)}).name)`);
  await browser.navigate(stack.site.page(`<body><script type="module">${script}</script>`));
  expect((await browser.wait({ text: "Made" })).tree).toContain("Made Elsewhere");
});

test("await using closes the browser", async () => {
  expect(await client.sessions.list({ status: "active" })).toMatchObject([{ id: session.id }]);
  {
    await using _handle = client.browsers.attach(session.id);
  }
  expect((await session.info()).status).toBe("closed");
  await expect(browser.observe()).rejects.toBeInstanceOf(SessionClosedError);
  expect((await client.usage()).totals.requests).toBeGreaterThan(0);
});

test("the Python SDK passes its own tests against the service", async () => {
  const { key } = await client.request("POST", "/v1/accounts", { body: { name: "Python" } });
  const env = { TILLER_API_KEY: key, TILLER_BASE_URL: stack.service.url, EXAMPLE_SITE: origin };
  expect(await run(pythonTool("pytest"), ["-q"], { cwd: path.join(root, "sdk/python"), env })).toMatch(/\d+ passed in/);
});

test("reads, learns and extracts with no session", async () => {
  const schema = z.object({ title: z.string() });
  expect((await client.read(origin)).content).toContain("# Example Domain");
  const { id } = await client.extractors.create({
    schema,
    examples: [{ url: origin, data: { title: "Example Domain" } }],
  });
  expect((await client.extract({ url: origin, extractor: id, schema })).data.title).toBe("Example Domain");
  await client.extractors.delete(id);
  expect((await client.extractors.list()).extractors).toEqual([]);
});
