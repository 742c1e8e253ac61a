import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { click, runToEnd } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";
import { candidatesOf, logging, logOf } from "../support/verbs.ts";

const stack = useStack();
const show = (html) => stack.show(logging(html));
const act = async (...steps) => ok(await stack.browser.verb("act", { steps }));
const refusalOf = async (ref) => (await stack.browser.attempt("click", { ref })).body.error;
const ARCHIVE = `<button onclick="log(record.textContent)">Archive</button>`;

/** The page changes when the site answers it, so that no action of ours lies between the observation and the click. */
async function showChanging(html, change) {
  const [go, changed] = [Promise.withResolvers(), Promise.withResolvers()];
  const poll = stack.site.page((_, response) => void go.promise.then(() => response.end()));
  const done = stack.site.page(() => changed.resolve() ?? "");
  const browser = await show(`${html}<script>
    new EventSource("${poll}").onerror = function () { this.close(); ${change}; fetch("${done}") }</script>`);
  return { browser, change: () => go.resolve() ?? changed.promise };
}

describe("a lone button whose record changes", () => {
  const RECORD = "<p id=record>Case 7</p>";
  test.each([
    ["before it", `<div>${RECORD}${ARCHIVE}</div>`],
    ["after it", `<div><div>${ARCHIVE}</div>${RECORD}</div>`],
    ["on the bare page", `<h1>Cases</h1>${RECORD}${ARCHIVE}`],
    [
      "above a bar with words of its own",
      `<div><h2>Case</h2>${RECORD}<div><small>Esc to close</small>${ARCHIVE}</div></div>`,
    ],
    [
      "in a drawer's header",
      `<div class=drawer><header>${RECORD}<button>Close</button></header><footer>${ARCHIVE}</footer></div>`,
    ],
    ["in a form", `<form onsubmit="return false">${RECORD}<textarea aria-label=Reason></textarea>${ARCHIVE}</form>`],
  ])("is refused by ref and by encodedId: %s", async (_, html) => {
    const { browser, change } = await showChanging(html, 'record.textContent = "Case 8"');
    const [ref, { Archive }] = [browser.ref("Archive"), await candidatesOf(browser)];
    await change();
    expect(await refusalOf(ref)).toMatchObject({
      message: expect.stringMatching(/Case 7.*has become.*Case 8/),
      details: { effect: "none" },
    });
    expect((await act(Archive)).steps).toMatchObject([{ failure: "element_not_found", details: { effect: "none" } }]);
    await browser.observe();
    expect(browser.ref("Archive")).not.toBe(ref);
    expect((await browser.click("Archive")).title).toBe('["Case 8"]');
  });

  test("is refused after its own click has brought up the next one, and after a drawer is opened for another", async () => {
    const browser =
      await show(`<ul>${["Ash", "Elm"].map((name) => `<li>${name} <button onclick="drawer.hidden = false; record.textContent = '${name}'">Open ${name}</button>`).join("")}</ul>
      <div id=drawer hidden><p id=record></p><button onclick="log(record.textContent); record.textContent = 'Oak'">Archive</button></div>`);
    await browser.click("Open Ash");
    const forAsh = browser.ref("Archive");
    await browser.click("Open Elm");
    const forElm = browser.ref("Archive");
    expect((await refusalOf(forAsh)).code).toBe("element_not_found");
    await browser.act("click", { ref: forElm });
    expect((await refusalOf(forElm)).code).toBe("element_not_found");
    expect(await logOf(browser)).toEqual(["Elm"]);
  });

  test("is refused when only the values of its form say so", async () => {
    const form = `<form onsubmit="return false"><input id=who aria-label=Name value=Ash><button onclick="log(who.value)">Save</button></form>`;
    const { browser, change } = await showChanging(form, 'who.value = "Elm"');
    await change();
    expect((await refusalOf(browser.ref("Save"))).code).toBe("element_not_found");
  });
});

test.each([true, false])(
  "a lone row's button is refused once a row before it has taken its node (read again: %s)",
  async (reads) => {
    const turn = Promise.withResolvers();
    const row = (title) =>
      `<div>${title}</div><div><button onclick="log(parentNode.previousSibling.textContent)">Edit</button></div>`;
    const browser =
      await show(`<div id=rows>${row("Ticket 7")}</div><script>fetch("${stack.site.page(() => turn.promise)}").then(() => {
    rows.append(...rows.cloneNode(true).childNodes); rows.firstChild.textContent = "Ticket 8" })</script>`);
    const ref = browser.ref("Edit");
    turn.resolve("");
    if (reads) while (!(await browser.observe()).tree.includes("Ticket 8"));
    else while (!(await browser.act("text")).text.includes("Ticket 8"));
    expect((await browser.attempt("click", { ref })).status).toBe(422);
    expect(await logOf(browser)).toEqual([]);
  },
);

test("a like button in another view is another button, and the site's navigation is the same", async () => {
  const browser =
    await show(`<nav><button onclick="history.pushState(null, '', '/posts/' + ++this.value)" value=0>Next post</button></nav>
    <main><button onclick="log(location.pathname)">Like</button></main>`);
  const [next, like] = [browser.ref("Next post"), browser.ref("Like")];
  await browser.act("click", { ref: next });
  expect((await refusalOf(like)).message).toContain("another view");
  await browser.act("click", { ref: next });
  expect((await browser.click("Like")).title).toBe('["/posts/2"]');
});

test("a key pressed without a ref does not make a reused row's old ref good again", async () => {
  const row = (name) =>
    `<li><b>${name}</b> <button onclick="log(this.previousElementSibling.textContent)">Drop</button>`;
  const swap = 'document.querySelector("button").focus(); document.querySelector("b").textContent = "Oak"';
  const { browser, change } = await showChanging(`<ul>${row("Ash")}${row("Elm")}</ul>`, swap);
  const { ref } = browser.last.targets[0];
  await change();
  await browser.act("press", { key: "ArrowDown" });
  expect((await refusalOf(ref)).code).toBe("element_not_found");
});

test("controls keep their refs while a preview, a counter and a result line change around them", async () => {
  const form = (
    title,
  ) => `<form onsubmit="return false" oninput="shown.value = body.value; lastElementChild.textContent = body.value.length > 3 ? 'Good' : 'Short'">
    <h2>${title}</h2><input name=body aria-label="${title} text"><output name=shown></output><button onclick="log('${title}')">Post</button><p>Empty</p></form>`;
  const browser = await show(`${form("News")}${form("Blog")}
    <div><button onclick="said.textContent = 'Said ' + Math.random()">Say</button><p id=said></p></div>`);
  const { targets } = browser.last;
  for (const text of ["Hi", "Hello there"]) await browser.type("News text", text);
  for (const { ref } of [targets[1], targets[4], targets[4], targets[4]]) await browser.act("click", { ref });
  expect(browser.last.targets).toEqual(targets);
  expect(await logOf(browser)).toEqual(["News"]);
});

test("an area whose role is a guess keeps its role and its ref when the hint goes", async () => {
  const browser = await show(`<style>.ready{cursor:pointer}</style><div class=ready id=area>Drop files here</div>
    <button onclick="area.className = ''">Start</button>`);
  const { targets } = browser.last;
  expect((await browser.click("Start")).targets).toEqual(targets);
});

describe("in a script", () => {
  const runOn = async (html, script) => runToEnd(stack.service, { session_id: (await show(html)).id, script });
  const button = (name, more = "") => `<button onclick="log(this.textContent)" ${more}>${name}</button>`;

  test("a name is whole unless it says contains, and the right control is waited for", async () => {
    const late = `<script>setTimeout(() => (mine.hidden = false), 700)</script>`;
    const run = await runOn(
      button("Mail to everyone") + button("Post to all") + button("Post", "id=mine hidden") + late,
      [
        click("Post"),
        click("Mail", { optional: true }),
        { action: { type: "click" }, target: { name: "Mail", contains: true } },
      ],
    );
    expect(run.steps[1].error).toMatchObject({
      message: expect.stringMatching(/"Mail to everyone".*"contains": true/),
      details: { effect: "none", candidates: [{ name: "Mail to everyone" }] },
    });
    expect(await logOf(stack.browser)).toEqual(["Post", "Mail to everyone"]);
  });

  test("for_each finds its rows after a reload although ages and percentages tick", async () => {
    const rows = ["db", "web"].map(
      (name) =>
        `<tr><td>${name}<td><i></i>%<td><i></i> seconds ago<td><button onclick="fetch('/seen?${name}')">Check</button>`,
    );
    const ticking = `<script>setInterval(() => document.querySelectorAll("i").forEach((i) => (i.textContent = Date.now() % 97)), 30)</script>`;
    const steps = [{ action: { type: "reload" } }, { action: { type: "click" } }];
    const run = await runOn(`<table>${rows.join("").replaceAll("<i>", "<i>1")}</table>${ticking}`, [
      { for_each: { target: { name: "Check" }, steps } },
    ]);
    expect(run.error).toBeNull();
    expect(stack.site.requests.filter(({ path }) => path === "/seen").map(({ url }) => url.search)).toEqual([
      "?db",
      "?web",
    ]);
  });
});

describe.each(["encoded-ids-v1", "encoded-ids-v2"])("the stored steps of %s", (sample) => {
  const pages = JSON.parse(fs.readFileSync(new URL(`../fixtures/stored/${sample}.json`, import.meta.url), "utf8"));
  const LOG_CLICKS = `<script>addEventListener("click", (event) => { if (event.target.type !== "checkbox") event.preventDefault(); log(event.target.closest("[data-is]").dataset.is) })</script>`;

  test.each(pages)("find their elements, and no other record's: $name", async ({ html, other, steps }) => {
    const clicks = steps.map(({ step }) => ({ ...step, action: "click" }));
    const browser = await show(html + LOG_CLICKS);
    expect(await act(...clicks)).toMatchObject({ ok: true, provenance: { healApplied: false } });
    expect(await logOf(browser)).toEqual(steps.map(({ is }) => is));
    if (!other) return;
    await show(other + LOG_CLICKS);
    expect((await act(clicks[0])).steps[0].failure).toBe("element_not_found");
  });
});

test.each([
  ["one address that a script acts on", () => 'class=remove href="/remove"'],
  ["addresses that only count the rows", (row) => `href="/remove?line=${row}"`],
])("on a page of many links, those with %s are still known by their rows", async (_, attributesOf) => {
  const others = Array.from({ length: 150 }, (_, index) => `<a href="/topic-${index}">Topic ${index}</a>`);
  const rows = ["Alder", "Birch"].map((name, row) => `<tr><td>${name}<td><a ${attributesOf(row)}>Remove</a>`);
  const browser = await stack.show(`<table id=list>${rows.join("")}</table><nav>${others.join(" ")}</nav>
    <button onclick="list.rows[0].cells[0].textContent = 'Cedar'">Refresh</button>`);
  const { ref } = browser.last.targets.find(({ name }) => name === "Remove");
  await browser.click("Refresh");
  expect((await browser.attempt("click", { ref })).body.error?.code).toBe("element_not_found");
});
