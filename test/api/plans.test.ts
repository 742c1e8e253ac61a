import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { startRedis } from "../support/redis.ts";
import { useStack } from "../support/stack.ts";
import { logging, logOf, peopleTable, plan, refIn } from "../support/verbs.ts";

const [model, redis] = await Promise.all([startModel(), startRedis()]);
const stack = useStack({ env: { ...model.env, ...redis.env }, faults: true });
afterAll(() => Promise.all([model.stop(), redis.stop()]));

let served;
let url;
beforeEach(() => {
  model.reset();
  url = stack.site.page(() => logging(served));
});

/** Serves the test's one page with this content, and acts on it. */
async function actOn(html, request, browser) {
  served = html;
  stack.browser ??= await stack.service.open({ ttl_seconds: 3600 });
  const actor = browser ?? stack.browser;
  await actor.goto(url);
  const answer = ok(await actor.verb("act", typeof request === "string" ? { instruction: request } : request));
  const { planCacheHit: hit, healApplied: healed, inferenceCalls: calls } = answer.provenance;
  return { ...answer, hit, healed, calls, log: await logOf(actor) };
}

const button = (name, more = "") => `<button onclick="log(this.textContent)" ${more}>${name}</button>`;
const clicks = (...texts) => plan([["click", texts]]);
const SEARCH = `<input id=q aria-label=Query><button onclick="log(q.value)">Search</button>`;
const FREE = { ok: true, hit: true, healed: false, calls: 0 };

describe("a cached plan", () => {
  test("follows a row that has moved, and never takes the neighbour of one that has gone", async () => {
    model.queue(clicks("Edit", "Bob"));
    await actOn(peopleTable("Alice", "Bob", "Cy"), "edit Bob");
    expect(await actOn(peopleTable("Bob", "Cy", "Alice"), "edit Bob")).toMatchObject({ ...FREE, log: ["Bob"] });
    const missed = { ok: false, steps: [{ failure: "element_not_found" }], calls: 1, log: [] };
    model.queue({ steps: [], done: true }, clicks("Edit", "Cy"), clicks("Edit"));
    for (const names of [["Alice", "Cy"], ["Alice", "Cy"], ["Alice"]]) {
      expect(await actOn(peopleTable(...names), "edit Bob")).toMatchObject(missed);
    }
    expect(await actOn(peopleTable("Bob"), "edit Bob")).toMatchObject({ ...FREE, log: ["Bob"] });
  });

  test("for the only card on a page does not fit someone else's card", async () => {
    const card = (name) => `<div><p>${name}</p><button onclick="log('${name}')">Edit</button></div>`;
    model.queue(clicks("Edit"), { steps: [], done: false });
    await actOn(card("Bob"), "edit Bob");
    expect(await actOn(card("Alice"), "edit Bob")).toMatchObject({ ok: false, log: [] });
    expect(await actOn(card("Bob"), "edit Bob")).toMatchObject(FREE);
  });

  test("that names no subject serves the page whatever it is about", async () => {
    model.queue(clicks("Add to cart"));
    await actOn(`<h1>Kettle</h1>${button("Add to cart")}`, "add it to the cart");
    expect(await actOn(`<h1>Toaster</h1>${button("Add to cart")}`, "add it to the cart")).toMatchObject(FREE);
  });

  test("serves new values, and holds neither them nor the instruction", async () => {
    model.queue(
      plan([
        ["type", "Query", "quince marmalade"],
        ["click", "Search"],
      ]),
    );
    const request = (fruit) => ({ instruction: "search for {{fruit}} marmalade", variables: { fruit } });
    await actOn(SEARCH, request("quince"));
    expect(await actOn(SEARCH, request("damson"))).toMatchObject({ ...FREE, log: ["damson marmalade"] });
    const sent = JSON.stringify(redis.commands);
    expect(sent).toContain("{{fruit}}");
    expect(sent).not.toMatch(/quince|damson|marmalade/);
    for (const key of await redis.keys()) expect(await redis.command("ttl", key)).toBeGreaterThan(0);
  });

  test("serves new values when a piece of the first happened to begin a button's name", async () => {
    model.queue(
      plan([
        ["type", "Query", "{{dish}}"],
        ["click", "Search"],
      ]),
    );
    const find = (dish) => actOn(SEARCH, { instruction: "find {{dish}}", variables: { dish } });
    await find("sea bass");
    expect(await find("trout")).toMatchObject({ ...FREE, log: ["trout"] });
  });

  test("is kept for each value when the value chose the element", async () => {
    const edit = (who) => actOn(peopleTable("Alice", "Bob"), { instruction: "edit {{who}}", variables: { who } });
    model.queue(clicks("Edit", "Bob"), clicks("Edit", "Alice"));
    await edit("Bob");
    expect(await edit("Alice")).toMatchObject({ hit: false, calls: 1, log: ["Alice"] });
    for (const who of ["Bob", "Alice"]) expect(await edit(who)).toMatchObject({ ...FREE, log: [who] });
    expect(JSON.stringify(redis.commands)).not.toMatch(/Alice|Bob/);
  });

  test("is also kept for each value when a typed value then chose a suggestion", async () => {
    const html = `<input aria-label=City>${button("Paris, France")}${button("Rome, Italy")}`;
    const pick = (city) => actOn(html, { instruction: "pick {{city}}", variables: { city } });
    for (const city of ["Paris", "Rome"])
      model.queue(
        plan([
          ["type", "City", "{{city}}"],
          ["click", city],
        ]),
      );
    await pick("Paris");
    expect(await pick("Rome")).toMatchObject({ hit: false, log: ["Rome, Italy"] });
  });

  test("for the first row holds only while the list does", async () => {
    model.queue(clicks("Edit", "Alice"), clicks("Edit", "Zoe"));
    await actOn(peopleTable("Alice", "Bob"), "edit the first row");
    expect(await actOn(peopleTable("Alice", "Bob"), "edit the first row")).toMatchObject(FREE);
    expect(await actOn(peopleTable("Zoe", "Alice", "Bob"), "edit the first row")).toMatchObject({
      hit: false,
      log: ["Zoe"],
    });
  });

  const cards = (...notes) =>
    notes
      .map(
        (note, at) => `<div><a href=#${at} onclick="log(this.text)">${["Alpha", "Beta"][at]}</a><p>${note}</p></div>`,
      )
      .join("");
  const shipping = (...options) =>
    `<select aria-label=Post onchange="log(this.value)"><option><option>${options.join("<option>")}</select>`;
  const street = (kind) => `<h2>${kind} address</h2><input aria-label=Street oninput="log(this.value)">`;

  test.each([
    ["open the urgent ticket", ["click", "Alpha"], cards("urgent", "closed"), cards("closed", "urgent")],
    ["open the cheapest", ["click", "Alpha"], cards("$5", "$9"), cards("$12", "$9")],
    ["choose the cheapest", ["select", "Post", "Air $5"], shipping("Air $5"), shipping("Sea $2", "Air $5")],
    ["put Elm as the billing street", ["type", "Street", "Elm"], street("Billing"), street("Shipping")],
  ])("for %j holds only while its reason does", async (instruction, step, before, after) => {
    model.queue(plan([step]), { steps: [], done: false });
    await actOn(before, instruction);
    expect(await actOn(before, instruction)).toMatchObject(FREE);
    expect(await actOn(after, instruction)).toMatchObject({ hit: false, calls: 1, log: [] });
  });

  test("is not kept for an instruction with a condition", async () => {
    const offer = (price) => `<p>${price}</p>${button("Watch")}`;
    model.queue(clicks("Watch"), { steps: [], done: false });
    await actOn(offer("$5"), "watch it if it is under $10");
    expect(await actOn(offer("$50"), "watch it if it is under $10")).toMatchObject({ hit: false, log: [] });
  });

  test("is not kept for a day that the model worked out, but is for a button of that name", async () => {
    model.queue(clicks('"3"'), clicks("Today"));
    await actOn(button("3") + button("4"), "pick today");
    expect(await actOn(button("3") + button("Today"), "pick today")).toMatchObject({ hit: false, log: ["Today"] });
    expect(await actOn(button("3") + button("Today"), "pick today")).toMatchObject(FREE);
  });

  test("never unticks a box that it was meant to tick", async () => {
    const box = (state) => `<label><input type=checkbox ${state} onchange="log(this.checked)">News</label>`;
    model.queue(clicks("News"));
    await actOn(box(""), "tick news");
    expect(await actOn(box("checked"), "tick news")).toMatchObject({ ...FREE, steps: [], log: [] });
    expect(await actOn(box(""), "tick news")).toMatchObject({ ...FREE, log: [true] });
  });

  test("is saved only after success, and not read or saved with cache: false", async () => {
    model.reply(clicks("Go"));
    const saved = (await redis.keys()).length;
    expect(await actOn(button("Go", "disabled"), "go")).toMatchObject({ steps: [{ failure: "not_actionable" }] });
    expect((await actOn(button("Go"), { instruction: "go", cache: false })).ok).toBe(true);
    expect(await redis.keys()).toHaveLength(saved);
    await actOn(button("Go"), "go");
    expect(await actOn(button("Go"), { instruction: "go", cache: false })).toMatchObject({ hit: false, calls: 1 });
  });

  test("serves the account's other sessions, as encodedIds do, and no other account", async () => {
    model.reply(clicks("Edit", "Bob"));
    const table = peopleTable("Alice", "Bob");
    const { steps } = await actOn(table, "edit Bob");
    const { key } = ok(await stack.service.post("/v1/accounts", { name: "other" }));
    const stranger = await stack.service.as(key).open();
    expect(await actOn(table, { steps }, stranger)).toMatchObject({ ok: true, log: ["Bob"] });
    expect(await actOn(table, "edit Bob", stranger)).toMatchObject({ hit: false, calls: 1 });
    await Promise.all([stranger.close(), stack.browser.close()]);
    stack.browser = undefined;
    expect(await actOn(table, "edit Bob")).toMatchObject({ ...FREE, log: ["Bob"] });
  });

  test("takes no more round trips to the page than its steps do when sent directly", async () => {
    model.queue(
      plan([
        ["type", "Query", "tea"],
        ["click", "Search"],
      ]),
    );
    const { steps } = await actOn(SEARCH, "search for tea");
    const { browser, service } = stack;
    await stack.holdAlarms();
    const roundTrips = async (work) => {
      await browser.goto(url);
      await service.fault("take");
      await work();
      const { depth } = await service.fault("take");
      expect(await logOf(browser)).toEqual(["tea"]);
      return depth;
    };
    const cached = await roundTrips(() => browser.verb("act", { instruction: "search for tea" }));
    const asSteps = await roundTrips(() => browser.verb("act", { steps }));
    const asActions = await roundTrips(async () => {
      await browser.observe();
      await browser.type("Query", "tea");
      await browser.click("Search");
    });
    expect(cached).toBeLessThanOrEqual(asSteps);
    // The gate looks at the button before it is clicked, which a direct action is spared.
    expect(cached).toBeLessThanOrEqual(asActions + 1);
  });
});

const NO_WAY = { steps: [], done: false };
const FINISHED = { steps: [], done: true };

describe("a choice", () => {
  const cart = (what) => `<button onclick="log('${what}')">Add to cart</button>`;
  const invoices = (...rows) =>
    `<h1>Invoices</h1><table>${rows.map((row) => `<tr><td>${row}<td><button onclick="log('${row}')">Open</button>`).join("")}</table>`;
  const parcel = (text) => `<p>${text}</p>${button("Express")}${button("Standard")}`;
  const quiz = (sum) => `<h1>Quiz</h1><p>${sum}</p>${button("Four")}${button("Six")}`;

  test.each([
    [
      "add the kettle to the cart",
      ["Add to cart"],
      `<h1>Kettle</h1><div><p>$20</p>${cart("kettle")}</div>`,
      `<h1>Kettle</h1><p>Sold out</p><div><p>Toaster</p>${cart("toaster")}</div>`,
    ],
    [
      "add it to the cart",
      ["Add to cart"],
      `<h1>Kettle</h1>${cart("kettle")}`,
      `<h1>Lamp</h1><p>Sold out</p><h2>Try this</h2>${cart("toaster")}`,
    ],
    ["open the invoice to pay", ["Open", "March"], invoices("March", "April"), invoices("March", "April", "May")],
    ["open the invoice", ["Open"], invoices("March"), invoices("March", "April")],
    ["heavy parcels go express, light ones standard", ["Express"], parcel("heavy"), parcel("light")],
    ["answer it", ["Four"], quiz("two and two"), quiz("three and three")],
  ])("for %j is replayed only on the page that it was right for", async (instruction, texts, before, after) => {
    model.queue(clicks(...texts), NO_WAY);
    await actOn(before, instruction);
    expect(await actOn(before, instruction)).toMatchObject(FREE);
    expect(await actOn(after, instruction)).toMatchObject({ ok: false, calls: 1, log: [] });
  });

  test.each([
    ["open the current invoice", ["Open", "March"], invoices("March", "April")],
    ["when the total is high, take express", ["Express"], parcel("Total 140")],
    ["yli 100 euron tilaus: express", ["Express"], parcel("Summa 140")],
  ])("for %j is not saved", async (instruction, texts, html) => {
    model.queue(clicks(...texts));
    const { ok, provenance } = await actOn(html, instruction);
    expect([ok, provenance.planId]).toEqual([true, undefined]);
  });
});

describe("a field that was right already", () => {
  const form = (
    country,
    news = "",
  ) => `<form onsubmit="event.preventDefault(); log([...new FormData(this).values()].join())">
    <label>Name <input name=n></label><label>Country <select name=c><option>Peru<option ${country}>Chile</select></label>
    <label><input type=checkbox name=news ${news}>News</label><button>Save</button></form>`;
  const lazy = plan([
    ["type", '"Name"', "Ada"],
    ["click", '"Save"'],
  ]);

  test("is set by a replay", async () => {
    const request = (land) => ({
      instruction: "set the name to Ada and the country to {{land}}, tick news and save",
      variables: { land },
    });
    model.queue(lazy);
    expect((await actOn(form("selected", "checked"), request("Chile"))).steps).toHaveLength(2);
    expect(await actOn(form(""), request("Chile"))).toMatchObject({ ...FREE, log: ["Ada,Chile,on"] });
    expect(await actOn(form("selected"), request("Peru"))).toMatchObject({ ...FREE, log: ["Ada,Peru,on"] });
  });

  test("makes a replay a miss, where the instruction gives only its value", async () => {
    model.queue(lazy, NO_WAY);
    await actOn(form("selected"), "save Ada of Chile");
    expect(await actOn(form("selected"), "save Ada of Chile")).toMatchObject(FREE);
    expect(await actOn(form(""), "save Ada of Chile")).toMatchObject({ ok: false, hit: false, log: [] });
  });

  test("is not taken on the model's word, and the form is not sent without it", async () => {
    model.reply(lazy);
    const answer = await actOn(form(""), "set the name to Ada and the country to Chile, then save");
    expect(answer).toMatchObject({
      ok: false,
      steps: [{ message: expect.stringContaining('"Country" was not set') }],
      log: [],
    });
  });
});

describe("the end of an act", () => {
  const ending = (html) =>
    `<main><h1>Request</h1><button onclick="log('sent'); this.parentNode.innerHTML = next.innerHTML">Submit</button></main><template id=next>${html}</template>`;
  const THANKS = (number) => `<h1>Thank you</h1><p role=status>Request ${number} was received</p>`;
  const REVIEW = `<h1>Check your answers</h1><button onclick="log('confirmed'); this.parentNode.innerHTML = '${THANKS(9)}'">Accept</button>`;
  const UNFINISHED = { ok: false, failure: "error", code: "unfinished", details: { effect: "done" } };

  test("is met by a replay, or the model goes on from there, and never sends the form twice", async () => {
    const submit = (html) => actOn(html, "submit the request");
    model.queue(clicks("Submit"), FINISHED, clicks("Accept"), clicks("Submit"));
    await submit(ending(THANKS(7)));
    expect(await submit(ending(REVIEW))).toMatchObject({
      steps: [{ ok: true }, { ...UNFINISHED, message: expect.stringContaining("Check your answers") }],
    });
    expect(await submit(ending(REVIEW))).toMatchObject({ ok: true, calls: 1, log: ["sent", "confirmed"] });
    const staying = `<main><h1>Request</h1><button onclick="log('sent')">Submit</button></main>`;
    expect(await submit(staying)).toMatchObject({ steps: [{ ok: true }, UNFINISHED], log: ["sent"] });
    expect(await submit(ending(THANKS(8)))).toMatchObject(FREE);
  });

  test("is not a confirmation that is still open", async () => {
    const html = `<button onclick="box.showModal()">Archive</button>
      <dialog id=box>Sure? <button onclick="log('yes'); box.close()">Yes</button><button>Cancel</button></dialog>`;
    model.queue(clicks("Archive"), FINISHED, clicks("Archive"), clicks("Yes"), clicks("Archive"));
    expect(await actOn(html, "archive the project")).toMatchObject({ steps: [{ ok: true }, UNFINISHED], log: [] });
    expect(await actOn(html, "archive the project")).toMatchObject({ ok: true, calls: 2, log: ["yes"] });
    expect(await actOn(html, "click Archive")).toMatchObject({ ok: true, calls: 1, log: [] });
  });

  test("is reached with no steps if the page shows it, whatever the model would click", async () => {
    const box = (state) =>
      `<label><input type=checkbox role=switch ${state} onchange="log(this.checked)">Alerts</label>`;
    const request = { instruction: "Turn on alerts", cache: false };
    model.queue(FINISHED, clicks("Alerts"), plan([["check", "Alerts"]]), FINISHED);
    for (let replies = 0; replies < 3; replies++)
      expect(await actOn(box("checked"), request)).toMatchObject({ ok: true, steps: [], log: [] });
    expect(await actOn(box(""), request)).toMatchObject({ ok: false, log: [] });
  });
});

test("one plan serves every record's page, and can be listed and dropped", async () => {
  const { service, site } = stack;
  const ship = (id) => {
    url = `${site.origin}/orders/${id}`;
    site.routes[`/orders/${id}`] = () => logging(served);
    return actOn(`<h1>Order ${id}</h1>${button("Ship")}${button("Hold")}`, "ship the order");
  };
  model.reply(clicks("Ship"));
  const { planId: id } = (await ship(17)).provenance;
  expect(await ship(18)).toMatchObject({ ...FREE, log: ["Ship"], provenance: { planId: id } });
  expect(ok(await service.get("/v1/plans?limit=1")).plans).toMatchObject([
    { id, page: `${site.origin}/orders/*`, steps: [{ action: "click", role: "button", name: "Ship" }] },
  ]);
  ok(await service.delete(`/v1/plans/${id}`));
  expect((await service.get("/v1/plans")).text).not.toContain(id);
  expect((await service.delete(`/v1/plans/${id}`)).status).toBe(404);
  expect(await ship(19)).toMatchObject({ hit: false, calls: 1 });
});

describe("further moves", () => {
  const PAGE = `<button ondblclick="log('double')" oncontextmenu="log('menu'); return false" onclick="event.shiftKey && log('shift')">File</button>
    <label><input type=checkbox checked onchange="log(this.checked)">Keep</label>
    <button draggable=true>Card</button><button ondragover="return false" ondrop="log('dropped')">Bin lane</button>
    <div style="width:4000px">Wide</div><script>onscroll = () => scrollX > 500 && entries.at(-1) !== "right" && log("right")</script>`;
  const LOG = ["double", "menu", "shift", false, "dropped", "right"];

  test("are steps, which an answer gives back", async () => {
    const steps = [
      { action: "click", name: "File", count: 2 },
      { action: "click", name: "File", button: "right" },
      { action: "click", name: "File", modifiers: ["shift"] },
      { action: "check", name: "Keep", checked: true },
      { action: "check", name: "Keep", value: "false" },
      { action: "drag", name: "Card", to: { name: "Bin lane" } },
      { action: "scroll", value: "right" },
    ];
    const answer = await actOn(PAGE, { steps });
    expect(answer).toMatchObject({ ok: true, log: LOG });
    expect(await actOn(PAGE, { steps: answer.steps })).toMatchObject({ ok: true, log: LOG });
    const refused = await stack.browser.verb("act", { steps: [{ action: "drag", name: "Card" }] });
    expect(refused.body.error.message).toContain("steps[0]: give either to, or dx and dy");
  });

  test("are a model's, and are replayed", async () => {
    const instruction =
      "double click, right click and shift click File, untick Keep, drag Card to Bin lane, scroll right";
    model.queue((prompt) =>
      plan([
        ["double_click", "File"],
        ["right_click", "File"],
        ["click", "File", "Shift"],
        ["uncheck", "Keep"],
        ["drag", "Card", refIn(prompt, "Bin lane")],
        ["scroll", "", "right"],
      ])(prompt),
    );
    expect(await actOn(PAGE, instruction)).toMatchObject({ ok: true, log: LOG });
    expect(await actOn(PAGE, instruction)).toMatchObject({ ...FREE, log: LOG });
  });
});

describe("healing", () => {
  test("a renamed button that kept its id is healed with no model, once", async () => {
    model.queue(clicks("Save"));
    const { steps } = await actOn(button("Save", "id=keep") + button("Cancel"), "save it");
    const renamed = button("Cancel") + button("Store", "id=keep");
    expect(await actOn(renamed, "save it")).toMatchObject({ hit: true, healed: true, calls: 0, log: ["Store"] });
    expect(await actOn(renamed, "save it")).toMatchObject({ ...FREE, log: ["Store"] });
    expect(await actOn(renamed, { steps })).toMatchObject({ healed: true, calls: 0, log: ["Store"] });
  });

  test("one that kept nothing takes one model call, once, and the rest of the plan still holds", async () => {
    const form = (name) => `<input aria-label=Note oninput="log(this.value)">${button(name)}${button("Close")}`;
    model.queue(
      plan([
        ["type", "Note", "hi"],
        ["click", "Save"],
        ["click", "Close"],
      ]),
      clicks("Store"),
    );
    const request = { instruction: "note hi, save and close", timeoutMs: 4000 };
    await actOn(form("Save"), request.instruction);
    const log = ["hi", "Store", "Close"];
    expect(await actOn(form("Store"), request)).toMatchObject({ ok: true, hit: true, healed: true, calls: 1, log });
    expect(await actOn(form("Store"), request.instruction)).toMatchObject({ ...FREE, log });
  });

  test("a control that moved into a menu is reached before the later steps run", async () => {
    model.queue(
      plan([
        ["click", "Export"],
        ["click", "Close"],
      ]),
      plan([["click", "Menu"]], false),
      plan([
        ["click", "Export"],
        ["click", "Close"],
      ]),
    );
    await actOn(button("Export") + button("Close"), "export and close");
    const redesigned = `<button onclick="item.hidden = false">Menu</button>${button("Export", "id=item hidden")}${button("Close")}`;
    const log = ["Export", "Close"];
    expect(await actOn(redesigned, "export and close")).toMatchObject({ ok: true, healed: true, log });
    expect(await actOn(redesigned, "export and close")).toMatchObject({ ...FREE, log });
  });

  test("a button that now does the opposite is not taken for the same one", async () => {
    model.queue(clicks("Follow"), { steps: [], done: false });
    await actOn(button("Follow", "id=toggle"), "follow");
    expect(await actOn(button("Unfollow", "id=toggle"), "follow")).toMatchObject({ ok: false, healed: false, log: [] });
  });

  test("the gate stands before planned and healed steps alike", async () => {
    const withheld = (risk) => ({ ok: false, steps: [{ withheld: { kind: "gate", risk } }], log: [] });
    model.queue(clicks("Buy now"), clicks("Continue"), clicks("Delete project"));
    expect(await actOn(button("Buy now"), "go on")).toMatchObject(withheld("purchase"));
    await actOn(button("Continue", "id=on"), "go on");
    const paying = `<form><input autocomplete=cc-number aria-label=Card>${button("Continue now", "id=on")}</form>`;
    expect(await actOn(paying, "go on")).toMatchObject({ ...withheld("purchase"), healed: true, calls: 0 });
    expect(await actOn(button("Delete project"), "go on")).toMatchObject({ ...withheld("delete"), calls: 1 });
  });

  test("with the model down, the plan is kept and the page untouched", async () => {
    model.queue(clicks("Save"));
    await actOn(button("Save"), "save it");
    served = button("Store");
    await stack.browser.goto(url);
    expect((await stack.browser.verb("act", { instruction: "save it" })).body.error.code).toBe("inference_failed");
    expect(await logOf(stack.browser)).toEqual([]);
    expect(await actOn(button("Save"), "save it")).toMatchObject(FREE);
  });
});

// Last, since the service leaves a failing Redis alone for a while.
test("an unreadable entry, or a Redis that is down, costs a model call and nothing else", async () => {
  model.reply(clicks("Go"));
  await redis.command("flushall");
  await actOn(button("Go"), "go");
  for (const key of await redis.keys()) await redis.command("set", key, '{"version":1,"steps":[{"action":"eval"}]}');
  expect(await actOn(button("Go"), "go")).toMatchObject({ hit: false, log: ["Go"] });
  redis.setMode("down");
  expect(await actOn(button("Go"), "go")).toMatchObject({ hit: false, log: ["Go"] });
});
