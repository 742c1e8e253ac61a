// What a person sees on a page and the tree has to say too.
import { expect, test } from "vitest";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const linesOf = ({ last }) => last.tree.replace(/\[ref=e\d+\]/g, "[ref]").split("\n");
const namesOf = ({ last }) => last.targets.map(({ name }) => name);

test("a clickable row keeps its cells, and each thing in it that can be clicked has a ref", async () => {
  const browser = await stack.show(`<table><tbody onclick="document.title = event.target.localName">
      <tr style="cursor:pointer"><td>Van 7<td>1<td>20<td><a>Rename</a></table>
    <table role=treegrid><tr role=row aria-expanded=false onkeydown=0><td>Parts<td>5</table>
    <div role=tab style="width:600px"><a href=#b onclick="document.title = 'tab'">Billing</a></div>`);
  expect(linesOf(browser).slice(0, 5)).toEqual([
    "table",
    ' [ref] row "Van 7" "1" "20"',
    '  [ref] clickable "Rename"',
    "treegrid",
    ' [ref] row "Parts" "5" [collapsed]',
  ]);
  expect((await browser.click("Van 7")).title).toBe("td");
  expect((await browser.click("Rename")).title).toBe("a");
  expect((await browser.act("click", { ref: browser.ref("Billing", "tab") })).title).toBe("tab");
});

test("a grid's cells have refs, and stand in the order of their numbers", async () => {
  const row = (index) =>
    `<div role=row aria-rowindex=${index}>${[2, 1].map((column) => `<div role=gridcell tabindex=-1 aria-colindex=${column}>${index}.${column}</div>`).join("")}</div>`;
  const browser = await stack.show(`<div role=grid><div role=rowgroup>${row(2)}${row(1)}</div></div>`);
  expect(browser.last.targets).toMatchObject(["1.1", "1.2", "2.1", "2.2"].map((name) => ({ role: "gridcell", name })));
});

test("state that is drawn with classes is read, and check can set it", async () => {
  const browser = await stack.show(`<style>div,a{cursor:pointer}</style>
    <section><div class="switch switch--on">Sound</div><div class="option is-unchecked">Post</div><p>-</p>
    <div onclick="firstChild.classList.toggle('is-checked')"><i class=ui-checkbox></i>Calls</div>
    <div><i class="fa fa-check-square-o"></i>Texts</div><div><i class="fa fa-square-o"></i>Faxes</div></section>
    <ul><li class=active><a href=/a>Mine</a><li><a href=/b class="inactive active:bg-red">Theirs</a></ul>`);
  expect(linesOf(browser).filter((line) => /\[(checked|current)/.test(line))).toEqual([
    '[ref] clickable "Sound" [checked]',
    '[ref] clickable "Texts" [checked]',
    '[ref] link "Mine" [current] href=/a',
  ]);
  expect((await browser.act("check", { ref: browser.ref("Calls"), checked: true })).tree).toContain(
    '"Calls" [checked]',
  );
});

test("a table names its fields by column, and says what it is sorted by", async () => {
  const browser = await stack.show(`<table><thead><tr><th colspan=2 aria-sort=ascending>Part<th>Count<th>Gift</thead>
    <tr><td>Nut<td>M4<td><input><td><input type=checkbox></table>
    <table><tr><th class="sorted descending"><a href=/o>Date</a></table>`);
  expect(namesOf(browser)).toEqual(["Count", "Gift", "Date"]);
  expect(browser.last.tree).toContain('row "Part" "Count" "Gift"\n  columnheader "Part" [sorted] [ascending]');
  expect(browser.last.tree).toContain('link "Date" [sorted] [descending]');
});

test("struck-out text is marked in the tree, the text and Markdown", async () => {
  const browser = await stack.show(`<p>Was <span style="text-decoration:line-through">€<b>12</b> net</span> 9</p>
    <table><tr><td>Saw<td><del>19<sup>99</sup></del> 15</table><a href=/p>Axe <s>30</s> 25</a>`);
  expect(linesOf(browser)).toEqual([
    '"Was ~~€12 net~~ 9"',
    "table",
    ' row "Saw" "~~19 99~~ 15"',
    '[ref] link "Axe 30 25" href=/p',
    ' "~~30~~"',
  ]);
  expect((await browser.act("text")).text).toBe("Was ~~€12 net~~ 9\n\nSaw\t~~19 99~~ 15\n\nAxe ~~30~~ 25");
  expect((await browser.act("text", { format: "markdown" })).text).toContain("[Axe ~~30~~ 25]");
});

test("preformatted text keeps its lines and indentation, and fields say what they can hold", async () => {
  const browser =
    await stack.show(`<pre>def f():\n\t<b>return</b>  1\n</pre><div style="white-space:pre">    indented</div><p>one\n   line</p>
    <textarea aria-label=Note></textarea><select multiple aria-label=Tags><option>a</select>`);
  expect(linesOf(browser)).toEqual([
    '"def f():\\n\\treturn  1"',
    '"    indented"',
    '"one line"',
    '[ref] textbox "Note" [multiline]',
    '[ref] listbox "Tags" [multiple] options=["a"]',
  ]);
  expect((await browser.act("text", { format: "markdown" })).text).toContain("```\ndef f():\n\treturn  1\n```");
});

test("an icon is named by its title or its purpose, and never by its styling or by hidden text", async () => {
  const browser =
    await stack.show(`<style>button{width:30px;height:30px} a::before{content:"Issues";visibility:hidden}</style>
    <button title=Archive>📦</button><button class="flex items-center rounded"><svg class="icon-large"></svg></button>
    <button class="p-2 modal-close"></button><button><i class="mdi mdi-24px mdi-pencil"></i></button><a href=/i>Issues</a>`);
  expect(namesOf(browser)).toEqual(["Archive", "", "modal close", "pencil", "Issues"]);
});

test("an inert region is readable, and nothing in it has a ref", async () => {
  const browser = await stack.show("<div inert><h2>Step two</h2><p>Comes later</p><button>Go</button></div>");
  expect(browser.last.tree).toMatch(/Step two[\s\S]*Comes later/);
  expect(browser.last.tree).not.toContain("ref=");
});

test("handles, splitters and drop areas have refs", async () => {
  const browser = await stack.show(`<div draggable=true><a href=/1>Ticket</a></div>
    <div role=separator aria-valuenow=30 style="height:5px"></div><div style="height:5px;cursor:row-resize"></div><hr>
    <section id=lane><h2>Done</h2><button>Add</button></section><script>lane.addEventListener("dragover", () => {})</script>`);
  expect(linesOf(browser).filter((line) => !line.startsWith(" "))).toEqual([
    '[ref] clickable "Ticket" [draggable]',
    '[ref] separator value="30"',
    "[ref] clickable [draggable]",
    "[ref] region [drop]",
  ]);
});
