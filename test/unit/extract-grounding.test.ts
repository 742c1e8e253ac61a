import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Evidence } from "../../src/verbs/extract/grounding/evidence.ts";
import { sizeOf, splitRows, textsOf, toRows } from "../../src/verbs/extract/parts.ts";

const states = (page, value) => {
  const evidence = new Evidence([page]);
  return typeof value === "number" ? evidence.hasNumber(value) : evidence.hasText(value);
};

test.each([
  [
    "$1,299.50",
    [1299.5, "1299.5", "$1299.50", "USD", "1299.50 USD"],
    [299, 1299, 50, 129950, -1299.5, "€1,299.50", "299.50"],
  ],
  ["1.299,50 €", [1299.5, "€1,299.50", "EUR"], [1.299, 1299, "USD"]],
  ["1\u202f299,50 € or CHF 2'500.–", [1299.5, 2500], [2.5]],
  ["₹1,29,999 and ２，４８０円", [129999, 2480], [29999]],
  ["Sizes 38 40 42, .5 off", [38, 40, 42, 0.5], [3840, 4042]],
  ["−3.5 °C, -$20, (1,200), pages 10-15", [-3.5, -20, -1200, 15, "-3.5"], [-15, "-15", -10]],
  ["15% of 1.2k, 3 million, 4.5万, three rooms", [15, 0.15, 1200, 3e6, 45000, 3], [0, 12, 1.5]],
  ["Since 2012", [2012, "2012"], [12, 201, "12", "2012-01-01"]],
  [
    "4 March 2026",
    ["2026-03-04", "2026-03", "2026-03-04T00:00:00Z"],
    ["2026-04-03", "2025-03-04", "2026-03-04T09:30:00Z"],
  ],
  ["Sept. 4th, 2026 at 2:30 PM", ["2026-09-04T14:30:00", "14:30"], ["2026-09-04T02:30:00", "2026-09-05"]],
  ["4. März 2026, 1er août 2025, 9 de enero de 2024", ["2026-03-04", "2025-08-01", "2024-01-09"], ["2025-03-04"]],
  ["2026年3月4日 and 4–6 May 2027", ["2026-03-04", "2027-05-04", "2027-05-06"], ["2026-04-03"]],
  ["04/03/2026 and 05.06.27", ["2026-03-04", "2026-04-03", "2027-06-05"], ["2027-05-06"]],
  [
    "It’s  the\nAERO Laptop — 14″",
    ["it's the Aero laptop", "Laptop - 14", ""],
    ["Aero Laptop 15", "Lap", "Laptop Aero", "N/A", "?"],
  ],
  ["緑茶セットを販売", ["緑茶セット"], ["紅茶セット"]],
  ["jo.doe@a.test, (555) 123-4567", ["jo.doe@a.test", "5551234567"], ["doe@a.test", "5551234568"]],
  ["See a.test/docs/intro.", ["https://a.test/docs/intro"], ["https://a.test/docs", "https://b.a.test/docs/intro"]],
  [
    "(https://a.test/x?y=1), http://localhost:81/",
    ["https://a.test/x?y=1", "http://localhost:81"],
    ["https://a.test/x"],
  ],
  ["Room 7, model B7", ["B7"], ["007", "A7"]],
])("%s", (page, stated, unstated) => {
  expect(stated.filter((value) => !states(page, value))).toEqual([]);
  expect(unstated.filter((value) => states(page, value))).toEqual([]);
});

const locale = fc.constantFrom(
  "en-US",
  "en-GB",
  "en-IN",
  "de-DE",
  "de-CH",
  "fr-FR",
  "es-ES",
  "pt-BR",
  "ja-JP",
  "zh-CN",
);

test("a price is found as any locale writes it, and the next cent is not", async () => {
  await fc.assert(
    fc.property(locale, fc.integer({ min: -1e9, max: 1e9 }), (tag, cents) => {
      const page = (cents / 100).toLocaleString(tag, { style: "currency", currency: "EUR" });
      fc.pre(Math.abs(cents % 100) !== 99);
      expect([states(page, cents / 100), states(page, (cents + Math.sign(cents || 1)) / 100)], page).toEqual([
        true,
        false,
      ]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a date is found as any locale writes it, and a week later is not", async () => {
  const day = fc.integer({ min: 0, max: 25_000 }).map((days) => new Date(days * 864e5));
  await fc.assert(
    fc.property(locale, day, fc.constantFrom("full", "long", "medium"), (tag, date, dateStyle) => {
      const page = date.toLocaleDateString(tag, { dateStyle, timeZone: "UTC" });
      const iso = (later) => new Date(date.getTime() + later * 864e5).toISOString().slice(0, 10);
      expect([states(page, iso(0)), states(page, iso(7))], page).toEqual([true, false]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("parts fit their budget and lose no text", async () => {
  const name = fc.string({ unit: fc.constantFrom("a", "word ", "😀"), maxLength: 400, size: "max" });
  const line = fc.record({ depth: fc.nat(20), role: fc.constantFrom("text", "heading", "row"), name });
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
      const parts = splitRows(toRows(lines, 600), 600);
      const texts = parts.flat().flatMap((row) => textsOf(row.line));
      expect(Math.max(...parts.map(sizeOf))).toBeLessThanOrEqual(600);
      expect(texts.join("")).toBe(lines.flatMap(textsOf).join(""));
      expect(texts.every((text) => text.isWellFormed())).toBe(true);
    }),
    { seed: 1 },
  );
});

test("a part ends between records", () => {
  const record = (id) => [0, 1, 1, 1].map((depth) => ({ depth, role: "text", name: `record ${id}` }));
  const parts = splitRows(toRows(Array.from({ length: 50 }, (_, id) => record(id)).flat(), 330), 330);
  expect(parts.length).toBeGreaterThan(5);
  expect(parts.filter((part) => part.length % 4 !== 0)).toEqual([]);
});
