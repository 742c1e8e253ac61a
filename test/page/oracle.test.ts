import { expect, test } from "vitest";
import { compare } from "../../bench/oracle/match.ts";
import { BUILT_IN_PAGES, comparePages } from "../../bench/oracle/oracle.ts";

/** Chromium's name, then Tiller's. docs/accuracy.md gives the reasons. */
const DELIBERATE = [
  ["word break", "wordbreak"],
  ["SHOUT", "shout"],
  ["Each Word", "each word"],
  ["", "Hidden label"],
];

test("a target stands for one node, of its own role and letter case", () => {
  const link = (name) => ({ role: "link", name });
  const button = { role: "button", name: "Save" };
  expect(
    compare([link("edit"), link("edit"), link("Save"), link("Top")], [link(" edit\n"), button, link("top")]),
  ).toEqual({
    nodes: 4,
    missed: [link("edit"), link("Save"), link("Top")],
    extra: [button, link("top")],
  });
});

test("the built-in pages have the roles and names that Chromium gives them", async () => {
  const results = await Array.fromAsync(comparePages(BUILT_IN_PAGES));
  expect(results.map(({ page, nodes }) => [page, nodes > 25])).toEqual([
    ["content.html", true],
    ["labels.html", true],
    ["roles.html", true],
  ]);
  const namesOf = (side) => results.flatMap((result) => result[side].map(({ name }) => name));
  expect(namesOf("missed")).toEqual(DELIBERATE.map(([chromium]) => chromium));
  expect(namesOf("extra")).toEqual(DELIBERATE.map(([, tiller]) => tiller));
});
