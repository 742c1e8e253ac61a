import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { afterAttempt, callbackTarget } from "../../src/runs/scheduler/callback.ts";
import { fillTarget } from "../../src/runs/script.ts";
import { locate, matchesOf, visitsOf } from "../../src/runs/steps/targets.ts";

const control = (name, row = "", more = {}) => ({
  depth: 0,
  role: "button",
  name,
  target: true,
  details: { row, landmark: "" },
  ...more,
});
const page = (lines) => ({ url: "https://shop.test/", lines: lines.map((line, at) => ({ ref: `e${at}`, ...line })) });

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
    const lines = names.map((each) => control(each));
    expect(matchesOf(lines, { name }).map((line) => line.name)).toEqual(matched);
  });

  test("are not widened by a blank variable", () => {
    const lines = [control("Approve 17", "Order 17")];
    for (const target of [{ name: "Approve {{id}}" }, { name: "Approve", row: "Order {{id}}" }]) {
      expect(["17", " "].map((id) => matchesOf(lines, fillTarget(target, { id })).length)).toEqual([1, 0]);
    }
  });

  test("behind an open dialog do not compete with those in it, but a row that is merely covered does", () => {
    const covered = control("Save", "Ann", { occluded: true });
    const inDialog = { ...control("Save"), details: { row: "", landmark: "dialog" } };
    expect(locate(page([covered, inDialog]), { name: "Save" }).ref).toBe("e1");
    expect(() => locate(page([covered, control("Save", "Bob")]), { name: "Save" })).toThrow(/2 elements/);
  });

  test("in a for_each are in the visited row or not found, however rows move, vanish and swap refs", async () => {
    const rows = ["Ann", "Bob", "Cy", "Di"];
    const table = (names) => page(names.flatMap((row) => [control("Open", row), control("Flag", row)]));
    const visits = visitsOf(table(rows), { name: "Open" });
    const targets = fc.constantFrom(undefined, { name: "Open" }, { name: "Flag" });
    await fc.assert(
      fc.property(fc.constantFrom(...visits), fc.shuffledSubarray(rows), targets, (visit, left, target) => {
        const find = () => locate(table(left), target, visit);
        if (!left.includes(visit.row)) expect(find).toThrow();
        else expect(find()).toMatchObject({ name: target?.name ?? "Open", details: { row: visit.row } });
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe("callbacks", () => {
  test.each([
    ["http://127.0.0.1/hook", "destination_refused"],
    ["http://10.0.0.8/hook", "destination_refused"],
    ["http://books.internal/hook", "destination_refused"],
    ["ftp://books.example/hook", "destination_refused"],
    ["about:blank", "invalid_request"],
    ["https://user:word@books.example/", "invalid_request"],
  ])("to %s are refused", (url, code) => {
    expect(() => callbackTarget({}, url)).toThrow(expect.objectContaining({ code }));
  });

  test("back off for about two days, then fail", () => {
    const states = Array.from({ length: 11 }, (_, at) => afterAttempt({ attempts: at + 1 }, { error: "Down" }, 0));
    expect(states.pop().state).toBe("failed");
    const pauses = states.map(({ next_attempt_at }) => Date.parse(next_attempt_at) / 3_600_000);
    expect(pauses).toEqual(pauses.toSorted((a, b) => a - b));
    expect(Math.round(pauses.reduce((sum, pause) => sum + pause) / 24)).toBe(2);
  });
});
