import { describe, expect, test } from "vitest";
import { holdsAlready } from "../../src/agent/demands.ts";
import { Instruction } from "../../src/agent/instruction.ts";
import { Progress } from "../../src/agent/progress.ts";
import { isFieldFor } from "../../src/agent/secret-fields.ts";
import { objectionToClick } from "../../src/agent/surplus.ts";
import { joinPages } from "../../src/runs/steps/goal-rows.ts";
import { findPlaceholders } from "../../src/secrets/placeholders.ts";
import { pagePattern } from "../../src/verbs/act/page-pattern.ts";
import { compileSchema } from "../../src/verbs/extract/schema.ts";
import { atFidelity } from "../../src/verbs/fidelity.ts";
import { control, pageOf, text } from "../support/lines.ts";

const box = (name, isOn) => control("checkbox", name, { states: isOn ? ["checked"] : [] });
const field = (name, value) => control("textbox", name, { value });
const button = (name, more) => control("button", name, more);

test.each([
  ["Turn on dark mode", [box("Dark mode", true)], true],
  ["Turn dark mode off", [box("Dark mode", true)], false],
  ["Make sure that dark mode is disabled", [box("Dark mode", false)], true],
  ["Dunkelmodus aktivieren", [box("Dunkelmodus", true)], true],
  ["Turn on alerts and digests", [box("Alerts", true), box("Digests", false)], false],
  ["Turn on alerts and digests", [box("Alerts", true), box("Digests", true)], true],
  ["Turn on alerts", [box("SMS alerts", true), box("Email alerts", false)], false],
  ["Turn on sound", [box("Mute sound", true)], false],
  ["Turn on alerts", [button("Turn off alerts")], true],
  ["Turn on alerts", [button("Turn on alerts"), text("Alerts are on")], false],
  ["Set the city to York", [field("City", "York")], true],
  ["Set the city to New York", [field("City", "York")], false],
  ["Change the quantity from 1 to 4", [field("Quantity", "1")], false],
  ["Follow Bob", [button("Following", { row: "Bob" }), button("Follow", { row: "Al" })], true],
  ["Follow Al", [button("Following", { row: "Bob" }), button("Follow", { row: "Al" })], false],
  ["Archive the project", [text("This project is archived")], true],
  ["Archive the project", [text("This project is not archived")], false],
  ["Open the Billing tab", [control("tab", "Billing", { states: ["selected"] })], true],
])("case %#: that %j holds already is read from the page", (template, lines, holds) => {
  expect(holdsAlready(new Instruction(template, {}), pageOf(lines))).toBe(holds);
});

describe("a model's word that it is finished", () => {
  const FORM = [field("Search"), field("Title"), field("Order"), box("Urgent"), button("Search"), button("Send")];
  const LIST = [button("Open", { row: "A-17" }), text("A-17"), button("Confirm order")];

  test.each([
    ["Search for tea", ["type Search tea"], '"Search" was not clicked'],
    ["Search for tea", ["type Search tea", "press Search Enter"], undefined],
    ["Type tea into Search", ["type Search tea"], undefined],
    ["Set the title to Hi and send", ["type Title Hi"], '"Send" was not clicked'],
    ["Set the title to Hi, but do not send", ["type Title Hi"], undefined],
    ["Set the title to Hi, tick urgent and send", ["type Title Hi", "click Send"], '"Urgent" is off'],
    ["Send a note about {{other}}", ["click Send"], "{{other}}"],
    ["Put {{other}} in the title field", ["type Order pears", "click Title"], "{{other}}"],
    ["Note down {{other}}", ["type Title Zed,esq"], undefined],
    ["Zeige das Wetter in Ulm", ["type Title Title"], "its own label"],
    ["Zeige das Wetter in Ulm", ["type Title Title", "type Title Ulm"], undefined],
    ["Open order {{id}}", ["click Open"], undefined],
    ["What is the title of {{other}}?", [], undefined],
    ["Tick urgent if it is late", [], undefined],
    ["Add a task", [], "Nothing has been done"],
  ])("for %j after %j", (template, deeds, objection) => {
    const page = pageOf([...FORM, ...LIST]);
    const progress = new Progress(new Instruction(template, { id: "A-17", other: "Zed" }));
    progress.notePage(page);
    for (const [type, name, typed] of deeds.map((deed) => deed.split(" ")))
      progress.noteDeed({ type, control: page.all.find((each) => each.name === name), text: typed }, page);
    expect(progress.objection(page)).toEqual(objection && expect.stringContaining(objection));
  });
});

test.each([
  ["Edit Bob", 0, true],
  ["Edit Bob", 1, false],
  ["Edit Bob and Al", 0, false],
  ["Edit the row above Bob", 0, false],
  ["Edit anyone except Bob", 0, false],
  ["Accept the terms", 2, true],
  ["Accept the terms and sign up", 2, false],
  ["Name it, but do not publish", 4, true],
])("%j rules out control %i: %s", (template, index, isRuledOut) => {
  const page = pageOf([
    button("Edit", { row: "Al" }),
    button("Edit", { row: "Bob" }),
    box("News"),
    box("I accept the terms"),
    button("Publish"),
  ]);
  expect(objectionToClick(page.all[index], page, new Instruction(template, {})) !== undefined).toBe(isRuledOut);
});

test.each([
  ["Log in with {{secret:shop}}", "Password", {}, true],
  ["Log in with {{secret:shop}}", "Comment", {}, false],
  ["Log in with {{secret:shop}}", "Paste your password here to share it", {}, false],
  ["Post a comment with {{secret:shop}}", "Comment", {}, false],
  ["Sign in with {{secret:shop}} to comment", "Comment", {}, false],
  ["Set the licence to {{secret:shop}}", "Licence", {}, true],
  ["Fill the licence field with {{secret:shop}}", "Licence", {}, true],
  ["Log in as {{secret:shop_user}}", "Email", {}, true],
  ["Log in with {{secret:shop_password}}", "Email", {}, false],
  ["Pay with {{secret:card_number}}", "Card number", {}, true],
  ["Confirm with {{totp:shop}}", "Digit 1", {}, true],
  ["Confirm with {{totp:shop}}", "Koodi", { autocomplete: "one-time-code" }, true],
  ["Confirm with {{totp:shop}}", "Comment", {}, false],
])("%j may go into %j", (template, name, hints, isAllowed) => {
  const lines = [control("textbox", name, { hints }), control("textbox", "Word", { hints: { type: "password" } })];
  lines[0].details.tag = "input";
  const page = pageOf(lines);
  expect(isFieldFor(findPlaceholders(template)[0], page.all[0], page, new Instruction(template, {}))).toBe(isAllowed);
});

test.each([
  ["/orders/17/edit?x=1", "/orders/*/edit"],
  ["/invoices/INV-2026-001", "/invoices/*"],
  ["/#/users/3f2504e0-4f89-11d3-9a0c-0305e82c3301", "#/users/*"],
  ["/api/v2/step-2/decade", "/api/v2/step-2/decade"],
])("the page %s is of the kind %s", (path, pattern) => {
  expect(pagePattern(`https://a.example${path}`)).toBe(`https://a.example${pattern}`);
});

test.each([
  [
    "like rows on separate pages are kept",
    [
      ["a", "x", "x"],
      ["x", "x", "b"],
    ],
    false,
    "axxxxb",
  ],
  [
    "rows that a scroll shows again are not",
    [
      ["a", "b"],
      ["b", "c"],
    ],
    true,
    "abc",
  ],
  [
    "nor are those of a page that grew",
    [
      ["a", "b"],
      ["a", "b", "c"],
    ],
    false,
    "abc",
  ],
])("%s", (_, lists, isScrolled, joined) => {
  const pages = lists.map((data, page) => ({ page, data, isScrolled }));
  expect(joinPages(pages, compileSchema({ type: "array" })).data.join("")).toBe(joined);
});

test("a table keeps its cells at economy", () => {
  const cells = ["Far from any control", "So is this"].map((name) => ({ ...text(name), depth: 2 }));
  const table = [
    { depth: 0, role: "table", name: "" },
    { depth: 1, role: "row", name: "Tea", cells: ["4"] },
    { depth: 1, role: "row", name: "" },
    ...cells,
  ];
  expect(atFidelity([...table, text("Prose")], "economy")).toEqual(table);
});
