import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fillTarget } from "../../src/agent/fill-step.ts";
import { decodeId, encodeId } from "../../src/element/encoded-id.ts";
import { matchInLoop, matchItem, startLoop } from "../../src/element/loop-items.ts";
import { match } from "../../src/element/match.ts";
import { matchesOf, theOnly } from "../../src/element/targets.ts";
import { control, pageOf, text } from "../support/lines.ts";

const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 300 });
const button = (name, row = "", more = {}) => control("button", name, { row, ...more });
const idOf = (page, line) => encodeId(page, page.withRef(line.ref));
const locate = (page, id, oldName) => match(decodeId(id, page), page.all, { oldName }).element;

describe("an encodedId", () => {
  const people = ["Al", "Bob", "Bobby", "Cy", "Di", "Ed"];
  const layouts = {
    rows: (name, index) => [
      text(name),
      control("button", "Edit", { row: `${name} Edit`, hints: { id: `edit-${index}`, "data-testid": "edit" } }),
    ],
    sections: (name) => [{ depth: 0, role: "heading", name }, control("button", "Edit", { under: name })],
    names: (name, index) => [control("button", `Edit ${name}`, { hints: { id: `edit-${index}` } })],
  };
  const listOf = (layout, names) => {
    const rows = names.map(layouts[layout]);
    return { page: pageOf(rows.flat()), buttons: rows.map((row) => row.at(-1)) };
  };

  test.each(Object.keys(layouts))("in %s that are shuffled and removed: the same one, or none", async (layout) => {
    await check(fc.shuffledSubarray(people, { minLength: 2 }), fc.shuffledSubarray(people), (before, after) => {
      const [old, now] = [listOf(layout, before), listOf(layout, after)];
      const found = locate(now.page, idOf(old.page, old.buttons[0]), old.buttons[0].name);
      expect(found?.line).toBe(now.buttons[after.indexOf(before[0])]);
    });
  });

  test("twins go by position only while their number stays", () => {
    const twins = (count) => Array.from({ length: count }, () => control("button", "Add"));
    const [old, same, fewer] = [twins(3), twins(3), twins(2)];
    const id = idOf(pageOf(old), old[1]);
    expect(locate(pageOf(same), id).line).toBe(same[1]);
    expect(locate(pageOf(fewer), id, "Add")).toBeUndefined();
  });

  test("a row's age is no part of it, but a time of day is", () => {
    const find = (was, now) => {
      const old = control("button", "Book", { row: was });
      return locate(pageOf([control("button", "Book", { row: now })]), idOf(pageOf([old]), old));
    };
    expect(find("Bob 2 minutes ago Book", "Bob 1 hour ago Book")).toBeDefined();
    expect(find("10:00 Book", "11:00 Book")).toBeUndefined();
  });

  test.each([
    ["Only 4 left", "Only 3 left", true],
    ["Count: 0", "Count: 12", true],
    ["$20.00", "$1,018.50", true],
    ["Updated 10:32", "Updated 10:35", true],
    ["Invoice 12", "Invoice 13", false],
    ["#12 Tea", "#13 Tea", false],
    ["10:00", "11:00", false],
    ["Upload 45%", "Upload 46%", true],
    ["vor 5 Minuten", "vor 2 Stunden", true],
    ["Ticket: 31", "Ticket: 32", false],
    ["Order 17 is ready", "Order 18 is ready", false],
    ["Send $20 to Bob?", "Send $2,000 to Bob?", false],
    ["12 Main Street", "14 Main Street", false],
  ])("the only button after %j is the one after %j: %s", (was, now, isSame) => {
    const old = control("button", "Go", { after: was });
    const found = locate(pageOf([control("button", "Go", { after: now })]), idOf(pageOf([old]), old));
    expect(found !== undefined).toBe(isSame);
  });

  test("an id on another page, or a dialog's button outside it, is not the same control", () => {
    const old = control("button", "Sign in", { hints: { id: "submit" } });
    const other = pageOf([control("button", "Publish", { hints: { id: "submit" } })], "https://shop.example/post");
    expect(locate(other, idOf(pageOf([old]), old), old.name)).toBeUndefined();
    const inDialog = control("button", "OK", { landmark: "dialog" });
    expect(locate(pageOf([control("button", "OK")]), idOf(pageOf([inDialog]), inDialog), "OK")).toBeUndefined();
  });

  test.each([
    ["Save", "Save changes", true],
    ["Submit", "Send it", true],
    ["Cart (2)", "Cart (3)", true],
    ["Follow", "Unfollow", false],
    ["Save draft", "Publish", false],
    ["Send", "Preview", false],
    ["Activate", "Deactivate", false],
    ["Start", "Stop", false],
    ["Log in", "Log out", false],
    ["Save", "Don't save", false],
    ["Add to cart", "Remove from cart", false],
    ["Message Bob", "Message Alice", false],
    ["Invoice 12", "Invoice 13", false],
    ["Approve", "Deny", false],
    ["Save", "Save and publish", false],
    ["Genehmigen", "Ablehnen", false],
    ["Pay $20", "Pay $45", false],
  ])("%s renamed %s may be the same control: %s", (before, after, same) => {
    const [old, now] = [before, after].map((name) => control("button", name, { hints: { id: "go" } }));
    expect(locate(pageOf([now]), idOf(pageOf([old]), old), before) !== undefined).toBe(same);
  });
});

describe("targets", () => {
  test.each([
    ["save", ["Save as", "Save"], ["Save"]],
    ["INV-1", ["Get INV-10", "Get INV-1", "Get XINV-1"], ["Get INV-1"]],
    ["INV-1", ["INV-1.2", "INV-1-B", "INV-1/2", "INV-1.pdf", "INV-1, paid"], ["INV-1.pdf", "INV-1, paid"]],
    ["12", ["Pay $12.50", "At 10:12", "2026-12-01", "Open INV-12", "Order #12"], ["Open INV-12", "Order #12"]],
    ["bo@a.test", ["Mail jim.bo@a.test", "Mail bo@a.test.uk", "Mail bo@a.test."], ["Mail bo@a.test."]],
    ["2026-11", ["Due 2026-11-03"], ["Due 2026-11-03"]],
    ["INV-", ["INV-1", "INV-2", "Other"], ["INV-1", "INV-2"]],
    ["保存", ["変更を保存する"], ["変更を保存する"]],
    ["", ["", "Save"], []],
    ["save", ["Don't save", "Do not save", "Undo save", "Save, do not close"], ["Save, do not close"]],
    ["17", ["Invoice no 17", "Cancel 17"], ["Invoice no 17"]],
  ])("%j among %j matches %j", (name, names, matched) => {
    const lines = names.map((each) => button(each));
    expect(matchesOf(pageOf(lines), { name, contains: true }).map((line) => line.name)).toEqual(matched);
  });

  test("are not widened by a blank variable", () => {
    const lines = [button("Approve 17", "Order 17")];
    for (const target of [{ name: "Approve {{id}}" }, { name: "Approve", row: "Order {{id}}" }]) {
      expect(
        ["17", " "].map((id) => matchesOf(pageOf(lines), fillTarget({ ...target, contains: true }, { id })).length),
      ).toEqual([1, 0]);
    }
  });

  test("match part of a name by themselves only for a link that merely navigates", () => {
    const page = pageOf([button("Send to all customers"), control("link", "Open INV-1", { href: "/invoices/1" })]);
    const counts = [{ name: "Send" }, { name: "INV-1" }, { name: "INV-1", exact: true }].map(
      (target) => matchesOf(page, target).length,
    );
    expect(counts).toEqual([0, 1, 0]);
  });

  test("behind an open dialog do not compete with those in it, but a row that is merely covered does", () => {
    const covered = button("Save", "Ann", { occluded: true });
    const inDialog = button("Save", "", { landmark: "dialog" });
    expect(theOnly(pageOf([covered, inDialog]), { name: "Save" }).element.line).toBe(inDialog);
    const rivals = { verdict: "ambiguous", nearest: { length: 2 } };
    expect(theOnly(pageOf([covered, button("Save", "Bob")]), { name: "Save" })).toMatchObject(rivals);
  });

  test("in a for_each are in the visited row or not found, however rows move and vanish", async () => {
    const rows = ["Ann", "Bob", "Cy", "Di"];
    const table = (names) => pageOf(names.flatMap((row) => [button("Open", row), button("Flag", row)]));
    const { loop, items } = startLoop(table(rows), { name: "Open" }, 10);
    const targets = fc.constantFrom(undefined, { name: "Open" }, { name: "Flag" });
    await check(fc.nat(3), fc.shuffledSubarray(rows), targets, (index, left, target) => {
      const found = target
        ? matchInLoop(table(left), target, loop, items[index])
        : matchItem(table(left), items[index]);
      if (!left.includes(rows[index])) expect(found.verdict).toBe("gone");
      else expect(found.element.line).toMatchObject({ name: target?.name ?? "Open", details: { row: rows[index] } });
    });
  });
});
