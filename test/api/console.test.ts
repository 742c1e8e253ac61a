// One person's visit, in order: each test goes on from where the last one ended.
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/lib/paths.mjs";
import { createBrowser, ok } from "../support/client.ts";
import { clickOnPicture, openConsole } from "../support/console.ts";
import { startModel } from "../support/model.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";
import { pythonTool, run } from "../support/programs.ts";
import { click, until } from "../support/runs.ts";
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
const isToldNothing = () => page.getByRole("alert").waitFor({ state: "detached" });
const region = (name) => page.getByRole("region", { name, exact: true });
const list = async (name) => ok(await stack.service.get(`/v1/${name}`))[name];
const titleIs = (title) =>
  until(async () => ok(await stack.service.get(`${agent.path}/preview?peek=1`)).title === title);
const confirming = (name) => {
  page.once("dialog", (dialog) => dialog.accept());
  return person.click(name);
};

async function fitsTheScreen() {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** Presses Tab until the control has the focus, as a person without a pointer does, and then the key. */
async function tabTo(control, key = "Enter") {
  const wayTo = (element) =>
    element !== document.activeElement &&
    (element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab");
  const handle = await control.elementHandle();
  for (let presses = 0, way = await handle.evaluate(wayTo); way; presses++, way = await handle.evaluate(wayTo)) {
    expect(presses, `Tab never reached ${control}`).toBeLessThan(40);
    await page.keyboard.press(way);
  }
  if (key) await page.keyboard.press(key);
}

async function enter(control, text) {
  await tabTo(control, "Control+a");
  await page.keyboard.insertText(text);
}

const button = (name) => page.getByRole("button", { name });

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
  await isToldNothing();
  await person.click("Sign in");
  await sees("Do a job once");
  const policy = (await stack.service.get("/")).headers.get("content-security-policy");
  expect(policy).toMatch(
    /^default-src 'none'; .*script-src 'sha256-[^ ]+'; connect-src 'self';.*frame-ancestors 'none'/,
  );
});

test("by keyboard alone, an order on the demo site becomes a scheduled automation", async () => {
  const setField = async (name, text) => {
    await tabTo(button(`textbox "${name}"`));
    await page.locator("dialog input").waitFor();
    await page.keyboard.type(`${text}\n`);
    await page.locator("dialog").waitFor({ state: "detached" });
  };
  await tabTo(button("Place an order"));
  await tabTo(page.getByRole("tab", { name: "Steps" }), "ArrowRight");
  await page.keyboard.press("ArrowRight");
  await setField("Customer", "Alder Ltd");
  await tabTo(button('combobox "Product"'));
  await tabTo(page.locator("dialog").getByText("Hemp rope"));
  await page.locator("dialog").waitFor({ state: "detached" });
  await setField("Quantity", "3");
  await tabTo(button('button "Place order"'));
  await sees("Order placed", ".side");
  await tabTo(page.getByRole("tab", { name: "Tree" }), "ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await tabTo(page.getByLabel("Customer: Alder Ltd"), "Space");
  await tabTo(page.getByLabel("Quantity: 3"), "Space");
  await sees("Type quantity into the “Quantity” field");
  await enter(page.getByLabel("Automation name"), `Rope ${MARKUP}`);
  await page.keyboard.press("Enter");

  await enter(region("Schedule").getByLabel("Time zone"), "Europe/Berlin");
  await enter(region("Schedule").getByLabel("customer"), "Birch");
  await enter(region("Schedule").getByLabel("quantity"), "5");
  await page.keyboard.press("Enter");
  await sees("Every day at 09:00");
  expect(await list("automations")).toMatchObject([
    {
      schedule: { cron: "0 9 * * *", timezone: "Europe/Berlin" },
      inputs: [{ name: "customer" }, { name: "quantity" }],
    },
  ]);
  await tabTo(button("Pause"));
  await button("Resume").waitFor();
  expect(await list("browsers")).toMatchObject([{ status: "closed" }]);

  await enter(region("Run it").getByLabel("quantity"), "7");
  await page.keyboard.press("Enter");
  await sees("Order placed: 7 × Hemp rope for Birch.");
  await expect.poll(() => page.getByAltText(/^The page after step/).evaluate((image) => image.naturalWidth)).toBe(1280);
});

test("the copied call runs as curl, TypeScript and Python, with values that need quoting", async () => {
  const customer = String.raw`O'Neil "&" \$HOME é`;
  await person.click("Its automation", "link");
  await region("Run it").getByLabel("customer").fill(customer);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const sdk = JSON.stringify(path.join(root, "sdk/typescript/src/index.ts"));
  const env = { TILLER_API_KEY: stack.service.key, PYTHONPATH: path.join(root, "sdk/python/src") };
  const runners = {
    curl: (input) => run("sh", [], { input, env }),
    TypeScript: (code) =>
      run(process.execPath, ["--input-type=module-typescript"], { input: code.replace('"@tiller/sdk"', sdk), env }),
    Python: (input) => run(pythonTool("python"), [], { input, env }),
  };
  const outputs = [];
  for (const [language, execute] of Object.entries(runners)) {
    await person.click(language, "tab");
    await person.click(`Copy as ${language}`);
    const code = await page.getByRole("tabpanel", { name: language }).locator("pre").textContent();
    await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === code);
    outputs.push(execute(code));
  }
  for (const output of await Promise.all(outputs)) expect(output).toContain("succeeded");
  for (const { id } of (await list("runs")).slice(0, 3)) {
    const { steps } = ok(await stack.service.get(`/v1/runs/${id}`));
    expect(steps.flatMap(({ messages = [] }) => messages).at(-1).text).toContain(`5 × Hemp rope for ${customer}.`);
  }
});

test("word that settings are saved goes with the next edit, and an earlier version can be restored", async () => {
  const screenshots = page.getByLabel("Keep a screenshot of every step");
  await screenshots.uncheck();
  await person.click("Save settings");
  await sees("Saved.");
  await sees("Version 4");
  await screenshots.check();
  await page.getByText("Saved.").waitFor({ state: "detached" });
  await page.getByText("Versions", { exact: true }).click();
  await person.click("Restore the steps of version 3");
  await sees("Version 5");
  const [{ id }] = await list("automations");
  const runOf = async (version) => ok(await stack.service.get(`/v1/automations/${id}/versions/${version}`)).run;
  expect([(await runOf(4)).trace, (await runOf(5)).trace]).toEqual([false, true]);
  await person.click("Webhook", "tab");
  await sees(/^whsec_/);
});

test("a failed run shows its last page, and the lists name runs and sessions", async () => {
  await region("Run it").getByLabel("quantity").fill("0");
  await person.click("Run now");
  await sees("Quantity must be a whole number");
  await region("Its last page").getByAltText("The page on which the run failed").waitFor();
  await person.click("Runs", "link");
  await expect.poll(() => page.getByRole("link", { name: `Rope ${MARKUP}` }).count()).toBe(5);
  await person.click("Sessions", "link");
  // The address of a confirmed order has its values in the query.
  await page
    .getByRole("link", { name: /\/demo\/order\/placed$/ })
    .first()
    .waitFor();
});

test("on a phone, a sign-in typed by hand is saved with a credential, and downloads another invoice", async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  await person.click("Automations", "link");
  await person.fill({ "Start at": `${stack.service.url}/demo` });
  await person.click("Start recording");
  await clickOnPicture(page, "textbox User");
  await page.keyboard.type("demo");
  await page.keyboard.press("Tab");
  await page.keyboard.type("demo-password\n");
  await clickOnPicture(page, "link Download");
  await sees("Downloaded INV-1001.csv");
  await page.getByAltText("The session's page").click({ position: { x: 3, y: 3 } });
  await button("Remove: Click the point").click();
  await page.getByLabel("Row: INV-1001").check();
  await sees("Type password into the “Password” field");
  await person.fill({ "Input name for INV-1001": "invoice", Password: "demo-password", "Automation name": "Invoice" });
  await fitsTheScreen();
  await person.click("Save automation");
  await region("Run it").getByLabel("invoice").fill("INV-1004");
  await fitsTheScreen();
  await person.click("Run now");
  const [saved] = await Promise.all([page.waitForEvent("download"), person.click("Save INV-1004.csv")]);
  expect(Buffer.concat(await (await saved.createReadStream()).toArray()).toString()).toContain("INV-1004,2026-11-02");
  await fitsTheScreen();
  const [{ id }] = await list("automations");
  const savedRun = async () => JSON.stringify(ok(await stack.service.get(`/v1/automations/${id}`)).run);
  expect(await savedRun()).toContain("{{secret:invoice_password}}");
  expect(await savedRun()).not.toMatch(/click_at|insert_text|demo-password/);
  await person.click("Its automation", "link");
  await person.click("Remove steps");
  await person.click("Remove: Press Tab");
  await expect.poll(savedRun).not.toContain('"Tab"');

  for (const view of [
    "Automations",
    "Runs",
    "Sessions",
    "Extractors",
    "Files",
    "Credentials",
    "Profiles",
    "Keys",
    "Usage",
  ]) {
    await person.click(view, "link");
    await page.getByRole("heading", { name: view, exact: true }).waitFor();
    await page.getByText("Loading…").waitFor({ state: "detached" });
    await fitsTheScreen();
  }
  await page.setViewportSize({ width: 1440, height: 800 });
});

test("credentials are added, changed and deleted, and a refusal loses nothing typed", async () => {
  await person.click("Credentials", "link");
  await person.fill({
    Name: "Shop login",
    Value: PLANTED_SECRET,
    "Allowed origins": "shop.test",
    "One-time-code secret": "JBSWY3DPEHPK3PXP",
  });
  await person.click("Save");
  await isTold("needs the scheme");
  await person.fill({ "Allowed origins": `${stack.site.origin}/, https://shop.test\n` });
  await isToldNothing();
  await person.click("Save");
  await sees("{{secret:shop_login}}");
  await sees("{{totp:shop_login}}");
  await person.click("Edit Shop login");
  await page.getByLabel("Remove the one-time-code secret").check();
  await person.fill({ "Allowed origins": stack.site.origin });
  await person.click("Save");
  await page.getByText("{{totp:shop_login}}").waitFor({ state: "detached" });
  await confirming("Delete Invoice password");
  await page.getByText("Invoice password").waitFor({ state: "detached" });
  const [credential, ...others] = await list("credentials");
  expect([credential.allowed_origins, credential.totp_placeholder, others]).toEqual([
    [stack.site.origin],
    undefined,
    [],
  ]);
});

test("a person starts a session, takes over and signs in with keys and a placeholder", async () => {
  const welcome = stack.site.page("<h1>Welcome</h1>");
  const url = stack.site.page(`<h1>${ESCAPED}</h1><form method=post action="${welcome}">
    <input name=user aria-label=User style="position:absolute;left:900px;top:500px">
    <input name=password type=password aria-label=Password><button>Enter</button></form>`);
  await person.click("Sessions", "link");
  await page.getByLabel("Attach Shop login").check();
  await page.getByText("Options").click();
  await person.fill({ "Start at": url, Profile: "Shop/1" });
  await person.click("Start session");
  await sees(MARKUP, ".side");
  agent = createBrowser(stack.service, /ses_\w+/.exec(page.url())[0]);

  // The click goes to wherever the box is drawn, so it tests the box's place too.
  await clickOnPicture(page, "textbox User");
  await page.keyboard.type("untaken");
  await page.getByLabel("Take over").check();
  await clickOnPicture(page, "textbox User");
  await page.keyboard.type("Zoë +x");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await person.fill({ "Text to type": "{{secret:shop_login}}" });
  await person.click("Type");
  await clickOnPicture(page, "button Enter");
  await sees('"Welcome"', ".side");
  const sent = new URLSearchParams(stack.site.requests.find(({ body }) => body).body);
  expect(Object.fromEntries(sent)).toEqual({ user: "Zoë +", password: PLANTED_SECRET });
});

test("native lists, calendars and file choosers are set, and what lies under their popups is never hit", async () => {
  await visit(
    `<select aria-label=Size><option>S<option>M "x"<option>L</select><input type=date aria-label=Day><input type=file aria-label=Scan>
     <br><button style="width:600px;height:200px" onclick="document.title = 'Hit'">Under</button>`,
    "Under",
  );
  await clickOnPicture(page, "combobox Size");
  await person.click('M "x"');
  await sees(String.raw`value="M \"x\""`, ".side");
  await clickOnPicture(page, "textbox Day");
  await page.locator("dialog input").fill("2026-03-04");
  await person.click("Set");
  await sees('value="2026-03-04"', ".side");
  await clickOnPicture(page, "button Scan");
  await page
    .locator("dialog input")
    .setInputFiles({ name: "scan.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await person.click("Set");
  await sees('value="scan.txt"', ".side");

  // Keys can still open the browser's own popups.
  for (const name of ["Size", "Day"]) {
    await agent.observe();
    await agent.act("press", { ref: agent.ref(name), key: " " });
    await clickOnPicture(page, "button Under");
    await isTold(new RegExp(`popup of the \\w+ "${name}"`));
  }
  expect((await agent.observe()).title).not.toBe("Hit");
  await clickOnPicture(page, "button Under");
  await titleIs("Hit");
  await isToldNothing();
});

test("no key is lost while the page rewrites its address, in the page or in the address field", async () => {
  const search = `const show = () => history.pushState(0, "", "?q=" + this.value); show(); setTimeout(show); document.title = this.value`;
  await visit(
    `<input aria-label=Search oninput='${search}'><script>setInterval(() => location.search && history.replaceState(0, "", "#" + Date.now()), 700)</script>`,
    "Search",
  );
  await clickOnPicture(page, "textbox Search");
  await page.keyboard.type("anchor bolts");
  await titleIs("anchor bolts");

  const address = page.getByLabel("Address");
  const pictureComes = () => page.waitForResponse(/preview/).then(() => page.waitForResponse(/preview/));
  await address.focus();
  await page.keyboard.press("Control+a");
  await pictureComes();
  await page.keyboard.type("half");
  expect(await address.inputValue()).toBe("half");
});

test("dialogs and downloads are shown, and a question can be answered OK", async () => {
  const file = stack.site.page((_, response) => {
    response.writeHead(200, { "content-disposition": 'attachment; filename="list.txt"' }).end("Tea");
  });
  await visit(`<button onclick="if (confirm('Sure? ${ESCAPED}')) location = '${file}'">Export</button>`, "Export");
  await clickOnPicture(page, "button Export");
  await sees(`The page asked “Sure? ${MARKUP}”, and was answered Cancel.`);
  await person.click("Answer OK from now on");
  await button("Answer Cancel again").waitFor();
  await clickOnPicture(page, "button Export");
  await sees("Downloaded list.txt");
  await person.click("Dismiss");
});

test("with Live off the picture follows an action, and a click on an outdated one is not sent", async () => {
  await page.getByLabel("Live", { exact: true }).uncheck();
  await visit(
    `<button onclick="this.after('Soon'); setTimeout(() => this.after('Late'), 1500)">Harmless</button>`,
    "Harmless",
  );
  await clickOnPicture(page, "button Harmless");
  await sees("Late", ".side");

  const clicked = Promise.withResolvers();
  await page.route("**/preview?*", (route) => clicked.promise.then(() => route.continue()));
  await agent.goto(stack.site.page(`<button onclick="document.title='Hit'">Dangerous</button>`));
  await clickOnPicture(page, "button Harmless");
  clicked.resolve();
  await isTold("was not sent");
  await sees("Dangerous", ".side");
  expect((await agent.observe()).title).not.toBe("Hit");
});

test("word of a failed connection goes once it is back", async () => {
  await page.route("**/preview?*", (route) => route.abort());
  await page.getByLabel("Live", { exact: true }).check();
  await isTold("did not answer");
  await page.unrouteAll();
  await page.getByText("did not answer").waitFor({ state: "detached" });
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
  await page.getByLabel("Verb", { exact: true }).selectOption("extract");
  await person.fill({ "JSON Schema": '{"type": "object", "properties": {"price": {"type": "number"}}}' });
  await person.click("Send");
  await sees(/^\/price: /);
  expect(await page.locator(".figures").innerText()).toMatch(
    new RegExp(`Model calls\\s+${model.requests.length}\\s.*Tier\\s+performance`, "s"),
  );
  await person.click("Events", "tab");
  await sees("call=extract ok=true");
});

test("an extractor is taught by clicks on the picture and on a column, and reads another page", async () => {
  const order = (number, rows) =>
    `<h1>Order ${number}</h1><dl><dt>Total<dd>$1,${number}.50</dl><table><tr><th>Item<th>Count${rows.map(([item, count]) => `<tr><td>${item}<td>${count}`).join("")}</table>`;
  const secrets = `<p>${PLANTED_SECRET}</p><input type=password value=by-hand>`;
  await person.click("Tree", "tab");
  await visit(
    order(204, [
      ["Tea", 2],
      [ESCAPED, 5],
      ["Rye", 7],
    ]) + secrets,
    "Order 204",
  );
  expect(JSON.stringify(ok(await stack.service.get(`${agent.path}/preview?texts=1`)).texts)).not.toContain("by-hand");
  await person.click("Values", "tab");
  await page.getByTitle("$1,204.50").click();
  await person.click("Every Item");
  await person.click("Every Count");
  await person.click("Save extractor");
  await sees("It read:");

  await person.click("Extractors", "link");
  await page.locator("td a").click();
  const url = stack.site.page(
    order(311, [
      ["Salt", 1],
      ["Oats", 9],
    ]),
  );
  await person.fill({ "A page of the same layout": url });
  const [answer] = await Promise.all([page.waitForResponse(/v1\/extract$/), person.click("Read")]);
  expect((await answer.json()).data).toEqual({
    total: 1311.5,
    rows: [
      { item: "Salt", count: 1 },
      { item: "Oats", count: 9 },
    ],
  });
  await sees("Oats");
  expect(await list("extractors")).toMatchObject([{ credential_ids: [(await list("credentials"))[0].id] }]);
});

test("a waiting run is answered, approved and helped through a challenge, and another is cancelled", async () => {
  async function start(script) {
    await person.click("Runs", "link");
    await page.getByText("Or give a run as JSON").click();
    await person.fill({
      "The run": JSON.stringify({ session_id: agent.id, on_withheld: "ask", on_challenge: "ask", script }),
    });
    await person.click("Start run");
  }
  const challenge =
    stack.site.page(`<div class=g-recaptcha data-sitekey=k><button onclick="this.parentNode.remove()">Human</button></div>
    <button onclick="document.title = 'Through'">Enter</button>`);
  await agent.goto(
    stack.site.page(`<form action="${challenge}"><input name=to aria-label=Payee><button>Pay now</button></form>`),
  );
  await start([
    { ask: { prompt: `Whom? ${MARKUP}` }, as: "payee" },
    { action: { type: "type", text: "{{outputs.payee}}" }, target: { name: "Payee" } },
    click("Pay now"),
    click("Enter"),
  ]);
  await person.fill({ [`Whom? ${MARKUP}`]: "Alder" });
  await person.click("Send");
  await region("An approval is needed").getByText("Alder").first().waitFor();
  await person.click("Approve");
  await clickOnPicture(page, "button Human");
  await page.locator('[data-control="button Human"]').waitFor({ state: "detached" });
  await person.click("Hand back");
  await sees("succeeded");
  expect(await agent.observe()).toMatchObject({ title: "Through", url: `${challenge}?to=Alder` });

  await start([{ action: { type: "wait", ms: 30_000 } }]);
  await person.click("Cancel run");
  await sees("cancelled");
});

test("usage says that it lags while a session is open, and charts what it cost", async () => {
  await person.click("Usage", "link");
  await sees("Open now: 1 session.");
  await page.goto(`${stack.service.url}/#sessions/${agent.id}`);
  await person.click("Close session");
  await sees("Its steps");
  const { totals, days } = ok(await stack.service.get("/v1/usage"));
  await person.click("Usage", "link");
  const bar = page.getByRole("img", { name: `${days.at(-1).date}: ${days.at(-1).requests}`, exact: true });
  expect((await bar.boundingBox()).height).toBeGreaterThan(100);
  expect(await page.locator(".bars div").count()).toBe(30);
  expect(await page.locator(".figures").innerText()).toMatch(new RegExp(`Input tokens\\s+${totals.input_tokens}\\s`));
  expect(await page.getByText("Open now").count()).toBe(0);
});

test("profiles, files and keys are listed, made and deleted", async () => {
  await person.click("Profiles", "link");
  await confirming("Delete Shop/1");
  await sees("No profiles yet");

  await person.click("Files", "link");
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("Hi") });
  await person.click("Upload");
  await sees("2 bytes");
  await confirming("Delete note.txt");
  await page.getByText("note.txt").waitFor({ state: "detached" });

  await person.click("Keys", "link");
  await person.fill({ Name: "Reader" });
  await page.getByLabel(/^execute/).uncheck();
  await person.click("Make key");
  const reader = stack.service.as(await page.getByText(/^bb_/).innerText());
  expect([(await reader.get("/v1/runs")).status, (await reader.post("/v1/browsers", {})).status]).toEqual([200, 403]);
  await confirming("Revoke Reader");
  await page.getByText(/^bb_/).waitFor({ state: "detached" });
  expect((await reader.get("/v1/runs")).status).toBe(401);

  await person.click("Sign out");
  await page.reload();
  await sees("Sign in to the console");
});
