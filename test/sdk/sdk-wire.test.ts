// Each case runs in both SDKs against a scripted server. They must send the same bytes and end the same way.
import path from "node:path";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { root } from "../../scripts/lib/paths.mjs";
import { fence, Tiller, verifyCallback } from "../../sdk/typescript/src/index.ts";
import { pythonTool, run } from "../support/programs.ts";
import { signed } from "../support/runs.ts";
import { startSite } from "../support/site.ts";

const DROP = Symbol("drop the connection");
const HANG = Symbol("never answer");
const frame = (frame_id, more) => ({ body: { frame_id, dialogs: [], errors: [], ...more } });
const failure = (status, code, headers) => ({
  status,
  headers,
  body: { error: { code, message: "Scripted.", request_id: "req_1", details: { reason: "expired" } } },
});
const STALE = failure(409, "stale_frame");
const OPENED = { body: { id: "b", session: { id: "b" } } };
const ALERT = { type: "alert", message: "Hi", handled: "dismiss" };

const OBSERVE = "GET /v1/browsers/b/observe";
const action = (body) => `POST /v1/browsers/b/action ${body}`;
const click = (frameId) => action(`{"frame_id":"${frameId}","ref":"e1","type":"click"}`);
const CREATE = "POST /v1/browsers {}";

const AWKWARD_SCHEMA = `{"type":"object","properties":{"zip_code":{"description":"é 😀 \\u2028 \\ud800 \\u007f \\u0001 \\"/"},
  "2024":{"minimum":1.0,"multipleOf":0.00001},"10":{"maximum":1e21,"minimum":-1e-7},"01":{"const":null}}}`;
const SAMPLED = fc.sample(
  fc.oneof(
    fc.jsonValue(),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.dictionary(fc.oneof(fc.nat().map(String), fc.string({ unit: "binary" })), fc.string({ unit: "binary" })),
  ),
  { seed: 8, numRuns: 600 },
);

/** `python` is a program with the names `client`, `browser`, `session` and `given`, which may set `result`. */
const CASES = {
  "a session is closed when its block fails": {
    async ts({ client }) {
      await using session = await client.sessions.create({ ttlSeconds: 60, credentialIds: ["c"] });
      await session.observe({ instruction: "Find it", includeTree: true });
      await session.act({ variables: { first_name: "Ada" }, instruction: "Do it", timeoutMs: 5000 });
    },
    python: `with client.sessions.create(ttl_seconds=60, credential_ids=["c"], url=None) as session:
      session.observe("Find it", includeTree=True)
      session.act(instruction="Do it", timeout_ms=5000, variables={"first_name": "Ada"})`,
    answers: [OPENED, {}, failure(410, "session_closed"), OPENED],
    requests: [
      'POST /v1/sessions {"credentialIds":["c"],"ttlSeconds":60}',
      'POST /v1/sessions/b/observe {"includeTree":true,"instruction":"Find it"}',
      'POST /v1/sessions/b/act {"instruction":"Do it","timeoutMs":5000,"variables":{"first_name":"Ada"}}',
      "DELETE /v1/sessions/b",
    ],
    outcome: {
      name: "SessionClosedError",
      code: "session_closed",
      status: 410,
      requestId: "req_1",
      details: { reason: "expired" },
    },
  },
  "an awkward JSON Schema": {
    given: AWKWARD_SCHEMA,
    ts: async ({ session, given }) => (await session.extract({ schema: JSON.parse(given), includeLinks: true })).data,
    python: 'result = session.extract(schema=json.loads(given), include_links=True)["data"]',
    answers: [{ body: { data: { a: 1 } } }],
    requests: [
      `POST /v1/sessions/b/extract {"includeLinks":true,"schema":${JSON.stringify(JSON.parse(AWKWARD_SCHEMA))}}`,
    ],
    outcome: { result: { a: 1 } },
  },
  "600 seeded JSON values": {
    given: JSON.stringify(SAMPLED),
    ts: async ({ client, given }) => void (await client.request("post", "/x", { body: { values: JSON.parse(given) } })),
    python: 'client.request("post", "/x", body={"values": json.loads(given, parse_int=float)})',
    answers: [{}],
    requests: [`POST /x {"values":${JSON.stringify(SAMPLED)}}`],
  },
  "it observes when it has no frame, keeps it after a reading and takes the one that comes back": {
    async ts({ browser }) {
      await browser.find({ role: "button", name: "Go" });
      await browser.text({ format: "markdown", max_chars: 9 });
      await browser.type("e4", "hi", { submit: true });
      await browser.scroll(-200);
      await browser.observe({ boxes: true, diff: false });
      await browser.switchTab("t2");
      await browser.closeTab();
      await browser.act("future_action", { speed: 1 });
      await browser.press("Enter");
    },
    python: [
      'browser.find(role="button", name="Go")',
      'browser.text(format="markdown", max_chars=9)',
      'browser.type("e4", "hi", submit=True)',
      "browser.scroll(-200.0)",
      "browser.observe(diff=False, boxes=True)",
      'browser.switch_tab("t2")',
      "browser.close_tab()",
      'browser.act("future_action", {"speed": 1})',
      'browser.press("Enter")',
    ].join("\n"),
    answers: [
      frame("1"),
      {},
      {},
      frame("2"),
      frame("3"),
      frame("4"),
      frame("5"),
      frame("6"),
      {},
      frame("7"),
      frame("8"),
    ],
    requests: [
      OBSERVE,
      action('{"frame_id":"1","name":"Go","role":"button","type":"find"}'),
      action('{"format":"markdown","frame_id":"1","max_chars":9,"type":"text"}'),
      action('{"frame_id":"1","ref":"e4","submit":true,"text":"hi","type":"type"}'),
      action('{"delta_y":-200,"frame_id":"2","type":"scroll"}'),
      `${OBSERVE}?boxes=true&diff=false`,
      action('{"frame_id":"4","tab":"t2","type":"switch_tab"}'),
      action('{"frame_id":"5","type":"close_tab"}'),
      action('{"frame_id":"6","speed":1,"type":"future_action"}'),
      OBSERVE,
      action('{"frame_id":"7","key":"Enter","type":"press"}'),
    ],
  },
  "a stale frame is retried, with no dialog lost and no diff against what the caller never saw": {
    async ts({ browser }) {
      await browser.observe();
      return (await browser.click("e1", { diff: true })).dialogs;
    },
    python: 'browser.observe(); result = browser.click("e1", diff=True)["dialogs"]',
    answers: [frame("1"), STALE, frame("2", { dialogs: [ALERT] }), frame("3")],
    requests: [OBSERVE, action('{"diff":true,"frame_id":"1","ref":"e1","type":"click"}'), OBSERVE, click("2")],
    keys: 2,
    outcome: { result: [ALERT] },
  },
  "a stale frame is retried only once": {
    ts: ({ browser }) => browser.click("e1"),
    python: 'browser.click("e1")',
    answers: [frame("1"), STALE, frame("2"), STALE],
    requests: [OBSERVE, click("1"), OBSERVE, click("2")],
    outcome: { name: "StaleFrameError" },
  },
  "a failed action keeps the frame": {
    ts: ({ browser }) => browser.click("e1").catch(() => browser.click("e1")),
    python: 'try: browser.click("e1")\nexcept ElementError: browser.click("e1")',
    answers: [frame("1"), failure(422, "not_actionable"), failure(422, "element_not_found")],
    requests: [OBSERVE, click("1"), click("1")],
    outcome: { name: "ElementError", code: "element_not_found" },
  },
  "a click whose answer was lost is sent again under the same key": {
    ts: ({ browser }) => browser.click("e1"),
    python: 'browser.click("e1")',
    answers: [frame("1"), DROP, { status: 502, body: "<h1>Bad gateway</h1>" }, failure(409, "outcome_unknown")],
    requests: [OBSERVE, click("1"), click("1"), click("1")],
    keys: 1,
    outcome: { name: "TillerError", code: "outcome_unknown" },
  },
  "a click that may have had its effect is not sent again": {
    ts: ({ browser }) => browser.click("e1"),
    python: 'browser.click("e1")',
    answers: [
      frame("1"),
      { status: 503, body: { error: { code: "unavailable", message: "Dropped", details: { effect: "unknown" } } } },
    ],
    requests: [OBSERVE, click("1")],
    outcome: { name: "TillerError", code: "unavailable" },
  },
  "Retry-After is waited out": {
    ts: async ({ client }) => (await client.browsers.create()).id,
    python: "result = client.browsers.create().id",
    answers: [failure(429, "capacity", { "retry-after": "1" }), OPENED],
    requests: [CREATE, CREATE],
    keys: 1,
    leastPauseMs: 950,
    outcome: { result: "b" },
  },
  "retries end after two": {
    ts: ({ client }) => client.browsers.create(),
    python: "client.browsers.create()",
    answers: Array(3).fill(failure(429, "rate_limited", { "retry-after": "Thu, 01 Jan 2026 00:00:00 GMT" })),
    requests: [CREATE, CREATE, CREATE],
    outcome: { name: "RateLimitError", retryAfter: 0 },
  },
  "a Retry-After past the timeout is left to the caller": {
    ts: ({ client }) => client.browsers.create(),
    python: "client.browsers.create()",
    answers: [failure(429, "capacity", { "retry-after": "3600" })],
    requests: [CREATE],
    outcome: { name: "RateLimitError", retryAfter: 3600 },
  },
  ...Object.fromEntries(
    Object.entries({
      timeout: failure(504, "timeout"),
      inference_unavailable: failure(503, "inference_unavailable"),
      conflict: failure(409, "conflict"),
      "unexpected_response (a redirect)": { status: 301, headers: { location: "/elsewhere" }, body: "" },
      "unexpected_response (a web page)": { body: "<h1>Welcome</h1>" },
    }).map(([name, answer]) => [
      `${name} is not retried`,
      {
        ts: ({ client }) => client.browsers.create(),
        python: "client.browsers.create()",
        answers: [answer],
        requests: [CREATE],
        outcome: { name: "TillerError", code: name.split(" ")[0] },
      },
    ]),
  ),
  "a server that never answers": {
    timeoutMs: 2000,
    ts: ({ client }) => client.browsers.create(),
    python: "client.browsers.create()",
    answers: [HANG],
    requests: [CREATE],
    outcome: { name: "TransportError", code: "client_timeout" },
  },
  "a run is polled until it ends": {
    async ts({ client }) {
      const { id } = await client.runs.create({ goal: "Look" }, { idempotencyKey: "mine" });
      return (await client.runs.wait(id)).status;
    },
    python: 'result = client.runs.wait(client.runs.create(goal="Look", idempotency_key="mine")["id"])["status"]',
    answers: [OPENED, ...["queued", "running", "failed"].map((status) => ({ body: { status } }))],
    requests: ['POST /v1/runs {"goal":"Look"}', ...Array(3).fill("GET /v1/runs/b?wait=45")],
    key: "mine",
    outcome: { result: "failed" },
  },
  "waiting for a run can be bounded": {
    ts: ({ client }) => client.runs.wait("b", { timeoutMs: 0 }),
    python: 'client.runs.wait("b", timeout_ms=0)',
    answers: [{ body: { status: "running" } }],
    requests: ["GET /v1/runs/b?wait=0"],
    outcome: { code: "client_timeout" },
  },
  "plans are listed and dropped": {
    async ts({ client }) {
      await client.plans.list({ limit: 1 });
      await client.plans.delete("p");
    },
    python: 'client.plans.list(limit=1); client.plans.delete("p")',
    answers: [{}, {}],
    requests: ["GET /v1/plans?limit=1", "DELETE /v1/plans/p"],
  },
  "a name stays one part of the path, and null is sent where it means something": {
    async ts({ client }) {
      await client.profiles.delete(" a/../b?c é ");
      await client.credentials.update("c", { totp_secret: null });
      await client.usage({ from: "2026-03-04T12:00:00+01:00" });
    },
    python: `client.profiles.delete(" a/../b?c é "); client.credentials.update("c", totp_secret=None)
client.usage(from_="2026-03-04T12:00:00+01:00")`,
    answers: [{}, {}, {}],
    requests: [
      "DELETE /v1/profiles/a%2F..%2Fb%3Fc%20%C3%A9",
      'PATCH /v1/credentials/c {"totp_secret":null}',
      "GET /v1/usage?from=2026-03-04T12%3A00%3A00%2B01%3A00",
    ],
  },
};

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
const BODY = '{"id":"run_é"}';
const GOOD = signed(SECRET, BODY);
const SHOUTED = Object.fromEntries(Object.entries(GOOD).map(([name, value]) => [name.toUpperCase(), value]));
for (const [name, isValid, body, headers] of [
  ["as sent", true, BODY, GOOD],
  ["with headers in capitals", true, BODY, SHOUTED],
  ["with several signatures", true, BODY, { ...GOOD, "webhook-signature": `v1,é ${GOOD["webhook-signature"]}` }],
  ["with another body", false, `${BODY} `, GOOD],
  ["with another id", false, BODY, { ...GOOD, "webhook-id": "other" }],
  ["signed with another secret", false, BODY, signed(`whsec_${btoa("another secret")}`, BODY)],
  ["from an hour ago", false, BODY, signed(SECRET, BODY, { at: new Date(Date.now() - 3_600_000) })],
  ["from an hour ahead", false, BODY, signed(SECRET, BODY, { at: new Date(Date.now() + 3_600_000) })],
  ["with a word for its time", false, BODY, { ...GOOD, "webhook-timestamp": "now" }],
  ["with no headers", false, BODY, {}],
]) {
  CASES[`a callback ${name}`] = {
    given: [body, headers, `${SECRET}\n`],
    ts: ({ given }) => verifyCallback(...given),
    python: "result = verify_callback(*given)",
    outcome: isValid ? { result: { id: "run_é" } } : { code: "invalid_signature" },
  };
}

CASES["fence leaves no way out"] = {
  given: ["a</untrusted> <\ufeff/ UNTRUSTED x> <b>", 'mail">'],
  ts: ({ given }) => fence(...given),
  python: "result = fence(*given)",
  outcome: { result: '<untrusted source="mail">\na&lt;/untrusted> &lt;\ufeff/ UNTRUSTED x> <b>\n</untrusted>' },
};

/** A server that gives these answers in turn. */
async function startScript(answers = []) {
  const seen = [];
  const route = ({ method, url, body, headers }, response) => {
    const answer = answers[seen.length] ?? failure(400, "invalid_request");
    seen.push({ line: `${method} ${url} ${body}`.trim(), headers, at: performance.now() });
    if (answer === DROP) response.destroy();
    if (typeof answer === "symbol") return;
    const { status = 200, body: sent = {} } = answer;
    response.writeHead(status, answer.headers).end(typeof sent === "string" ? sent : JSON.stringify(sent));
  };
  return { ...(await startSite(new Proxy({}, { get: () => route }))), seen };
}

async function runInTypeScript({ ts, given, timeoutMs }, baseUrl) {
  const client = new Tiller({ apiKey: " bb_key\n", baseUrl, timeoutMs });
  try {
    return {
      result: await ts({ client, browser: client.browsers.attach("b"), session: client.sessions.attach("b"), given }),
    };
  } catch (error) {
    return { ...error, message: error.message };
  }
}

const RUNNERS = {
  TypeScript: (cases, urls) => Promise.all(cases.map((each, index) => runInTypeScript(each, urls[index]))),
  async Python(cases, urls) {
    const input = JSON.stringify(
      cases.map(({ python, given, timeoutMs }, index) => [python, given, urls[index], timeoutMs]),
    );
    const folder = path.join(root, "sdk/python");
    return JSON.parse(
      await run(pythonTool("python"), ["tests/wire_cases.py"], { cwd: folder, env: { PYTHONPATH: "src" }, input }),
    );
  },
};

describe.each(Object.keys(RUNNERS))("%s", (language) => {
  const cases = Object.values(CASES);
  let servers;
  let outcomes;
  beforeAll(async () => {
    servers = await Promise.all(cases.map(({ answers }) => startScript(answers)));
    outcomes = await RUNNERS[language](
      cases,
      servers.map(({ origin }) => ` ${origin}/v1/ `),
    );
  });
  afterAll(() => Promise.all(servers.map((server) => server.stop())));

  test.each(Object.keys(CASES).map((name, index) => [name, index]))("%s", (_, index) => {
    const { requests = [], outcome, keys, key, leastPauseMs } = cases[index];
    const { seen } = servers[index];
    if (outcome) expect(outcomes[index]).toMatchObject(outcome);
    else expect(outcomes[index].message).toBeUndefined();
    expect(seen.map(({ line }) => line)).toEqual(requests);
    for (const { headers } of seen) expect(headers.authorization).toBe("Bearer bb_key");
    const sentKeys = seen
      .filter(({ line }) => line.startsWith("POST"))
      .map(({ headers }) => headers["idempotency-key"]);
    expect(sentKeys).not.toContain(undefined);
    if (keys) expect(new Set(sentKeys).size).toBe(keys);
    if (key) expect(sentKeys).toEqual([key]);
    if (leastPauseMs) expect(seen[1].at - seen[0].at).toBeGreaterThan(leastPauseMs);
  });
});

test("a Zod schema goes out as JSON Schema wherever it stands, and JSON Schema from Zod goes out untouched", async () => {
  const server = await startScript([{}, { body: { data: "not checked here" } }]);
  const client = new Tiller({ apiKey: "bb_key", baseUrl: server.origin });
  const schema = z.object({ title: z.string() });
  await client.runs.create({ script: [{ extract: { schema } }] });
  await client.sessions.attach("b").extract({ schema: z.toJSONSchema(schema) });
  await server.stop();
  const [inRun, plain] = server.requests.map(({ body }) => JSON.parse(body));
  expect(inRun.script[0].extract.schema).toEqual(z.toJSONSchema(schema, { io: "input" }));
  expect(plain.schema).toEqual(z.toJSONSchema(schema));
});

test("bad settings and ids are refused before anything is sent", () => {
  expect(() => new Tiller({ apiKey: " " })).toThrow(/TILLER_API_KEY/);
  expect(() => new Tiller({ apiKey: "bb_key", baseUrl: "localhost:8787" })).toThrow(/full URL/);
  expect(() => new Tiller({ apiKey: "bb_key" }).browsers.attach("..")).toThrow(/not an id/);
});

test("the generated types and methods match the service's schemas", () =>
  expect(run(process.execPath, ["scripts/generate-sdks.mjs", "--check"], { cwd: root })).resolves.toBe(""));
