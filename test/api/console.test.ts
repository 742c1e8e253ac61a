// One person's visit, in order: each test goes on from where the last one ended.
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createBrowser, ok } from "../support/client.ts";
import { openConsole } from "../support/console.ts";
import { startModel } from "../support/model.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";
import { useStack } from "../support/stack.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const ESCAPED = MARKUP.replace("<", "&lt;");
let model;
let person;
let page;
/** The session on screen, as an agent drives it. */
let agent;

const stack = useStack(async () => {
  model = await startModel();
  return { env: model.env };
});
beforeAll(async () => {
  person = await openConsole(stack.service.url);
  page = person.page;
});
afterEach(async () => {
  findPlantedSecret(await page.content(), "the console");
  expect(await page.locator("img[src=x]").count()).toBe(0);
  expect(person.complaints).toEqual([]);
});
afterAll(async () => {
  await person?.close();
  await model.stop();
});

const sees = (text, where = "main") => page.locator(where).getByText(text).filter({ visible: true }).first().waitFor();
const isTold = (text) => sees(text, "[role=alert]");

async function visit(html, expected) {
  await person.fill({ Address: stack.site.page(html) });
  await person.click("Go");
  await sees(expected, ".side");
}

test("a wrong key is refused, and the right one is taken as pasted", async () => {
  await person.fill({ "API key": "bb_wrong" });
  await person.click("Sign in");
  await isTold(/key/);
  await person.fill({ "API key": ` Bearer ${stack.service.key} ` });
  await person.click("Sign in");
  await sees("No sessions yet.");
  const policy = (await stack.service.get("/")).headers.get("content-security-policy");
  expect(policy).toMatch(
    /^default-src 'none'; .*script-src 'sha256-[^ ]+'; connect-src 'self';.*frame-ancestors 'none'/,
  );
});

test("credentials are added, changed and deleted, and a refusal loses nothing typed", async () => {
  await person.click("Credentials", "link");
  await person.fill({ Name: "Shop login", Value: PLANTED_SECRET, "Allowed origins": "shop.test" });
  await person.click("Save");
  await isTold("needs the scheme");
  await person.fill({ "Allowed origins": `${stack.site.origin}/, https://shop.test\n` });
  await person.click("Save");
  await sees("{{secret:shop_login}}");
  await person.click("Edit Shop login");
  await person.fill({ "Allowed origins": stack.site.origin });
  await person.click("Save");
  await sees("New credential");
  await person.fill({ Name: MARKUP, Value: "another value", "Allowed origins": "https://other.test" });
  await person.click("Save");
  page.once("dialog", (dialog) => dialog.accept());
  await person.click(`Delete ${MARKUP}`);
  await page.getByText(MARKUP).waitFor({ state: "detached" });
  expect(ok(await stack.service.get("/v1/credentials")).credentials).toMatchObject([
    { name: "Shop login", allowed_origins: [stack.site.origin] },
  ]);
});

test("a person starts a session, takes over and signs in with keys and a placeholder", async () => {
  const welcome = stack.site.page("<h1>Welcome</h1>");
  const url = stack.site.page(`<h1>${ESCAPED}</h1><form method=post action="${welcome}">
    <input name=user aria-label=User style="position:absolute;left:900px;top:500px">
    <input name=password type=password aria-label=Password><button>Enter</button></form>`);
  await person.click("Sessions", "link");
  await page.getByLabel("Attach Shop login").check();
  await person.fill({ URL: url });
  await person.click("Start session");
  await sees(MARKUP, ".side");
  agent = createBrowser(stack.service, page.url().split("/").at(-1));

  // The click goes to wherever the box is drawn, so it tests the box's place too.
  const userBox = page.getByTitle("textbox User");
  await userBox.click();
  await page.keyboard.type("not yet");
  await page.getByLabel("Take over").check();
  await userBox.click();
  await page.keyboard.type("Zoë +x");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await person.fill({ "Text to type": "{{secret:shop_login}}" });
  await person.click("Type");
  await page.getByTitle("button Enter").click();
  await sees('"Welcome"', ".side");
  const sent = new URLSearchParams(stack.site.requests.find(({ body }) => body).body);
  expect(Object.fromEntries(sent)).toEqual({ user: "Zoë +", password: PLANTED_SECRET });
});

test("a click on an outdated picture is not sent", async () => {
  await page.getByLabel("Live", { exact: true }).uncheck();
  await visit("<button>Harmless</button>", "Harmless");
  await agent.goto(stack.site.page(`<button onclick="document.title='Hit'">Dangerous</button>`));
  await page.getByTitle("button Harmless").click();
  await isTold("was not sent");
  await sees("Dangerous", ".side");
  expect((await agent.observe()).title).not.toBe("Hit");
});

test("watching takes no dialog and no change away from the agent", async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const signal = stack.site.page(() => held);
  await agent.goto(
    stack.site.page(
      `<p>Before</p><script>fetch("${signal}").then(() => { alert("Late"); document.body.append("After") })</script>`,
    ),
  );
  release("");
  await page.getByLabel("Live", { exact: true }).check();
  await sees("After", ".side");
  expect(await agent.observe("?diff=1")).toMatchObject({
    dialogs: [{ message: "Late" }],
    tree_diff: expect.stringContaining("After"),
  });
});

test("the verbs answer with their provenance, and the events follow", async () => {
  await visit(`<p>Price: 12</p><button onclick="document.title='Added'">Add ${ESCAPED}</button>`, "Price");
  await person.click("Verbs", "tab");
  await person.click("Send");
  await person.click(`Do: Add ${MARKUP}`);
  await sees("succeeded");
  expect((await agent.observe()).title).toBe("Added");

  model.reply({ price: 99 });
  await page.getByRole("combobox").selectOption("extract");
  await person.fill({ "JSON Schema": '{"type": "object", "properties": {"price": {"type": "number"}}}' });
  await person.click("Send");
  await sees(/^\/price: /);
  expect(await page.locator(".figures").innerText()).toMatch(
    new RegExp(`Model calls\\s+${model.requests.length}\\s.*Tier\\s+performance`, "s"),
  );
  await person.click("Events", "tab");
  await sees("call=extract ok=true");
});

test("a run is followed to its output, and another is cancelled", async () => {
  async function start(action) {
    await person.click("Runs", "link");
    await person.fill({
      "A script or a goal, as JSON": JSON.stringify({ session_id: agent.id, script: [{ action }] }),
    });
    await person.click("Start run");
  }
  await start({ type: "text" });
  await sees(`Add ${MARKUP}`);
  await start({ type: "wait", ms: 30_000 });
  await person.click("Cancel run");
  await sees("cancelled");
});

test("a session is picked and closed, and usage charts what it cost", async () => {
  await person.click("Sessions", "link");
  await person.click(agent.id, "link");
  await person.click("Close session");
  await sees("call=extract");
  const { totals, days } = ok(await stack.service.get("/v1/usage"));
  await person.click("Usage", "link");
  const bar = page.getByRole("img", { name: `${days.at(-1).date}: ${days.at(-1).requests}`, exact: true });
  expect((await bar.boundingBox()).height).toBeGreaterThan(1);
  expect(await page.locator(".chart div").count()).toBe(30);
  expect(await page.locator(".figures").innerText()).toMatch(new RegExp(`Input tokens\\s+${totals.input_tokens}\\s`));

  await person.click("Sign out");
  await page.reload();
  await sees("Sign in to the console");
});
