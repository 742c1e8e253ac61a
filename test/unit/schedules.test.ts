import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareOutputs } from "../../src/runs/output-changes.ts";
import { nextTick } from "../../src/runs/scheduler/cron.ts";

function ticks(cron, timezone, from, count) {
  let at = Date.parse(from);
  return Array.from({ length: count }, () => {
    at = nextTick({ cron, timezone }, at);
    return new Date(at).toISOString().slice(5, 16);
  });
}

describe("ticks across a change of the clocks", () => {
  test.each([
    [
      "keep the local time",
      "0 9 * * *",
      "Europe/Berlin",
      "2027-03-27T00:00Z",
      ["03-27T08:00", "03-28T07:00", "03-29T07:00"],
    ],
    [
      "come once for a time that is left out",
      "30 2 * * *",
      "Europe/Berlin",
      "2027-03-27T12:00Z",
      ["03-28T01:00", "03-29T00:30"],
    ],
    [
      "come once for a time that comes twice",
      "30 1 * * *",
      "America/New_York",
      "2027-11-06T12:00Z",
      ["11-07T05:30", "11-08T06:30"],
    ],
    [
      "go on hourly through the hour that comes twice",
      "0 * * * *",
      "America/New_York",
      "2027-11-07T04:30Z",
      ["11-07T05:00", "11-07T06:00", "11-07T07:00"],
    ],
  ])("%s", (_, cron, timezone, from, expected) => {
    expect(ticks(cron, timezone, from, expected.length)).toEqual(expected);
  });

  test("always lie ahead, and a daily one comes once a day wherever the count starts", () => {
    const changes = {
      "America/New_York": "2027-11-07T06:00Z",
      "Europe/Berlin": "2027-10-31T01:00Z",
      "Australia/Lord_Howe": "2027-04-03T15:00Z",
    };
    const minutes = fc.integer({ min: -200, max: 200 });
    const property = fc.property(
      fc.constantFrom(...Object.entries(changes)),
      minutes,
      fc.nat(3),
      fc.nat(59),
      ([timezone, change], offset, hour, minute) => {
        const from = Date.parse(change) + offset * 60_000;
        const daily = { cron: `${minute} ${hour} * * *`, timezone };
        const first = nextTick(daily, from);
        expect(first).toBeGreaterThan(from);
        expect(nextTick(daily, first + (minute + 1) * 60_000) - first).toBeGreaterThan(22 * 3_600_000);
        expect(nextTick({ cron: "*/15 * * * *", timezone }, from) - from).toBeLessThanOrEqual(15 * 60_000);
      },
    );
    fc.assert(property, { seed: 19, numRuns: 100 });
  });
});

describe("an output's changes", () => {
  const before = [
    { sku: "a", price: 1 },
    { sku: "b", price: 2 },
    { sku: "c", price: 3 },
  ];

  test("go by key, whatever the order of rows, pages and fields", () => {
    expect(
      compareOutputs(before, [[{ price: 3, sku: "c" }], before.slice(0, 2)], "sku", false).changes,
    ).toBeUndefined();
    const after = [{ sku: "d", price: 4 }, { sku: "a", price: 9 }, before[2]];
    expect(compareOutputs({ products: before }, { products: after }, "sku", false).changes).toEqual({
      added: [after[0]],
      changed: [{ key: "a", before: before[0], after: after[1] }],
      removed: [before[1]],
    });
  });

  test("of a run in doubt remove and empty nothing, and leave the missed rows to compare with", () => {
    for (const after of [[], null, undefined, [{ sku: "a", price: null }]])
      expect(compareOutputs(before, after, "sku", true)).toEqual({ changes: undefined, baseline: before });
    expect(compareOutputs(before, [], "sku", false).changes.removed).toEqual(before);
  });

  test("lead from the old rows to the new", () => {
    const rows = fc.array(fc.record({ sku: fc.option(fc.nat(4)), price: fc.nat(2) }), { maxLength: 8 });
    const sorted = (list) => list.map((row) => JSON.stringify(row)).sort();
    const property = fc.property(rows, rows, (old, now) => {
      const { added = [], changed = [], removed = [] } = compareOutputs(old, now, "sku", false).changes ?? {};
      expect(sorted([...old, ...added, ...changed.map(({ after }) => after)])).toEqual(
        sorted([...now, ...removed, ...changed.map((each) => each.before)]),
      );
    });
    fc.assert(property, { seed: 19 });
  });
});
