import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { root } from "../../scripts/lib/paths.mjs";
import { ok } from "../support/client.ts";
import { newShell } from "../support/command-line.ts";
import { examplesIn, localized, outputPattern } from "../support/examples.ts";
import { startModel } from "../support/model.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { startRedis } from "../support/redis.ts";
import { useStack } from "../support/stack.ts";
import { newCloudflare, writeWranglerProgram } from "../support/wrangler.ts";

let model;
let redis;
let shell;
const stack = useStack(async () => {
  [model, redis] = await Promise.all([startModel(), startRedis()]);
  return { env: { ...model.env, ...redis.env }, faults: true };
});
beforeAll(() => {
  shell = newShell(stack.service);
});
afterAll(() => Promise.all([shell.remove(), model.stop(), redis.stop()]));

const tiller = (...words) => shell.tiller(...words);
const refIn = (text, name) => new RegExp(`\\[ref=(e\\d+)\\] \\w+ "${name}"`).exec(text)[1];
const inFolder = (...parts) => path.join(shell.folder, ...parts);

describe("the command line", () => {
  const orders = [];
  let shop;
  let session;

  beforeAll(() => {
    const { routes, origin } = stack.site;
    routes["/shop"] = `<form method=post action=/order><input name=item aria-label=Item>
      <input name=password type=password aria-label=Password><select name=size aria-label=Size><option>Small<option>Large</select>
      <input name=gift type=checkbox aria-label=Gift><button>Save</button></form>`;
    routes["/order"] = ({ body }) => {
      orders.push(Object.fromEntries(new URLSearchParams(body)));
      return `<p role=status>Saved successfully</p><a download="../.note.txt" href="data:,Thanks">Note</a>`;
    };
    shop = `${origin}/shop`;
  });

  test("a job is done once, saved, run with another input and scheduled, with no JSON and no setting", async () => {
    const words = ["credential", "Shop login", "--origin", stack.site.origin];
    const placeholder = (await shell.attempt(words, { input: `${PLANTED_SECRET}\n` })).stdout.trim();
    const page = await tiller("open", shop, "--credential-ids", "shop login", "--viewport", "800x600");
    session = /^session (\S+)/.exec(page)[1];
    expect(await tiller("type", refIn(page, "Item"), "green tea")).toMatch(/^Changed lines:.*\n\+ .*"green tea"/s);
    await tiller("fill", `${refIn(page, "Size")}=Large`, `${refIn(page, "Password")}=${placeholder}`);
    await tiller("check", refIn(page, "Gift"));
    await tiller("click", refIn(await tiller("click", refIn(page, "Save")), "Note"));
    expect(await tiller("script", "--input", "item=green tea", "--save", "Tea order")).toContain(
      "tiller run 'Tea order' --var item=...",
    );
    expect(await tiller("run", "tea order", "--var", "item=a=b", "--download", "out")).toMatch(/^succeeded run_/);
    const order = { password: PLANTED_SECRET, size: "Large", gift: "on" };
    expect(orders).toEqual(["green tea", "a=b"].map((item) => ({ ...order, item })));
    const [saved] = fs.readdirSync(inFolder("out"));
    expect([saved[0], fs.readFileSync(inFolder("out", saved), "utf8")]).toEqual([
      expect.not.stringMatching(/\./),
      "Thanks",
    ]);

    expect(await tiller("runs")).toMatch(/^run_\w+ {2}succeeded .* Tea order\n$/);
    await tiller("schedule", "Tea order", "0 0 29 2 *", "--var", "item=mate");
    expect(ok(await stack.service.get("/v1/automations")).automations).toMatchObject([
      { schedule: { cron: "0 0 29 2 *" }, inputs: [{ name: "item", required: false }] },
    ]);
  });

  test("a file runs as an editor saved it, and waits for an answer with an exit code of its own", async () => {
    const script = [
      { ask: { prompt: "Which item?" }, as: "item" },
      { action: { type: "type", text: "{{outputs.item}} {{kind}}" }, target: { name: "Item" } },
      { read: { name: "Item" }, as: "typed" },
    ];
    fs.writeFileSync(inFolder("job.json"), `\ufeff${JSON.stringify({ script })}`);
    await tiller("navigate", shop);
    const waiting = await shell.attempt(["run", "job.json", "--session-id", session, "--var", "kind=tea"]);
    expect(waiting).toMatchObject({ code: 8, stdout: expect.stringContaining("Which item?") });
    expect(await tiller("resume", /run_\w+/.exec(waiting.stdout)[0], "black")).toContain("typed: black tea\n");
  });

  test("a run that fails ends with 1, and Ctrl+C cancels one", async () => {
    const run = (script) => shell.attempt(["run", "-", "--session-id", session], { input: JSON.stringify(script) });
    const failed = await run([{ expect: { text: "Never" }, timeout_ms: 100 }]);
    expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining("expectation_failed") });
    const running = run([{ action: { type: "wait", ms: 30_000 } }]);
    const newest = async () => ok(await stack.service.get("/v1/runs")).runs[0].status;
    await expect.poll(newest, { timeout: 20_000 }).toBe("running");
    running.child.kill("SIGINT");
    expect([(await running).code, await newest()]).toEqual([130, "cancelled"]);
  });

  test("a lost frame costs a ref nothing, but a key is not pressed on a page that nobody saw", async () => {
    const url = stack.site.page(`<body onkeydown="document.title = 'Pressed'"><input type=file aria-label=Photo
      onchange="files[0].text().then((text) => (nextSibling.textContent = files[0].type + text))"><p></p>`);
    const page = await tiller("navigate", url);
    await stack.service.fault("reset", { session });
    fs.writeFileSync(inFolder("photo.txt"), " of tea");
    await tiller("upload", refIn(page, "Photo"), "photo.txt");
    const other = stack.service.browser(session);
    await other.observe();
    await other.act("wait", { text: "text/plain of tea" });
    await other.goto(`${url}?elsewhere`);
    expect(await shell.attempt(["press", "a"])).toMatchObject({ code: 3, stderr: expect.stringContaining("not done") });
    expect(JSON.parse(await tiller("observe", "--json")).title).toBe("");
    expect(await tiller("press", "a")).toContain('"Pressed"');
  });

  test("read and extract print the content alone, and a page cannot send the terminal commands", async () => {
    const url = stack.site.page(`<h1>Tea</h1><p id=p></p><script>p.textContent = "Price 4\\x1b[2J\\x9b"</script>`);
    const text = await tiller("read", url);
    expect([text.slice(0, 14), /[^\P{Cc}\n]/u.test(text)]).toEqual(["# Tea\n\nPrice 4", false]);
    await tiller("navigate", url);
    model.queue({ name: "Tea" });
    const schema = '{"type": "object", "properties": {"name": {"type": "string"}}}';
    expect(JSON.parse(await tiller("extract", "--schema", schema, "--timeout-ms", "9000"))).toEqual({ name: "Tea" });
  });

  test("each kind of failure has its exit code and names its cause", async () => {
    const elsewhere = path.dirname(shell.folder);
    const cases = [
      [["clik", "e1"], 2, /Did you mean click/],
      [["click"], 2, /missing required argument 'ref'/],
      [["scroll", "far"], 2, /needs a number/],
      [["run", "Tea order", "--var", "itme=tea"], 2, /no input "itme"/],
      [["script", "--save", "TEA ORDER"], 2, /--replace/],
      [["click", "e999"], 3, /element_not_found/],
      [["runs"], 4, /unknown or revoked/, { env: { TILLER_API_KEY: "bb_wrong" } }],
      [["runs"], 4, /Set TILLER_API_KEY/, { env: { TILLER_BASE_URL: stack.site.origin } }],
      [["run", "missing.json"], 5, /no file or automation/],
      [["observe"], 5, /No browser has been opened/, { cwd: elsewhere }],
      [["observe", "--session", ""], 5, /not a browser's id/],
      [["runs"], 6, /npm start/, { env: { TILLER_STATE_DIR: shell.folder } }],
    ];
    const seenBefore = stack.site.requests.length;
    const results = await Promise.all(cases.map(([words, , , options]) => shell.attempt(words, options)));
    expect(results).toEqual(
      cases.map(([, code, cause]) => ({ code, stdout: "", stderr: expect.stringMatching(cause) })),
    );
    expect(stack.site.requests.slice(seenBefore), "the local key goes nowhere else").toEqual([]);

    await shell.attempt(["close"], { cwd: inFolder("out") });
    const closed = await shell.attempt(["--json", "Click_At", "1", "1"]);
    expect([closed.code, JSON.parse(closed.stdout).error.code]).toEqual([5, "session_closed"]);
  });

  test("every action is a command, and docs/cli.md names every command", async () => {
    const commands = Array.from(
      (await tiller("--help")).split("\nExamples")[0].matchAll(/^ {2}([a-z-]+) {2}/gm),
      ([, name]) => name,
    );
    const { error } = (await stack.service.post(`/v1/browsers/${session}/action`, { type: "?" })).body;
    const actions = /one of ([a-z_, ]+)/.exec(error.message)[1].replaceAll("_", "-").split(", ");
    expect(commands).toEqual(expect.arrayContaining(actions));
    const docs = fs.readFileSync(path.join(root, "docs/cli.md"), "utf8");
    expect(commands.filter((name) => !new RegExp(`\`(tiller )?${name}[ \`]`).test(docs))).toEqual([]);
  });
});

test.each(["README.md", "docs/tutorial.md", "docs/recipes.md"])("the commands of %s do what it says", async (page) => {
  const examples = examplesIn(page, /(^|\| )tiller /m).filter(({ language }) => language === "sh");
  expect(examples).not.toEqual([]);
  const own = newShell(stack.service);
  for (const example of examples) {
    const printed = await own.bash(localized(example, stack.service.url, stack.site.origin));
    expect(printed, example.name).toMatch(outputPattern(example.output));
    expect(printed, example.name).not.toMatch(/^warning:/m);
  }
  own.remove();
});

describe("the doctor", () => {
  const holdings = (client) =>
    Promise.all(["files", "runs", "browsers?status=active"].map(async (list) => ok(await client.get(`/v1/${list}`))));

  test("runs at the end of a deploy, passes here, and leaves nothing behind", async () => {
    const secrets = { TILLER_API_KEY: stack.service.key };
    const cloudflare = writeWranglerProgram(shell.folder, newCloudflare({ secrets, targets: [stack.service.url] }));
    const env = { ...secrets, PATH: shell.folder, TILLER_STATE_DIR: inFolder("state") };
    const before = await holdings(stack.service);
    model.reply({ word: "mizzen" });
    const { code, stdout, stderr } = await shell.attempt([], { script: "scripts/deploy.mjs", cwd: root, env });
    expect([code, stdout.split("\n").at(-2)], stdout + stderr).toEqual([0, "13 passed, 0 failed, 1 skipped"]);
    expect(stdout.match(/^ok .* \d+ ms {2}/gm)).toHaveLength(13);
    expect(stdout).toMatch(/^skip model sovereign/m);
    expect(cloudflare()).toMatchObject({
      buckets: ["tiller-files"],
      secrets: { ...secrets, TILLER_VAULT_KEY: expect.any(String) },
    });
    expect(await holdings(stack.service)).toEqual(before);
  });

  const statuses = ({ stdout }) =>
    Object.fromEntries(JSON.parse(stdout).checks.map(({ name, status }) => [name, status]));

  test("names a browser that does not start and a Redis that is down, with how to mend them", async () => {
    await stack.service.fault("set", { launches: [{ status: 429, body: "Browser time limit exceeded for today" }] });
    redis.setMode("down");
    const result = await shell.attempt(["doctor", `${stack.service.url}/`, "--json"]);
    expect([result.code, statuses(result)]).toMatchObject([
      1,
      { r2: "ok", redis: "failed", launch: "failed", run: "skipped" },
    ]);
    expect(result.stdout).toMatch(/UPSTASH_REDIS_REST_TOKEN.*Browser Run's limits/s);
  });

  test("stops at a wrong key", async () => {
    const result = await shell.attempt(["doctor", "--json"], { env: { TILLER_API_KEY: "bb_wrong" } });
    expect([result.code, statuses(result)]).toEqual([1, { service: "failed" }]);
  });
});
