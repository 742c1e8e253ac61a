import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { credentialBody, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { serveOrderDesk } from "../support/order-desk.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
let desk;
let credential;

beforeAll(async () => {
  desk = serveOrderDesk(stack.site, PLANTED_SECRET);
  const body = credentialBody({ name: "Desk", allowed_origins: [stack.site.origin] });
  credential = ok(await stack.service.post("/v1/credentials", body)).id;
});
beforeEach(() => desk.reset());

const scriptOf = async (browser, inputs) => ok(await stack.service.post(`${browser.path}/script`, { inputs }));
const replay = async (run, variables) => ok(await stack.service.post("/v1/runs?wait=60", { ...run, variables }));

/** Replays in the shared browser, which spares a launch. */
function replayHere({ profile: _, ...run }, variables) {
  return replay({ ...run, session_id: stack.browser.id }, variables);
}

/** A session of its own, so that its journal holds this job alone. */
async function example(url, job, inputs, options) {
  const browser = await stack.service.open({ url, ...options });
  await browser.observe();
  await job(browser);
  await browser.close();
  return scriptOf(browser, inputs);
}

describe("an order, placed once by ref with slips and detours,", () => {
  const BIRCH = { customer: "Birch", quantity: 7, size: "Small" };
  let recorded;

  beforeAll(async () => {
    const job = async (browser) => {
      await browser.type("User", "ada");
      await browser.type("Password", "{{secret:desk}}", { submit: true });
      await browser.click("About");
      await browser.act("back");
      await browser.act("find", { text: "Alder" });
      await browser.act("scroll", { delta_y: 200 });
      await browser.click("Alder Ltd");
      expect((await browser.attempt("click", { ref: "e9999" })).status).toBe(422);
      await browser.type("Quantity", "-1");
      await browser.click("Place order");
      await browser.type("Quantity", "2");
      await browser.act("select", { ref: browser.ref("Size"), values: ["Large"] });
      await browser.type("Note line 2", "Largely {{for}} Alder Ltd");
      await browser.click("Rush");
      await browser.click("Place order");
    };
    const inputs = { customer: "Alder Ltd", quantity: 2, size: "Large", colour: "Teal" };
    recorded = await example(desk.url, job, inputs, { credential_ids: [credential], profile: "desk" });
    await stack.show("<p>Shared</p>");
  });

  test("becomes the least script that does it and proves it", () => {
    const items = JSON.parse(
      JSON.stringify(recorded.run.script, (key, value) => (key === "known_by" ? undefined : value)),
    );
    const field = (name) => ({ role: "textbox", name });
    expect(items.slice(1)).toEqual([
      { action: { type: "click" }, target: { role: "link", name: "{{customer}}", exact: true } },
      { action: { type: "type", text: "{{quantity}}" }, target: field("Quantity") },
      { action: { type: "select", values: ["{{size}}"] }, target: { role: "combobox", name: "Size" } },
      { action: { type: "type", text: 'Largely {{"{{"}}for}} {{customer}}' }, target: field("Note line 2") },
      { action: { type: "check", checked: true }, target: { role: "checkbox", name: "Rush" } },
      { action: { type: "click" }, target: { role: "button", name: "Place order" }, allow_risks: ["purchase"] },
      { expect: { text: "Order * for {{customer}} was placed" } },
    ]);
    expect(items[0].if).toEqual({ target: field("User") });
    expect(items[0].then[1].action).toEqual({ type: "type", text: "{{secret:desk}}", submit: true });
    expect(recorded.run).toEqual({
      url: desk.url,
      profile: "desk",
      on_doubt: "fail",
      credential_ids: [credential],
      script: expect.anything(),
    });
    expect(recorded.warnings).toEqual([expect.stringContaining("{{colour}} was never used")]);
  });

  test("replays with other values, and signs in only when it must", async () => {
    const signedIn = await replay(recorded.run, BIRCH);
    expect(signedIn).toMatchObject({ status: "succeeded", usage: { inference_calls: 0 } });
    expect(desk.state.signIns).toBe(0);
    expect((await replayHere(recorded.run, { ...BIRCH, customer: "Birch & Sons" })).error).toBeNull();
    expect(desk.state).toMatchObject({
      signIns: 1,
      orders: ["Birch", "Birch & Sons"].map((customer) => ({
        customer,
        quantity: "7",
        size: "Small",
        note: `Largely {{for}} ${customer}`,
        rush: "on",
      })),
    });
  });

  test.each([
    [{ customer: "Maple" }, "element_not_found", "script[1]"],
    [{ quantity: 0 }, "rejected", "script[6]"],
  ])("fails at the right step with %j", async (values, code, item) => {
    const script = recorded.run.script.map((each) => (each.target ? { ...each, timeout_ms: 0 } : each));
    const run = await replayHere({ ...recorded.run, script }, { ...BIRCH, ...values });
    expect(run.error).toMatchObject({ code, details: { item } });
    expect(desk.state.orders).toEqual([]);
  });

  test("fails when the site loses the order without a word", async () => {
    desk.isSilent = true;
    const script = recorded.run.script.map((each) => (each.expect ? { ...each, timeout_ms: 0 } : each));
    expect((await replayHere({ ...recorded.run, script }, BIRCH)).error).toMatchObject({
      code: "expectation_failed",
      message: expect.stringMatching(/Order \* for Birch was placed.*Customers/),
    });
  });

  test.each([
    ["Place your order now", "succeeded"],
    ["Cancel order", "failed"],
  ])("with the button renamed to %s has %s", async (save, status) => {
    desk.labels.save = save;
    const script = recorded.run.script.map((each) => (each.allow_risks ? { ...each, timeout_ms: 0 } : each));
    const run = await replayHere({ ...recorded.run, script }, BIRCH);
    expect(run.status).toBe(status);
    expect(desk.state.orders.length).toBe(status === "succeeded" ? 1 : 0);
    expect(run.steps.filter(({ healed }) => healed).length).toBe(desk.state.orders.length);
    expect(run.warnings.join().includes(save)).toBe(status === "succeeded");
  });

  test("can be recorded again from the run", async () => {
    const run = await replayHere(recorded.run, BIRCH);
    const again = ok(await stack.service.post(`/v1/runs/${run.id}/script`, {}));
    expect((await replayHere(again.run, { ...BIRCH, customer: "Maple Foods", quantity: 3 })).error).toBeNull();
    expect(desk.state.orders[1]).toMatchObject({ customer: "Maple Foods", quantity: "3" });
    const failed = await replayHere({ script: [{ expect: { text: "Never", timeout_ms: 0 } }] }, {});
    expect(verdict(await stack.service.post(`/v1/runs/${failed.id}/script`, {}))).toBe("409 conflict");
  });

  test("a row is chosen by its input even where it was the only one, and by no other row's mention of it", async () => {
    const job = async (browser) => {
      await browser.type("Search", "Maple Foods", { submit: true });
      await browser.click("Delete");
    };
    const { run, warnings } = await example(desk.url, job, { name: "Maple Foods" }, { profile: "desk" });
    expect(warnings).toEqual([]);
    expect(run.script.map(({ allow_risks }) => allow_risks)).toEqual([undefined, ["delete"], undefined]);
    expect((await replayHere(run, { name: "Birch" })).error).toBeNull();
    run.script[1].timeout_ms = 0;
    expect((await replayHere(run, { name: "Cedar" })).error.code).toBe("element_not_found");
    expect(desk.state.customers.map(({ name }) => name)).toEqual(["Alder Ltd", "Birch & Sons"]);
  });
});

test("a job done by hand becomes targets, a list becomes a loop, and a typed password is left out", async () => {
  const url = stack.site.page(`<style>input{position:fixed;left:0;width:200px;height:30px}</style>
    <input id=tag aria-label=Tag style=top:100px><input type=password aria-label=Code style=top:200px>
    <button onclick="tags.append(tag.value + ';'); tag.value = ''">Add</button><p id=tags></p>`);
  const job = async (browser) => {
    for (const tag of ["red", "green"]) {
      await browser.act("click_at", { x: 50, y: 110 });
      for (const text of [tag.slice(0, 2), `${tag.slice(2)}x`]) await browser.act("insert_text", { text });
      await browser.act("press", { key: "Backspace" });
      await browser.click("Add");
    }
    await browser.type("Code", "open-sesame");
  };
  const { run, warnings } = await example(url, job, { tags: ["red", "green"] });
  expect(JSON.stringify(run)).not.toMatch(/sesame|click_at|red/);
  expect(warnings.join()).toContain("{{password}}");
  await stack.show("<p>Shared</p>");
  expect((await replayHere(run, { tags: ["one", "two", "three"], password: "x" })).error).toBeNull();
  expect((await stack.browser.observe()).tree).toContain("one;two;three;");
});

test.each([
  ["by ref", (browser) => browser.click("Reject all")],
  ["by the observe verb", async (browser) => ok(await browser.verb("observe", { consent: "reject" }))],
])("a cookie banner that was answered %s is answered again only if it is there", async (_, answer) => {
  const banner = `<div role=dialog style="position:fixed;inset:0;background:#fff"><p>We use cookies.</p>
    <button onclick="parentNode.remove()">Accept all</button><button onclick="parentNode.remove()">Reject all</button></div>`;
  let views = 0;
  const url = stack.site.page(
    () => `<button onclick="out.textContent = 'Saved'">Save</button><p id=out></p>${++views < 3 ? banner : ""}`,
  );
  const { run } = await example(url, async (browser) => {
    await answer(browser);
    await browser.observe();
    await browser.click("Save");
  });
  await stack.show("");
  for (const first of ["succeeded", "skipped"])
    expect((await replayHere(run, {})).steps.map(({ status }) => status)).toEqual([first, "succeeded", "succeeded"]);
});

test("a control that is numbered by its row is found in another row", async () => {
  const row = (name, index) =>
    `<tr><td>${name}<td><button onclick="out.textContent = 'Pinned ${name}'">Pin item ${index + 1} of 3</button>`;
  const url = stack.site.page(`<table>${["Oak", "Elm", "Fir"].map(row).join("")}</table><p id=out></p>`);
  const { run } = await example(url, (browser) => browser.click("Pin item 2 of 3"), { tree: "Elm" });
  const browser = await stack.show("");
  expect((await replayHere(run, { tree: "Fir" })).error).toBeNull();
  expect((await browser.observe()).tree).toContain("Pinned Fir");
});

test("keys typed where the page or a Tab has put the focus become one step for each field", async () => {
  const url = stack.site.page("<input aria-label=First autofocus><input aria-label=Second value=old><input>");
  const job = async (browser) => {
    for (const key of ["a", "d", "a", "Tab", "n", "e", "w", "Tab", "x", "y"]) await browser.act("press", { key });
  };
  const { run } = await example(url, job, { user: "ada" });
  expect(run.script.filter(({ action }) => action?.text)).toMatchObject([
    { action: { type: "type", text: "{{user}}" }, target: { name: "First" } },
    { action: { type: "type", text: "new" }, target: { name: "Second" } },
    { action: { type: "insert_text", text: "xy" } },
  ]);
});

test("on a page of many links, one that is named for its row is still recorded by that row", async () => {
  const row = (_, index) => `<tr><td>Client ${index}<td><a href="/desk/about?${index}">#${9000 + index}</a>`;
  const url = stack.site.page(`<table>${Array.from({ length: 450 }, row).join("")}</table>`);
  const { run } = await example(url, (browser) => browser.click("#9007"), { client: "Client 7" });
  const browser = await stack.show("");
  await replayHere(run, { client: "Client 31" });
  expect((await browser.observe()).url).toMatch(/\?31$/);
});
