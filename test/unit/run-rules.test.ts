import { describe, expect, test } from "vitest";
import { Inputs } from "../../src/runs/recording/inputs.ts";
import { generalText } from "../../src/runs/recording/proof.ts";
import { afterAttempt, callbackTarget } from "../../src/runs/scheduler/callback.ts";
import { textHas } from "../../src/runs/steps/sought-text.ts";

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

test.each([
  ["Page 'Fair' created and published.", true],
  ["Page 'Fair' has been published. View live", true],
  ["Page 'Fair' will be published on Monday.", false],
  ["Page 'Fair' could not be published.", false],
  ["Page 'Fair' has been unpublished.", false],
  ["Page 'Fair day' has been published.", false],
])("the proof of one publication, set against %j", (shown, holds) => {
  const inputs = new Inputs([{ name: "title", value: "Bridge closed" }], []);
  const proof = generalText("Page 'Bridge closed' created and published.", { inputs, recordTexts: [] });
  expect(textHas(shown, proof.replace("{{title}}", "Fair").split("*"))).toBe(holds);
});
