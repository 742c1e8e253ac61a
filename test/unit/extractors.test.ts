import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyExtractor, learn } from "../../src/extractors/extractor.ts";
import { textOutline } from "../../src/extractors/page/text-outline.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { redactOutline } from "../../src/session/outline.ts";

const outlineOf = (...lines) =>
  textOutline(lines.join("\n"), { url: "https://shop.test/", title: "", truncated: false });

/** Learns one field from pairs of a text and its value, and gives what reads another text. */
function teach(...pairs) {
  const page = (text) => outlineOf("Receipt", "Customer:\tAda", `Entry:\t${text}`, "Thank you");
  const examples = pairs.map(([text, data]) => ({ outline: page(text), data }));
  const { learned } = learn({ type: "value", name: "entry" }, examples);
  return (text) => applyExtractor(learned, page(text));
}

test.each([
  [["$1,299.50", 1299.5], "$1,299", 1299],
  [["4,5 kg", 4.5], "1,299 kg", 1.299],
  [["1.250 Stück", 1250], "12.000 Stück", 12_000],
  [["850 views", 850], "1.2k views", 1200],
  [["15%", 15], "7%", 7],
  [["$5", 5], "-$8.25", -8.25],
  [["19 99 €", 19.99], "5 49 €", 5.49],
  [["4.5 out of 5", 4.5], "3 out of 5", 3],
  [["$15", 15], "from $10 to $20", null],
  [["25/12/2025", "2025-12-25"], "03/04/2026", "2026-04-03"],
  [["12/25/2025", "2025-12-25"], "03/04/2026", "2026-03-04"],
  [["05/05/2025", "2025-05-05"], "03/04/2026", null],
  [["4 March 2026", "2026-03-04"], "Sep 9, 2027", "2027-09-09"],
  [["Lisbon (Portugal)", "Lisbon"], "San José", "San José"],
  [["red, green", "red, green"], "blue", "blue"],
])("after %j, %j is %j", (example, text, expected) => {
  const { data, warnings } = teach(example)(text);
  expect([data, warnings.length]).toEqual([expected, expected === null ? 1 : 0]);
});

test("labelled fields in any order, with any left out, are right or null and never another's", () => {
  const names = ["Colour", "Finish", "Origin", "Range"];
  const page = (entries) => outlineOf("Data sheet", ...entries.map((entry) => entry.join(":\t")), "Made to order");
  const example = Object.fromEntries(names.map((name, at) => [name, ["Red", "Matt", "Peru", "Home"][at]]));
  const wanted = { type: "object", properties: names.map((name) => [name, { type: "value", name }]) };
  const { learned } = learn(wanted, [{ outline: page(Object.entries(example)), data: example }]);
  const words = fc.array(fc.stringMatching(/^[A-Z][a-z]{2,8}$/), { minLength: 4, maxLength: 4 });
  const property = fc.property(fc.shuffledSubarray(names, { minLength: 1 }), words, (present, values) => {
    const entries = present.map((name, at) => [name, values[at]]);
    const { data, warnings } = applyExtractor(learned, page(entries));
    expect(data).toEqual({ ...Object.fromEntries(names.map((name) => [name, null])), ...Object.fromEntries(entries) });
    expect(warnings).toHaveLength(names.length - present.length);
  });
  fc.assert(property, { seed: 18, numRuns: 200 });
});

test("elements keep their own text when a secret before them is redacted", () => {
  const redactor = new Redactor([{ value: "hunter2-hunter2", placeholder: "{{secret:login}}" }]);
  const { text, elements } = redactOutline(outlineOf("Key\thunter2-hunter2", "Plan\tGold"), redactor);
  const cells = elements.filter(({ tag }) => tag === "td").map(({ start, end }) => text.slice(start, end));
  expect(cells).toEqual(["Key", "{{secret:login}}", "Plan", "Gold"]);
});
