// Each limit from both sides, and arbitrary requests and sequences of calls.
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { atOnce, countVerdicts, credentialBody, newAccount, verdict } from "../support/accounts.ts";
import { awkwardHeaders, awkwardText, brokenBody, valueFor } from "../support/arbitrary-requests.ts";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const MIB = 2 ** 20;
const SEED = Number(process.env.SEED ?? 20261225);
const stack = useStack({ faults: true });

async function setUntilTestEnds(state, usual) {
  onTestFinished(() => stack.service.fault("set", usual));
  await stack.service.fault("set", state);
}

describe("a JSON body", () => {
  const padded = (bytes) => JSON.stringify({ name: "Padded", scopes: ["read"] }).padEnd(bytes);
  async function sendKey(body, key = stack.service.key) {
    const { url } = stack.service;
    const response = await fetch(`${url}/v1/keys`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      body,
      duplex: "half",
    });
    return verdict({ status: response.status, body: await response.json() });
  }

  test.each([
    ["with a length", (text) => text],
    ["in chunks", (text) => new Blob([text]).stream()],
  ])("may be 1 MiB and no more, %s", async (_, wrap) => {
    expect(await sendKey(wrap(padded(MIB)))).toBe("201");
    for (const bytes of [MIB + 1, 2 * MIB, 8 * MIB]) expect(await sendKey(wrap(padded(bytes)))).toBe("413 too_large");
  });

  test("that is refused unread still gets its answer", async () => {
    expect(await sendKey(padded(8 * MIB), "bb_wrong")).toBe("401 unauthorized");
  });

  test("that never ends is refused", async () => {
    const endless = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(padded(MIB + 1))) });
    expect(await sendKey(endless)).toBe("413 too_large");
  });

  test("may nest 64 levels and no more", async () => {
    const complaint = async (levels) =>
      (await stack.service.post("/v1/keys", `{"name":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`)).body.error
        .message;
    expect(await complaint(64)).toMatch(/^Invalid request: name/);
    for (const levels of [65, 400_000]) expect(await complaint(levels)).toContain("deeper than 64");
  });
});

test("4,000 characters are typed, and one more is refused with the field intact", async () => {
  const browser = await stack.show(`<textarea aria-label=Note oninput="document.title = value.length"></textarea>`);
  expect((await browser.type("Note", "a".repeat(4000))).title).toBe("4000");
  for (const [type, params] of [["type", { ref: browser.ref("Note") }], ["insert_text"]]) {
    const { error } = (await browser.attempt(type, { ...params, text: "b".repeat(4001) })).body;
    expect(error).toMatchObject({ code: "invalid_request", message: expect.stringMatching(/text.*4000/) });
  }
  expect((await browser.observe()).title).toBe("4000");
});

test("32 calls may wait behind the one under way, and the next is refused at once", async () => {
  const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const browser = await stack.show("");
  const running = browser.attempt("navigate", { url: stack.site.page(() => asked.resolve() ?? released.promise) });
  await asked.promise;
  const answers = await atOnce(33, async () => {
    const answer = await stack.service.get(`${browser.path}/snapshot`);
    released.resolve("");
    return answer;
  });
  expect(countVerdicts([await running, ...answers])).toEqual({ 200: 33, "429 rate_limited": 1 });
  expect(answers.find(({ status }) => status === 429).headers.get("retry-after")).toBe("1");
});

test("a call's deadline runs while it waits, and a wait has its own", async () => {
  const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const browser = await stack.show("");
  const running = browser.attempt("navigate", { url: stack.site.page(() => asked.resolve() ?? released.promise) });
  await asked.promise;
  await setUntilTestEnds({ settings: { TILLER_CALL_TIMEOUT_MS: 1000 } }, { settings: {} });
  expect(verdict(await stack.service.get(`${browser.path}/observe`))).toBe("504 timeout");
  released.resolve("");
  expect(verdict(await running)).toBe("200");
  expect(verdict(await browser.attempt("wait", { ms: 1200 }))).toBe("200");
  expect(verdict(await browser.attempt("wait", { ms: 30_001 }))).toBe("400 invalid_request");
});

test("a download may be 50 MiB and no more, though it declares no length", async () => {
  const file = (bytes) =>
    stack.site.page((_, response) => {
      response.writeHead(200, { "content-type": "application/zip" }).write(Buffer.alloc(bytes, 200));
      response.end();
    });
  const browser = await stack.show(`<a href="${file(50 * MIB)}">Fits</a><a href="${file(50 * MIB + 1)}">Over</a>`);
  for (const name of ["Fits", "Over"]) {
    await browser.click(name);
    await expect
      .poll(async () => (await browser.observe()).downloads.at(-1).state, { timeout: 60_000 })
      .not.toBe("in_progress");
  }
  expect(browser.last.downloads).toMatchObject([
    { state: "completed", bytes: 50 * MIB },
    { state: "failed", error: expect.stringContaining("50 MiB") },
  ]);
  const { files } = ok(await stack.service.get("/v1/files"));
  expect(files.map(({ bytes }) => bytes)).toEqual([50 * MIB]);
  // The test of the stored bytes need not read it.
  ok(await stack.service.delete(`/v1/files/${files[0].id}`));
});

test("a session holds 20 tabs, whoever opens the next", async () => {
  const url = stack.site.page(
    `<button onclick="for (let n = 0; n < 19; n++) window.open()">Many</button><button onclick="window.open()">One</button>`,
  );
  const browser = await stack.service.open({ url });
  onTestFinished(browser.close);
  await browser.observe();
  await browser.click("Many");
  await expect.poll(async () => (await browser.observe()).tabs.length, { timeout: 20_000 }).toBe(20);
  expect((await browser.attempt("new_tab")).body.error).toMatchObject({
    code: "not_actionable",
    message: expect.stringContaining("20 tabs"),
  });
  const { tabs, errors } = await browser.click("One");
  expect([tabs.length, [...errors, ...(await browser.observe()).errors]]).toMatchObject([
    20,
    [{ kind: "too_many_tabs" }],
  ]);
  await browser.act("close_tab", { tab: "t20" });
  expect((await browser.act("new_tab")).tabs).toHaveLength(20);
});

test("arbitrary sequences of calls agree with a model of the frame rules", async () => {
  const { site, service } = stack;
  let order = Promise.withResolvers();
  const orders = site.page(() => order.promise);
  const url = site.page(`<title>0</title><button onclick="document.title++">Add</button><button disabled>Off</button>
    <script>fetch("${orders}?" + Math.random()).then(() => location.reload())</script>`);
  const browser = await stack.show("");
  let clockAheadMs = 0;
  onTestFinished(() => service.fault("set", { clockAheadMs: 0 }));

  const kinds = [
    "observe",
    "observe",
    "find",
    "refused",
    "click",
    "click",
    "wait",
    "navigate",
    "page moves",
    "time passes",
    "reset",
  ];
  const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(2)), { minLength: 8, maxLength: 14 });
  const seen = new Set();
  const property = fc.asyncProperty(steps, async (sequence) => {
    // Newest first. The model is that each frame is good or not, and that the title counts the clicks on this document.
    const frames = [];
    let clicks = 0;
    const spoil = () => frames.forEach((frame) => void Object.assign(frame, { isGood: false }));
    const take = (observation) => {
      expect(observation.title).toBe(String(clicks));
      frames.unshift({
        id: observation.frame_id,
        isGood: true,
        add: observation.targets[0].ref,
        off: /ref=(e\d+)\] button "Off"/.exec(observation.tree)[1],
      });
    };
    const navigations = async () => (await browser.events()).filter(({ type }) => type === "navigation").length;
    take(await browser.goto(url));

    for (const [kind, age] of sequence) {
      const frame = frames[age] ?? frames[0];
      if (kind === "observe") take(await browser.observe());
      else if (kind === "time passes") {
        clockAheadMs += 30_001;
        await service.fault("set", { clockAheadMs });
        spoil();
      } else if (kind === "reset") {
        await service.fault("reset", { session: browser.id });
        await service.get(browser.path);
        spoil();
      } else if (kind === "page moves") {
        const before = await navigations();
        const given = order;
        await expect
          .poll(() => site.requests.findLast(({ path }) => [orders, url].includes(site.origin + path)).path)
          .not.toBe(new URL(url).pathname);
        order = Promise.withResolvers();
        given.resolve("");
        await expect.poll(navigations, { timeout: 20_000 }).toBeGreaterThan(before);
        clicks = 0;
        spoil();
      } else {
        const action = {
          find: { type: "find", name: "Add" },
          refused: { type: "click", ref: frame.off },
          click: { type: "click", ref: frame.add },
          wait: { type: "wait", ms: 1 },
          navigate: { type: "navigate", url },
        }[kind];
        const answer = await service.post(`${browser.path}/action`, { ...action, frame_id: frame.id });
        expect(verdict(answer)).toBe(
          !frame.isGood ? "409 stale_frame" : kind === "refused" ? "422 not_actionable" : "200",
        );
        seen.add(`${kind} ${frame.isGood}`);
        if (!frame.isGood || kind === "find" || kind === "refused") continue;
        clicks = { click: clicks + 1, wait: clicks, navigate: 0 }[kind];
        spoil();
        take(answer.body);
      }
    }
    take(await browser.observe());
  });
  await fc.assert(property, { seed: SEED, numRuns: 8, endOnFailure: true });
  expect(seen.size).toBe(10);
});

test("arbitrary requests to every route get an answer or a proper error, never a 500", async () => {
  const { site, service } = stack;
  const browser = await stack.show(
    "<input aria-label=Name><select aria-label=Size><option>1</select><button>Go</button>",
  );
  const upload = new FormData();
  upload.set("file", new Blob(["a"]), "a.txt");
  const run = { script: [{ action: { type: "reload" } }] };
  const made = async (path, body) => ok(await service.post(path, body)).id;
  // No further browser is launched, and no call lasts long.
  await setUntilTestEnds(
    { launches: Array(2000).fill({ status: 500 }), settings: { TILLER_CALL_TIMEOUT_MS: 1000 } },
    { launches: [], settings: {} },
  );
  const ids = {
    browsers: browser.id,
    sessions: browser.id,
    accounts: (await newAccount(service)).id,
    keys: await made("/v1/keys", { name: "Spare", scopes: ["read"] }),
    credentials: await made("/v1/credentials", credentialBody()),
    files: await made("/v1/files", upload),
    runs: await made("/v1/runs", run),
    automations: await made("/v1/automations", { name: "Spare", run }),
  };
  ids.triggers = ids.automations;
  const known = (name) => {
    if (/url|origin/i.test(name))
      return [site.origin, browser.last.url, `${site.origin}/%`, "", "http://", "http://[", "javascript:1"];
    if (/credential_?ids/i.test(name)) return [ids.credentials, "unknown"];
    return {
      frame_id: ["LATEST"],
      ms: [0, 1, -1, 0.5],
      timeoutMs: [1000, 1],
      file_ids: [ids.files, "unknown"],
      value: ["1", "Enter", "", "\ud800", "{{a}}"],
    }[name];
  };

  const document = ok(await service.get("/openapi.json"));
  const operations = Object.entries(document.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .sort(
      (a, b) =>
        (a.method === "DELETE") - (b.method === "DELETE") ||
        /browsers|sessions/.test(a.path) - /browsers|sessions/.test(b.path),
    );
  const encode = (value) =>
    encodeURIComponent(String(typeof value === "object" ? JSON.stringify(value) : value).toWellFormed());
  const answers = [];
  for (const { path, method, parameters = [], requestBody } of operations) {
    const schema = requestBody?.content["application/json"]?.schema;
    const fields = parameters.filter((parameter) => parameter.in === "query").map(({ name, schema }) => [name, schema]);
    const request = fc.record({
      id: fc.oneof(
        { arbitrary: fc.constant(ids[path.split("/")[2]] ?? "unknown"), weight: 8 },
        { arbitrary: fc.oneof(awkwardText.map(encode), fc.constant("%E0%A4%A")), weight: 1 },
      ),
      query: method === "GET" ? valueFor(document, { properties: Object.fromEntries(fields) }, known) : fc.constant({}),
      body: schema
        ? fc.oneof({ arbitrary: valueFor(document, schema, known), weight: 10 }, { arbitrary: brokenBody, weight: 1 })
        : brokenBody,
      headers: fc.oneof(fc.constant({}), fc.constant({}), awkwardHeaders),
    });
    const property = fc.asyncProperty(request, async ({ id, query, body, headers }) => {
      const search = Object.entries(query ?? {}).flatMap(([name, value]) =>
        value === undefined ? [] : `${name}=${encode(value)}`,
      );
      const frame = body?.frame_id === "LATEST" && (await service.get(`${browser.path}/snapshot`)).body.frame_id;
      const target = `${path.replace(/\{\w+\}/g, () => id)}?${search.join("&")}`;
      const answer = await service.request(
        method,
        target,
        method === "GET" ? undefined : frame ? { ...body, frame_id: frame } : body,
        headers,
      );
      answers.push(answer);
      expect(answer.status, answer.text).not.toBe(500);
      if (answer.status >= 400 && path !== "/mcp" && !answer.headers.get("content-type").startsWith("text/html"))
        expect(answer.body.error.request_id).toBe(answer.headers.get("x-request-id"));
    });
    const numRuns = Number(process.env.RUNS ?? 1) * (path.endsWith("/action") ? 80 : schema ? 12 : 4);
    await fc
      .assert(property, { seed: SEED, numRuns, endOnFailure: true })
      .catch((error) => expect.soft(`${method} ${path}: ${error.message}\n${error.cause}`).toBe(""));
  }
  expect(
    service
      .logs()
      .match(/^.*"event":"fault".*$/gm)
      ?.filter((line) => !line.includes("faultReset")) ?? [],
  ).toEqual([]);
  expect(answers.filter(({ status }) => status < 300).length).toBeGreaterThan(answers.length / 5);
});
