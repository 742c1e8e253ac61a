import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { httpReply, noReply, startModel } from "../support/model.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { useStack } from "../support/stack.ts";
import { candidatesOf, logging, logOf, peopleTable, plan, refIn } from "../support/verbs.ts";

const model = await startModel();
const stack = useStack({ env: model.env });
beforeEach(() => model.reset());
afterAll(() => model.stop());

const show = (html) => stack.show(logging(html));
const act = async (request) => ok(await stack.browser.verb("act", request));
const observe = async (request) => ok(await stack.browser.verb("observe", request));
const click = (name) => ({ encodedId: null, action: "click", role: "button", description: name });
const button = (name, more = "") => `<button onclick="log(this.textContent)" ${more}>${name}</button>`;
const keyWith = async (scopes) => stack.service.as(ok(await stack.service.post("/v1/keys", { name: "k", scopes })).key);

const FORM = `<form onsubmit="event.preventDefault(); log([...new FormData(this).values()].join('|'))">
  <label>Name <input name=name></label>
  <label>Size <select name=size><option>Small<option>Large</select></label>
  <label><input type=checkbox name=gift> Gift</label> <button>Send</button></form>`;

describe("observe", () => {
  test("a page with one link gives one candidate, and calls no model", async () => {
    await show("<h1>Example</h1><p>Some text.</p><a href=/more>Learn more</a>");
    const answer = await observe({});
    expect(answer.candidates).toEqual([
      { encodedId: expect.any(String), action: "click", role: "link", name: "Learn more", description: "Learn more" },
    ]);
    expect(answer.tree).toBeUndefined();
    expect(answer.stats).toMatchObject({
      fidelity: "economy",
      controls: 1,
      consent: { mode: "reject", outcome: "none" },
    });
    expect(answer.provenance).toMatchObject({ inferenceCalls: 0, tier: null, world: "extension", planCacheHit: false });
  });

  test("candidates are ranked, usable, and say which row they are in", async () => {
    await show(
      `<nav><a href=/a>Home</a></nav><main>${FORM}${peopleTable("Alice", "Bob")}<input type=file aria-label=Photo><button disabled>Off</button></main>`,
    );
    const { candidates } = await observe({});
    expect(candidates.map(({ action, description }) => `${action} ${description}`)).toEqual([
      "type Name",
      "select Size",
      "click Gift",
      "click Send",
      "click Edit (Alice)",
      "click Edit (Bob)",
      "upload Photo",
      "click Home",
    ]);
    expect(candidates[1].options).toEqual(["Small", "Large"]);
  });

  test("the three fidelities differ", async () => {
    await show(`<h1>Shop</h1><p>${"Long prose. ".repeat(20)}</p><p>Delivery</p><button>Change</button>`);
    const holds = async (fidelity) => {
      const { tree } = await observe({ fidelity, includeTree: true });
      return ["Long prose", "Shop", "Delivery", "Change"].filter((text) => tree.includes(text));
    };
    expect(await holds(" Full")).toEqual(["Long prose", "Shop", "Delivery", "Change"]);
    expect(await holds("economy")).toEqual(["Shop", "Delivery", "Change"]);
    expect(await holds("lean")).toEqual(["Change"]);
  });

  test("scope takes a landmark, a selector, a ref or an encodedId, and ids still single out their element", async () => {
    const browser = await show(
      `<nav><button onclick="log('nav')">Go</button></nav><main><button onclick="log('main')">Go</button></main><div id=x>${button("Other")}</div>`,
    );
    const names = async (scope) => (await observe({ scope })).candidates.map(({ name }) => name);
    const { Other } = await candidatesOf(browser);
    for (const scope of ["#x", browser.ref("Other"), Other.encodedId]) expect(await names(scope)).toEqual(["Other"]);
    await act({ steps: (await observe({ scope: "main" })).candidates });
    expect(await logOf(browser)).toEqual(["main"]);
    expect((await browser.verb("observe", { scope: "#none" })).body.error.code).toBe("element_not_found");
  });

  test("an instruction takes one call, over the part of a long page that bears on it", async () => {
    const browser = await show(peopleTable(...Array.from({ length: 1200 }, (_, n) => `Customer ${n}`)));
    model.reply((prompt) => ({
      steps: [
        { action: "click", ref: "e0" },
        { action: "click", ref: refIn(prompt, "Edit", "Customer 1100") },
      ],
    }));
    const answer = await observe({ instruction: "edit customer 1100" });
    expect(answer).toMatchObject({
      stats: { truncated: true, controls: 1200 },
      provenance: { inferenceCalls: 1, tier: "performance", inputTokens: 100 },
    });
    expect(model.requests[0].prompt.length).toBeLessThan(30_000);
    expect(model.requests[0].prompt).toMatch(/^<untrusted/);
    await act({ steps: answer.candidates });
    expect(await logOf(browser)).toEqual(["Customer 1100"]);
  });
});

describe("consent", () => {
  const banner = (text, ...labels) =>
    `<div style="position:fixed;inset:auto 0 0;background:#fff">${text} ${labels.map((label) => `<button onclick="log(this.textContent);this.parentNode.remove()">${label}</button>`).join("")}</div>`;
  const ENGLISH = banner("We use cookies.", "Accept all", "Reject all");

  test.each([
    [undefined, ENGLISH, "rejected", ["Reject all"]],
    ["accept", ENGLISH, "accepted", ["Accept all"]],
    ["off", ENGLISH, "skipped", []],
    ["reject", banner("Wir verwenden Cookies.", "Alle akzeptieren", "Nur notwendige"), "rejected", ["Nur notwendige"]],
    [
      "reject",
      banner("Ce site utilise des cookies.", "Continuer sans accepter", "Accepter"),
      "rejected",
      ["Continuer sans accepter"],
    ],
    ["reject", banner("We use cookies.", "Got it"), "left", []],
    ["reject", banner("Ann invited you to the order tracking site.", "Accept", "Decline"), "none", []],
    ["reject", banner("This site uses cookies. Are you over 18?", "Yes", "No"), "none", []],
    ["reject", banner("This site uses cookies. Is that OK?", "Yes", "No"), "rejected", ["No"]],
    [
      "reject",
      `<ul><li>Proposal: we use cookies for analytics ${button("Accept")}${button("Reject")}</ul>`,
      "none",
      [],
    ],
    ["reject", banner("New order: 12 oat cookies.", "Accept", "Decline"), "none", []],
    [
      "reject",
      `<div id=cookie-notice><p>We use cookies.</p>${button("Accept")}<button onclick="log('no');this.parentNode.hidden=true">Decline</button></div>`,
      "rejected",
      ["no"],
    ],
  ])("case %#: %s", async (consent, html, outcome, clicked) => {
    const browser = await show(`<h1>News</h1>${html}`);
    expect((await observe({ consent })).stats.consent.outcome).toBe(outcome);
    expect(await logOf(browser)).toEqual(clicked);
  });

  test("a banner in a shadow root or a foreign frame", async () => {
    const framed = stack.site.page(
      `We use cookies. <button>Accept</button><button onclick="parent.postMessage('frame', '*')">Reject</button>`,
      stack.site.otherOrigin,
    );
    const browser =
      await show(`<div><template shadowrootmode=open>${ENGLISH}</template></div><iframe src="${framed}"></iframe>
      <script>onmessage = ({ data }) => { log(data); document.querySelector("iframe").remove(); }</script>`);
    expect((await observe({})).stats.consent.outcome).toBe("rejected");
    expect((await logOf(browser)).sort()).toEqual(["Reject all", "frame"]);
  });

  test("where refusing is behind Settings, every optional purpose is switched off first", async () => {
    const browser = await show(`<div id=b style="position:fixed;bottom:0">We use cookies. ${button("Accept all")}
      <button onclick="panel.hidden = false">Settings</button>
      <div id=panel hidden><label><input type=checkbox checked disabled>Necessary</label><label><input id=ads type=checkbox checked>Marketing</label>
      <button onclick="log('ads ' + ads.checked); b.remove()">Save</button></div></div>`);
    expect((await observe({})).stats.consent).toMatchObject({ outcome: "rejected", handler: "fallback" });
    expect(await logOf(browser)).toEqual(["ads false"]);
  });

  const complianz = (
    denyLabel,
  ) => `<div id=cmplz-cookiebanner-container><div class=cmplz-cookiebanner style="position:fixed;bottom:0">Χρησιμοποιούμε cookies.
    <button class=cmplz-accept onclick="log('accept')">Αποδοχή</button><button class=cmplz-deny onclick="log('deny');this.parentNode.remove()">${denyLabel}</button></div></div>`;

  test("autoconsent answers a known vendor's banner in a language that the fallback lacks", async () => {
    const browser = await show(complianz("Απόρριψη"));
    expect((await observe({})).stats.consent).toMatchObject({ outcome: "rejected", handler: "Complianz banner" });
    expect(await logOf(browser)).toEqual(["deny"]);
  });

  test("nor may one of its rules press a button that accepts", async () => {
    const browser = await show(complianz("Accept all"));
    expect((await observe({})).stats.consent.outcome).toBe("left");
    expect(await logOf(browser)).toEqual([]);
  });

  test("a key without execute changes nothing", async () => {
    const browser = await show(ENGLISH);
    const answer = ok(
      await (await keyWith(["read"])).post(`/v1/sessions/${browser.id}/observe`, { consent: "accept" }),
    );
    expect(answer.stats.consent).toMatchObject({ mode: "off", outcome: "skipped" });
    expect(await logOf(browser)).toEqual([]);
  });
});

describe("act by steps", () => {
  test("candidates replay after a reload, with variables, and so do an answer's steps", async () => {
    const browser = await show(FORM);
    const { Name, Size, Gift, Send } = await candidatesOf(browser);
    const navigate = {
      encodedId: null,
      action: "navigate",
      role: "none",
      description: "Open",
      value: browser.last.url,
    };
    const steps = [navigate, { ...Name, value: "Dr {{who}}" }, { ...Size, value: "{{size}}" }, Gift, Send];
    const answer = await act({ steps, variables: { who: "Ada", size: "Large" } });
    expect(answer).toMatchObject({
      ok: true,
      provenance: { inferenceCalls: 0, healApplied: false, planCacheHit: false },
    });
    expect(await logOf(browser)).toEqual(["Dr Ada|Large|on"]);
    expect((await act({ steps: answer.steps })).steps).toEqual(answer.steps);
    expect(await logOf(browser)).toEqual(["Dr Ada|Large|on"]);
  });

  test("a variable may have spaces or an index in its name, and keeps every digit of a long number", async () => {
    const browser = await show(`<input aria-label=Note oninput="log(this.value)">`);
    const steps = JSON.stringify([{ action: "type", name: "Note", value: "{{ First name }} {{orders[0].id}}" }]);
    await act(`{"steps": ${steps}, "variables": {"First name": "Ada", "orders": [{"id": 820982911946154508}]}}`);
    expect(await logOf(browser)).toEqual(["Ada 820982911946154508"]);
  });

  test("press, scroll and wait", async () => {
    const browser = await show(`${FORM}<div style="height:3000px"></div>`);
    const { Name } = await candidatesOf(browser);
    const steps = [
      { ...Name, value: 7 },
      { action: "press", value: "Enter" },
      { action: "wait", value: "20" },
      { action: "wait", value: "Gift" },
      { action: "scroll", value: "500" },
    ];
    expect((await act({ steps })).ok).toBe(true);
    expect(await browser.observe()).toMatchObject({ title: '["7|Small"]', scroll: { above: 500 } });
  });

  test("a key for a control given by role and description goes to it, and not to the focus", async () => {
    const browser = await show(
      ["A", "B"].map((name) => `<input autofocus aria-label=${name} onkeydown="log('${name}')">`).join(""),
    );
    const press = (description) => ({
      encodedId: null,
      action: "press",
      role: "textbox",
      name: "",
      description,
      value: "Enter",
    });
    const { steps } = await act({
      steps: [press("B"), { action: "wait", value: "0.01 seconds" }, press("C")],
      timeoutMs: 2000,
    });
    expect(steps.map(({ ok }) => ok)).toEqual([true, true, false]);
    expect(await logOf(browser)).toEqual(["B"]);
  });

  test("a control that an earlier step brings up late is waited for", async () => {
    const browser = await show(
      `<button onclick="setTimeout(() => late.hidden = false, 1300)">Load</button>${button("Late", "id=late hidden")}`,
    );
    expect((await act({ steps: [click("Load"), click("Late")] })).ok).toBe(true);
    expect(await logOf(browser)).toEqual(["Late"]);
  });

  test("a step can be repeated although it changes its own row", async () => {
    const row = (name) =>
      `<li>${name} <b>0</b> <button onclick="log('${name}' + ++this.previousElementSibling.textContent)">More</button>`;
    const browser = await show(`<ul>${row("Tea")}${row("Jam")}</ul>`);
    const more = (await candidatesOf(browser))["More (Jam 0)"];
    for (const steps of [[more, more], [more]]) expect((await act({ steps })).ok).toBe(true);
    expect(await logOf(browser)).toEqual(["Jam1", "Jam2", "Jam3"]);
  });

  test("each step of a wizard takes the control that is on show, and not one that was renamed", async () => {
    const browser =
      await show(`<div id=one><button onclick="one.hidden = true; two.hidden = false">Next</button>${button("Help")}</div>
      <div id=two hidden><button onclick="log('help 2')">Help</button><button onclick="log(this.textContent); this.textContent = 'Finish'">Next</button></div>`);
    const { Next, Help } = await candidatesOf(browser);
    const answer = await act({ steps: [Next, Help, Next, Next], timeoutMs: 3000 });
    expect(answer.steps.map(({ ok }) => ok)).toEqual([true, true, true, false]);
    expect(await logOf(browser)).toEqual(["help 2", "Next"]);
  });

  test("rows that only their fields tell apart are not mixed up", async () => {
    const row = (name, index) =>
      `<tr><td>${index}<td><input value=${name}><td><button onclick="log('${name}')">Open</button>`;
    const step = (await candidatesOf(await show(`<table>${["Al", "Bo"].map(row).join("")}</table>`)))["Open (1 Bo)"];
    const browser = await show(`<table>${["Bo", "Al"].map(row).join("")}</table>`);
    expect((await act({ steps: [step] })).steps[0].failure).toBe("element_not_found");
    expect(await logOf(browser)).toEqual([]);
  });

  const EDIT = button("Edit", "id=edit");

  test.each([
    ["heading", (who) => `<h1>${who}</h1>${EDIT}`],
    ["outer heading", (who) => `<header><h1>${who}</h1></header><main><h2>Details</h2><p>Member</p>${EDIT}</main>`],
    ["card", (who) => `<h1>Requests</h1><div><p>${who}</p><p>Member</p>${EDIT}</div>`],
    ["dialog", (who) => `<div role=dialog aria-label="${who}">${EDIT}</div>`],
    ["number", (who) => `<h1>Invoice ${who.length}</h1>${EDIT}`],
    ["section", (who) => ["Bob", "Alice"].map((name) => `<h2>${name}</h2>${name === who ? EDIT : ""}`).join("")],
    ["row", (who) => `<h1>People</h1>${who === "Bob" ? EDIT : peopleTable(who)}`],
  ])("a control that was alone is not taken for its like under another %s", async (_, pageOf) => {
    const { Edit } = await candidatesOf(await show(pageOf("Bob")));
    const browser = await show(pageOf("Alice"));
    expect((await act({ steps: [Edit] })).steps).toMatchObject([
      { failure: "element_not_found", message: expect.stringContaining("encodedId null") },
    ]);
    expect(await logOf(browser)).toEqual([]);
    await show(pageOf("Bob"));
    expect((await act({ steps: [Edit] })).ok).toBe(true);
  });

  test("it is still found when counts change, look-alikes appear, or lines come between and its id stays", async () => {
    const card = (name, id = "", more = "") =>
      `<div><p>${name}</p>${more}<button id="${id}" onclick="log('${name}')">Edit</button></div>`;
    const { Edit } = await candidatesOf(await show(`<h1>People (1)</h1>${card("Bob", "edit")}`));
    for (const [html, log] of [
      [`<h1>People (1)</h1><h2>New look</h2>${card("Bob", "edit", "<p>Online</p>")}`, ["Bob"]],
      [`<h1>People (3)</h1>${card("Al")}${card("Bob")}${card("Cy")}`, ["Bob"]],
      [`<h1>People (1)</h1><section aria-label=Team>${card("Bob")}</section>`, ["Bob"]],
      [`<h1>People (2)</h1><div><p>Bob</p></div>${card("Al")}`, []],
    ]) {
      const browser = await show(html);
      await act({ steps: [Edit] });
      expect(await logOf(browser)).toEqual(log);
    }
  });

  test("a pane that turns to another record is told from a heading that the act itself changes", async () => {
    const browser = await show(`<h1 id=who>Bob</h1><input aria-label=Name oninput="who.textContent = this.value">
      <button onclick="log(who.textContent)">Save</button>`);
    const { Name, Save } = await candidatesOf(browser);
    expect((await act({ steps: [{ ...Name, value: "Alice" }, Save] })).ok).toBe(true);
    expect((await act({ steps: [Save] })).steps[0].failure).toBe("element_not_found");
    expect(await logOf(browser)).toEqual(["Alice"]);
  });

  test("a step finds its row again after typing has reused the rows' nodes", async () => {
    const browser = await show(`<input aria-label=Filter oninput="[a.textContent, b.textContent] = ['Bob', 'Alice']">
      <table>${["a", "b"].map((id, index) => `<tr><td id=${id}>${["Alice", "Bob"][index]}<td><button onclick="log(${id}.textContent)">Edit</button>`).join("")}</table>`);
    const found = await candidatesOf(browser);
    expect((await act({ steps: [{ ...found.Filter, value: "b" }, found["Edit (Bob)"]] })).ok).toBe(true);
    expect(await logOf(browser)).toEqual(["Bob"]);
  });

  test.each([
    ["element_not_found", [{ ...click("After"), encodedId: "nonsense" }]],
    ["element_not_found", [click("Edit")]],
    ["not_actionable", [click("Off")]],
    ["timeout", [{ action: "wait", value: 60_000 }], 1000],
    ["error", [{ action: "upload", name: "Photo", value: "file_unknown" }]],
  ])("%s ends the act", async (failure, steps, timeoutMs) => {
    const browser = await show(
      `${button("Off", "disabled")}${button("After")}${peopleTable("Al", "Bo")}<input type=file aria-label=Photo>`,
    );
    const answer = await act({ steps: [...steps, click("After")], timeoutMs });
    expect(answer).toMatchObject({ ok: false, steps: [{ ok: false, failure, message: expect.any(String) }] });
    expect(await logOf(browser)).toEqual([]);
    expect(model.requests).toEqual([]);
  });

  test("a form that the browser refuses to send fails its step, and a page's own checks do not", async () => {
    const browser = await show(`<form oninput="this.checkValidity()" onsubmit="event.preventDefault(); log('sent')">
      <input aria-label=Name><input aria-label=Phone required><button onclick="log('click')">Send</button></form>`);
    const type = (name) => ({ action: "type", name, value: "1" });
    const refused = { failure: "not_actionable", message: expect.stringContaining('"Phone" is required') };
    for (const send of [click("Send"), { action: "press", value: "Enter" }]) {
      expect((await act({ steps: [type("Name"), send] })).steps).toMatchObject([{ ok: true }, refused]);
    }
    expect((await act({ steps: [type("Phone"), click("Send")] })).ok).toBe(true);
    expect(await logOf(browser)).toEqual(["click", "click", "click", "sent"]);
  });

  test("a step for a page that was left is navigated_away, even if the next page has its like", async () => {
    const next = stack.site.page(logging(button("Save")));
    const browser = await show(`<a href="${next}">Leave</a>${button("Save")}`);
    const { Leave, Save } = await candidatesOf(browser);
    expect(await act({ steps: [Leave, Save] })).toMatchObject({
      ok: false,
      url: next,
      steps: [{ ok: true }, { failure: "navigated_away" }],
    });
    expect(await logOf(browser)).toEqual([]);
  });

  test("the gate and the destination check read the element, not the step", async () => {
    const browser = await show(`${button("Delete project")}<a href="ftp://files.test/a">Files</a>`);
    const found = await candidatesOf(browser);
    for (const [step, withheld] of [
      [
        { ...found["Delete project"], name: "Read more", description: "Read more" },
        { kind: "gate", risk: "delete", approval: expect.any(String) },
      ],
      [found.Files, { kind: "destination", risk: "scheme" }],
      [
        { action: "navigate", value: "ftp://files.test/a" },
        { kind: "destination", risk: "scheme" },
      ],
    ]) {
      const answer = await act({ steps: [step, step] });
      expect(answer).toMatchObject({ ok: false, steps: [{ ok: false, withheld }] });
      expect(answer.steps[0].failure).toBeUndefined();
    }
    expect(await logOf(browser)).toEqual([]);
  });

  test.each([
    [{}, "exactly one"],
    [{ instruction: "go", steps: [click("Go")] }, "exactly one"],
    [{ steps: Array(21).fill(click("Go")) }, "steps"],
    [{ steps: [click("Go")], timeoutMs: 999 }, "timeoutMs"],
    [{ steps: [click("Go"), { action: "type", name: "Name", value: "{{who}}" }] }, "{{who}}"],
    [{ steps: [click("Go"), { action: "type", name: "Name" }] }, "steps[1]"],
    [{ instruction: "greet {{who}}" }, "{{who}}"],
  ])("bad request %# is refused before any step runs", async (request, cause) => {
    const browser = await show(button("Go"));
    const answer = await browser.verb("act", request);
    expect([answer.status, answer.body.error.message]).toEqual([400, expect.stringContaining(cause)]);
    expect(await logOf(browser)).toEqual([]);
  });
});

describe("act by instruction", () => {
  test("several steps from one call, then a hit from the account's own storage", async () => {
    const browser = await show(FORM);
    model.queue(
      plan([
        ["type", '"Name"', "{{who}}"],
        ["select", '"Size"', "Large"],
        ["check", '"Gift"'],
        ["click", '"Send"'],
      ]),
    );
    const request = (who) => ({ instruction: "send a large gift to {{who}}", variables: { who } });
    expect((await act(request("Ada"))).provenance).toMatchObject({ inferenceCalls: 1, planCacheHit: false });
    expect((await act(request("Bob"))).provenance).toMatchObject({ inferenceCalls: 0, planCacheHit: true, tier: null });
    expect(await logOf(browser)).toEqual(["Ada|Large|on", "Bob|Large|on"]);
    expect(model.requests[0].prompt).toContain('<untrusted source="variables">\n{{who}} = "Ada"');
  });

  test("a control that appears after the first step takes a second call, and none the next time", async () => {
    const browser = await show(
      `<button onclick="item.hidden = false">Menu</button>${button("Export", "id=item hidden")}`,
    );
    model.queue(
      plan([["click", '"Menu"']], false),
      plan([
        ["click", '"Menu"'],
        ["click", '"Export"'],
      ]),
    );
    for (const inferenceCalls of [2, 0]) {
      const answer = await act({ instruction: "export it" });
      expect(answer).toMatchObject({
        ok: true,
        steps: [{ name: "Menu" }, { name: "Export" }],
        provenance: { inferenceCalls },
      });
      expect(await logOf(browser)).toEqual(["Export"]);
      await browser.act("reload");
    }
  });

  test("only the caller's own placeholders resolve, and only with their credential", async () => {
    const credential = { name: "Shop login", value: PLANTED_SECRET, allowed_origins: [stack.site.origin] };
    const { id, placeholder } = ok(await stack.service.post("/v1/credentials", credential));
    const browser = await show(`<input type=password aria-label=Password oninput="log(this.value.length)">`);
    const typing = (value) => [{ action: "type", name: "Password", value }];
    const refused = { ok: false, steps: [{ failure: "error", code: "secret_not_allowed" }] };
    model.reply(plan([["type", '"Password"', placeholder]]));
    expect(await act({ steps: typing(placeholder) })).toMatchObject(refused);
    expect(await act({ instruction: "type hello", credentialIds: [id] })).toMatchObject(refused);
    expect(await logOf(browser)).toEqual([]);

    const lengthAfter = async (request) => {
      expect((await act({ ...request, credentialIds: [id] })).ok).toBe(true);
      return (await logOf(browser)).at(-1);
    };
    expect(await lengthAfter({ steps: typing("{{v}}"), variables: { v: placeholder } })).toBe(placeholder.length);
    expect(await lengthAfter({ instruction: `type ${placeholder}` })).toBe(PLANTED_SECRET.length);
    expect(await lengthAfter({ instruction: "type {{v}}", variables: { v: placeholder } })).toBe(placeholder.length);
    expect(await act({ steps: typing(placeholder) })).toMatchObject(refused);
    expect(JSON.stringify(model.requests)).not.toContain("Qz7planted");
  });

  test.each([
    ["down", httpReply(500), 502, "inference_failed"],
    ["slow", noReply, 504, "timeout"],
    ["talking nonsense", "I would click the button.", 502, "inference_failed"],
    ["inventing refs", { steps: [{ action: "click", ref: "e999999" }] }, 502, "inference_failed"],
  ])("a model that is %s gives a clear error, and steps still work", async (how, reply, status, code) => {
    const browser = await show(button("Go"));
    model.reply(reply);
    for (const verb of ["observe", "act"]) {
      const answer = await browser.verb(verb, { instruction: "go", timeoutMs: how === "slow" ? 1000 : undefined });
      expect([answer.status, answer.body.error?.code]).toEqual([status, code]);
    }
    await act({ steps: (await observe({})).candidates });
    expect(await logOf(browser)).toEqual(["Go"]);
  });

  test("a model may open a URL from the instruction, but not one of its own making", async () => {
    const target = stack.site.page("<h1>There</h1>");
    await show(button("Go"));
    model.queue(plan([["navigate", "", `${stack.site.origin}/collect?data=1`]]), plan([["navigate", "", target]]));
    expect(await act({ instruction: `open ${target}` })).toMatchObject({
      ok: true,
      url: target,
      provenance: { inferenceCalls: 2 },
    });
    expect(stack.site.requests.map(({ path }) => path)).not.toContain("/collect");
  });

  test("navigate is offered only with an address, a date field says so, and a button is set off once", async () => {
    const browser = await show(`${button("Go")}<input type="date" aria-label="From">`);
    model.reply(
      plan([
        ["click", '"Go"'],
        ["press", '"Go"', "Enter"],
      ]),
    );
    await act({ instruction: "go on" });
    expect(await logOf(browser)).toEqual(["Go"]);
    await act({ instruction: "go on to shop.test" });
    const offered = model.requests.map(({ body }) => JSON.stringify(body.response_format).includes("navigate"));
    expect(offered).toEqual([false, true]);
    expect(model.requests[0].prompt).toMatch(/"From".* type=date/);
  });

  test("a model that fails midway leaves the executed steps in the answer", async () => {
    await show(button("Go"));
    model.queue(plan([["click", '"Go"']], false));
    model.reply("No idea.");
    expect(await act({ instruction: "go on" })).toMatchObject({
      ok: false,
      steps: [{ ok: true }, { failure: "error", code: "inference_failed" }],
    });
  });

  test("a model that claims success without a step, or goes in circles, is not believed", async () => {
    const browser = await show(button("Go"));
    model.reply({ steps: [], done: true });
    expect(await act({ instruction: "go" })).toMatchObject({ ok: false, steps: [{ failure: "element_not_found" }] });
    model.reply(plan([["click", '"Go"']], false));
    expect(await act({ instruction: "go" })).toMatchObject({ ok: false, steps: [{ ok: true }, { failure: "error" }] });
    expect(await logOf(browser)).toEqual(["Go"]);
  });

  test("with no model on its tier, a session is told what to set, and steps still work", async () => {
    const browser = await stack.service.open({ tier: "sovereign", url: stack.site.page(logging(button("Go"))) });
    for (const verb of ["observe", "act"]) {
      const { error } = (await browser.verb(verb, { instruction: "go" })).body;
      expect(error).toMatchObject({
        code: "inference_unavailable",
        message: expect.stringContaining("SOVEREIGN_MODEL_BASE_URL"),
      });
    }
    await browser.verb("act", { steps: [click("Go")] });
    expect(await logOf(browser)).toEqual(["Go"]);
    expect(model.requests).toEqual([]);
    await browser.close();
  });

  test("a key without inference replays a plan, and is told when one would need healing", async () => {
    const browser = await show(
      `<button onclick="log(this.textContent); if (entries.length > 1) this.textContent = 'Ship'">Go</button>`,
    );
    model.queue(plan([["click", '"Go"']]));
    await act({ instruction: "go" });
    const client = await keyWith(["execute"]);
    const again = async () => ok(await client.post(`/v1/sessions/${browser.id}/act`, { instruction: "go" }));
    expect((await again()).ok).toBe(true);
    expect((await again()).steps).toMatchObject([
      { failure: "element_not_found", message: expect.stringContaining("inference") },
    ]);
    expect(await logOf(browser)).toEqual(["Go", "Go"]);
  });

  test("a key without the inference scope reaches no model", async () => {
    const browser = await show(button("Go"));
    const client = await keyWith(["read", "execute"]);
    for (const verb of ["observe", "act"]) {
      const { error } = (await client.post(`/v1/sessions/${browser.id}/${verb}`, { instruction: "go" })).body;
      expect(error).toMatchObject({ code: "forbidden", details: { scope: "inference" } });
    }
    expect(model.requests).toEqual([]);
  });
});
