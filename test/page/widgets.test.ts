// Widely used UI libraries, driven by the tree alone. Each page reports its application's own state in its title.
import path from "node:path";
import { build } from "esbuild";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isAnotherNumber } from "../../src/page/act/typed-text.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

async function show(fixture) {
  const { outputFiles } = await build({
    entryPoints: [path.join(import.meta.dirname, "../fixtures/widgets", fixture)],
    bundle: true,
    minify: true,
    jsx: "automatic",
    loader: { ".ttf": "empty" },
    outdir: "unwritten",
    write: false,
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  return stack.show(`<style>${style ?? ""}</style><div id=app></div><script>${script}</script>`);
}

const state = (observation) => JSON.parse(observation.title);
const refOfRole = (browser, role) => browser.last.targets.find((target) => target.role === role).ref;
const select = (browser, name, ...values) => browser.act("select", { ref: browser.ref(name), values });
async function refusal(browser, type, name, params) {
  const { status, body } = await browser.attempt(type, { ref: browser.ref(name), ...params });
  expect(status, body.tree).toBe(422);
  return body.error.message;
}

test("React: a controlled form", async () => {
  const browser = await show("react-form.jsx");
  await browser.type("Name", "Zoë 👩‍🚀");
  await browser.type("Code", "ab-1", { slowly: true });
  expect(await refusal(browser, "type", "Digits", { text: "abc" })).toContain("did not accept");
  await browser.type("Notes", "one\ntwo");
  await browser.type("Day", "2026-03-04");
  await select(browser, "Plan", "Professional");
  await browser.click("News");
  await browser.click("L");
  expect(state(await browser.click("Save"))).toEqual({
    name: "Zoë 👩‍🚀",
    code: "AB-1",
    digits: "12",
    notes: "one\ntwo",
    day: "2026-03-04",
    plan: "pro",
    news: true,
    size: "L",
  });
});

test("Quill: text is replaced, formatted and cleared", async () => {
  const browser = await show("quill.js");
  expect(browser.last.tree).toContain('value="Old draft\\nSecond line"');
  expect(state(await browser.type("Message", "Hello\nworld"))).toEqual([{ insert: "Hello\nworld\n" }]);
  await browser.click("bold");
  expect(state(await browser.act("insert_text", { text: "!" }))).toEqual([
    { insert: "Hello\nworld" },
    { insert: "!", attributes: { bold: true } },
    { insert: "\n" },
  ]);
  expect(state(await browser.type("Message", ""))).toEqual([{ insert: "\n" }]);
});

test("Quill: a text that is cut short fails, and leaves the draft as it was", async () => {
  const browser = await show("quill.js");
  await browser.type("Message", "Dear");
  await browser.click("bold");
  const draft = state(await browser.act("insert_text", { text: " Ada" }));
  expect(await refusal(browser, "type", "Message", { text: `${"long ".repeat(30)}\nend` })).toContain("did not accept");
  expect(state(await browser.observe())).toEqual(draft);
});

const CODE = 'if (a) {\n  say("hi");\n    [1]\n}';

test("Monaco: the model holds exactly the text, in both of its input modes", async () => {
  const browser = await show("monaco.js");
  for (const name of ["Modern", "Classic"]) expect(decodeURI(state(await browser.type(name, CODE))[name])).toBe(CODE);
  expect(await refusal(browser, "type", "Locked", { text: "new" })).toContain("did not accept");
});

test("xterm.js: a command arrives once, and one that is not echoed is no failure", async () => {
  const browser = await show("xterm.js");
  const run = (text) => browser.type("Terminal input", text, { submit: true });
  expect((await run("echo 'A-b' é|wc")).errors).toEqual([]);
  await run("sudo");
  const silent = await run("word");
  expect(decodeURI(state(silent))).toBe("echo 'A-b' é|wc\rsudo\rword\r");
  expect(silent.errors).toMatchObject([{ kind: "unconfirmed" }]);
});

test("Tom Select: the form holds exactly the values asked for, or what it held", async () => {
  const browser = await show("tom-select.js");
  await select(browser, "Plain", "Oak", "Elm");
  await select(browser, "Buttons", "t2");
  expect(await refusal(browser, "select", "Two", { values: ["Elm", "Fir", "Oak"] })).toContain("It was put back");
  expect(await refusal(browser, "select", "One", { values: ["Elm", "Fir"] })).toContain("exactly one");
  expect(state(await browser.observe())).toBe("plain=t1&plain=t3&buttons=t2&two=t0&one=t0");
});

test("Fomantic UI: drop-downs without ARIA are chosen from, and their old labels removed", async () => {
  const browser = await show("fomantic.js");
  const [, area, labels] = browser.last.targets.filter(({ role }) => role === "combobox").map(({ ref }) => ref);
  await browser.act("select", { ref: area, values: ["Docs"] });
  await browser.act("select", { ref: labels, values: ["Feature", "Docs"] });
  const chosen = await browser.act("select", { ref: labels, values: ["Bug"] });
  expect(state(chosen)).toBe("kind=&area=2&labels=1&topics=1");
});

test("CodeMirror: a document longer than what is drawn is replaced exactly", async () => {
  const browser = await show("codemirror.js");
  expect(browser.last.tree).not.toMatch(/^ *"\d+"$/m);
  const ref = refOfRole(browser, "textbox");
  for (const text of ['if (a) {\n  say("hi");\n}', ""]) {
    // Key by key, it would close the brackets itself.
    const lines = state(await browser.act("type", { ref, text, slowly: true })).map(decodeURI);
    expect(lines.join("\n")).toBe(text);
  }
});

test("react-select: single, multiple, unsearchable and loaded on demand", async () => {
  const browser = await show("react-select.jsx");
  expect(await refusal(browser, "select", "Flavour", { values: ["Lemon"] })).toContain(
    '"Chocolate", "Mint", "Vanilla"',
  );
  await browser.click("Flavour");
  expect(state(await browser.click("Vanilla"))).toEqual({ flavour: ["vanilla"] });
  await select(browser, "Flavour", "mint");
  await select(browser, "Toppings", "Cherry");
  expect(state(await select(browser, "Toppings", "Nuts")).toppings).toEqual(["nuts"]);
  await select(browser, "Toppings", "Nuts", "Cherry");
  await select(browser, "Cone", "Cup");
  expect(state(await select(browser, "City", "Osaka"))).toEqual({
    flavour: ["mint"],
    toppings: ["nuts", "cherry"],
    cone: ["cup"],
    city: ["osaka"],
  });
});

test("flatpickr: a day is picked from the calendar, or typed where that is allowed", async () => {
  const browser = await show("flatpickr.js");
  expect(await refusal(browser, "type", "Arrival", { text: "2026-03-09" })).toContain("read-only");
  await browser.click("Arrival");
  await select(browser, "Month", "April");
  expect(state(await browser.click("April 15, 2026"))).toEqual({ arrival: "Wed Apr 15 2026" });
  expect(state(await browser.type("Departure", "2026-05-01", { submit: true }))).toEqual({
    departure: "Fri May 01 2026",
  });
});

test("Shoelace: a form of web components, sent from a dialog", async () => {
  const browser = await show("shoelace.js");
  expect(browser.last.targets.map(({ name }) => name).join()).toBe(
    "Name,Team,Days,Remove,Remove,Terms,Alerts,Small,Large,Review",
  );
  await browser.type("Name", "Ada");
  await select(browser, "Team", "Sales");
  await select(browser, "Days", "Tue", "Wed");
  for (const name of ["Terms", "Alerts", "Large", "Review"]) await browser.click(name);
  expect(browser.last.targets.map(({ name }) => name)).toEqual(["Close", "Send"]);
  const sent = state(await browser.click("Send"));
  expect(sent.split("&").sort()).toEqual([
    "alerts=on",
    "days=tue",
    "days=wed",
    "name=Ada",
    "size=l",
    "team=sales",
    "terms=on",
  ]);
});

test("Bootstrap: each answer shows the modal at the end of its animation", async () => {
  const browser = await show("bootstrap.js");
  expect((await browser.click("Rename")).targets.map(({ name }) => name)).toEqual(["Close", "File name", "Save"]);
  await browser.type("File name", "plan.txt");
  expect(state(await browser.click("Save"))).toEqual({ closedWith: "plan.txt" });
  expect(browser.last.targets.map(({ name }) => name)).toEqual(["Rename"]);
});

test("TanStack Virtual: a row is scrolled to, and a recycled row's ref is refused", async () => {
  const browser = await show("virtual-list.jsx");
  const buttonOf = (order) => new RegExp(`"Order ${order}"\\n *\\[ref=(\\w+)\\] button`).exec(browser.last.tree)[1];
  const early = buttonOf(3);
  await browser.act("scroll", { ref: browser.last.scrollables[0].ref, delta_y: 2000 });
  expect((await browser.attempt("click", { ref: early })).body.error?.code).toBe("element_not_found");
  expect(state(await browser.act("click", { ref: buttonOf(53) }))).toEqual({ opened: 53 });
  // It is drawn but out of view, and scrolling to it hands its node to another order.
  expect(state(await browser.act("click", { ref: buttonOf(58) }))).toEqual({ opened: 58 });
});

test("IMask: masks take bare and formatted text, and refuse what they drop", async () => {
  const browser = await show("imask.js");
  expect(state(await browser.type("Phone", "2025550143")).Phone).toBe("12025550143");
  expect(state(await browser.type("Phone", "+1 (303) 555-0188")).Phone).toBe("13035550188");
  expect(state(await browser.type("Amount", "1234.5")).Amount).toBe("1234.5");
  expect(await refusal(browser, "type", "Phone", { text: "call me" })).toContain("did not accept");
  expect(state(await browser.observe())).toEqual({ Phone: "13035550188", Amount: "1234.5" });
});

test("Radix: a menu that opens on the press, with a submenu", async () => {
  const browser = await show("radix-menu.jsx");
  await browser.click("Actions");
  expect(await refusal(browser, "click", "Archive")).toContain("disabled");
  await browser.click("Share");
  expect(state(await browser.click("By email"))).toBe("By email");
  expect(state(await select(browser, "Actions", "Duplicate"))).toBe("Duplicate");
});

describe("patterns of other libraries, reduced", () => {
  const OPTIONS = ["Ash", "Elm", "Oak"].map((name) => `<div role=option aria-selected=false>${name}</div>`).join("");
  const REPORT = 'document.title = [...list.querySelectorAll("[aria-selected=true]")].map((o) => o.textContent)';
  const dropDown = (
    attributes,
    onPick,
  ) => `<div id=box role=combobox tabindex=0 aria-label=Tree aria-expanded=false aria-controls=list>Pick</div>
    <div id=list role=listbox hidden ${attributes}>${OPTIONS}</div>
    <script>
      const show = (isOpen) => { list.hidden = !isOpen; box.ariaExpanded = isOpen };
      box.onclick = () => show(list.hidden);
      document.onkeydown = ({ key }) => { if (key === "Escape") list.hidden ? document.title = "dialog closed" : show(false) };
      list.onclick = ({ target }) => { ${onPick} };
    </script>`;

  test("a list of several ends with exactly the values given, and closed", async () => {
    const browser = await stack.show(
      dropDown("aria-multiselectable=true", `target.ariaSelected = target.ariaSelected !== "true"; ${REPORT}`),
    );
    expect((await select(browser, "Tree", "Ash", "Elm")).title).toBe("Ash,Elm");
    expect((await select(browser, "Tree", "Elm", "Oak")).title).toBe("Elm,Oak");
    expect(browser.last.tree).toContain("[collapsed]");
  });

  test("a list of one refuses two values, and gets no Escape once it has closed", async () => {
    const browser = await stack.show(dropDown("", `target.ariaSelected = true; show(false); ${REPORT}`));
    expect(await refusal(browser, "select", "Tree", { values: ["Ash", "Elm"] })).toContain("exactly one");
    expect((await select(browser, "Tree", "Oak")).title).toBe("Oak");
  });

  test("a choice that sends the page elsewhere is done", async () => {
    const next = stack.site.page("<title>Arrived</title>");
    const browser = await stack.show(
      dropDown("", `setTimeout(() => location = "${next}", 20); setTimeout(show, 400, false)`),
    );
    expect((await select(browser, "Tree", "Oak")).title).toBe("Arrived");
  });

  test("a list that ignores the click is not a success", async () => {
    const browser = await stack.show(dropDown("", ""));
    expect(await refusal(browser, "select", "Tree", { values: ["Ash"] })).toContain("did not take");
  });

  test("a widget's backing select and its display of the choice are not what is chosen from", async () => {
    const browser = await stack.show(`<style>#list :first-child::after { content: " Press to select" }</style>
      <label for=native>Tree</label><select id=native tabindex=-1 style="position:absolute;width:1px;height:1px"><option>Ash</select>
      <div id=box role=combobox aria-expanded=false style="position:relative" onclick="list.hidden = false; this.ariaExpanded = true">
        <div role=listbox><div role=option aria-selected=true>Oak</div></div>
        <div id=list role=listbox hidden style="position:absolute" onclick="document.title = event.target.textContent">${OPTIONS}</div></div>`);
    expect(browser.last.tree).toMatch(/^"Tree"\n\[ref=\w+\] combobox \[collapsed\]/);
    expect((await browser.act("select", { ref: refOfRole(browser, "combobox"), values: ["Ash"] })).title).toBe("Ash");
  });

  test("an editor that draws its own text gets it whole, and a read-only one refuses", async () => {
    const editor = (name) =>
      `<div style="height:60px"><div role=textbox aria-label=${name} style="width:0;height:0"></div><pre>old text</pre></div>`;
    const browser = await stack.show(`${editor("Code")}${editor("Locked")}<script>
      const [code, locked] = document.querySelectorAll("[role=textbox]");
      for (const field of [code, locked]) {
        field.editContext = new EditContext();
        field.onkeydown = (event) => event.ctrlKey && event.preventDefault();
        field.addEventListener("paste", (event) => {
          event.preventDefault();
          if (field === code) document.title = encodeURI(code.nextSibling.textContent = event.clipboardData.getData("text/plain"));
        });
      }</script>`);
    expect(decodeURI((await browser.type("Code", "if (a) {\n  b();\n}")).title)).toBe("if (a) {\n  b();\n}");
    expect(await refusal(browser, "type", "Locked", { text: "new" })).toContain("did not accept");
  });

  test("a field that passes its text on unseen gets it once, and is no failure", async () => {
    const browser = await stack.show(`<div style="height:60px"><textarea aria-label=Shell style="opacity:0"
      oninput="location.hash += value; value = ''"></textarea></div>`);
    const { url, outcome } = await browser.type("Shell", "uptime");
    expect([new URL(url).hash, outcome.verdict]).toEqual(["#uptime", "unknown"]);
  });

  test("a drawn slider is stepped to a value, or put back", async () => {
    const browser =
      await stack.show(`<div role=slider tabindex=0 aria-label=Volume aria-valuemin=0 aria-valuemax=100 aria-valuenow=20
      onkeydown="document.title = this.ariaValueNow -= { ArrowUp: -5, ArrowDown: 5 }[event.key]">o</div>`);
    expect((await browser.type("Volume", "45")).title).toBe("45");
    expect(await refusal(browser, "type", "Volume", { text: "12" })).toContain("led to 10");
    expect(await refusal(browser, "type", "Volume", { text: "101" })).toContain("from 0 to 100");
    expect((await browser.observe()).title).toBe("45");
  });

  test("an image map's area is clicked, and is not listed without its picture", async () => {
    const map = (name, source) => `<img usemap=#${name} src="${source}" width=200 height=100><map name=${name}>
      <area href=# alt=${name} shape=circle coords=150,50,20 onclick="document.title = this.alt"></map>`;
    const browser = await stack.show(
      `<div style="height:2000px"></div>${map("East", "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>")}${map("Lost", "data:,")}`,
    );
    expect(browser.last.targets.map(({ name }) => name)).toEqual(["East"]);
    expect((await browser.click("East")).title).toBe("East");
  });

  test.each([
    ["drops the decimal point", "this.value = this.value.replace(/\\D/g, '')", "12.50"],
    ["drops the sign", "this.value = this.value.replace('-', '')", "-5"],
    ["keeps the old text", "this.value = '4711' + this.value.replace('4711', '')", "hello"],
    ["is redrawn with its old value", "this.outerHTML = this.outerHTML", "hello"],
  ])("typing is no success in a field that %s", async (_, onInput, text) => {
    const browser = await stack.show(
      `<input aria-label=Field value=4711 oninput="const field = this; queueMicrotask(function () { ${onInput} }.bind(field))">`,
    );
    expect(await refusal(browser, "type", "Field", { text })).toContain("did not accept");
    expect((await browser.observe()).tree).toContain('value="4711"');
  });

  test("a validation message does not quote a password that has been revealed", async () => {
    const browser = await stack.show(`<form><input id=field type=password aria-label=Password>
      <button onclick="field.type = 'email'">Send</button></form>`);
    await browser.type("Password", "hunter2");
    const { errors } = await browser.click("Send");
    expect(errors).toEqual([{ kind: "validation", message: 'The textbox "Password" is not valid' }]);
  });

  test("an amount is the same number however it is grouped, and another once it is shifted", () => {
    const locales = fc.constantFrom("en-US", "de-DE", "fr-FR");
    fc.assert(
      fc.property(fc.integer({ min: -1e9, max: 1e9 }).filter(Boolean), locales, (cents, locale) => {
        const { format } = new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" });
        const typed = (cents / 100).toFixed(2);
        return !isAnotherNumber(typed, format(cents / 100)) && isAnotherNumber(typed, format(cents));
      }),
      { seed: 1 },
    );
  });

  test.each([
    ["redrawn", "rows.innerHTML = rows.innerHTML", 200, "deleted Bob"],
    [
      "given to other content",
      "rows.querySelectorAll('span').forEach((name, index) => { name.textContent = ['Alice', 'Bob'][index] })",
      422,
      "",
    ],
  ])("a row that is %s as a field loses the focus is never mistaken", async (_, onChange, status, title) => {
    const browser = await stack.show(`<input aria-label=Sort onchange="${onChange}">
      <ul id=rows onclick="document.title = 'deleted ' + event.target.previousSibling.textContent">
      <li><span>Bob</span><button>Delete</button><li><span>Alice</span><button>Delete</button></ul>`);
    await browser.type("Sort", "name");
    expect((await browser.attempt("click", { ref: refOfRole(browser, "button") })).status).toBe(status);
    expect((await browser.observe()).title).toBe(title);
  });
});
