import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withoutTokens } from "../../src/outcome/consequences.ts";
import { judge } from "../../src/outcome/judge.ts";
import { toneOfWords } from "../../src/outcome/wording.ts";

const CLICK = {
  intent: "activate",
  expectsChange: true,
  isSynthetic: true,
  hasChanged: true,
  notices: [],
  remarks: [],
  forms: [],
  requests: [],
  dialogs: [],
  errors: [],
  isPolicyChosen: false,
  complaints: new Set(),
};
const SUBMIT = { ...CLICK, aimed: { key: "k", by: "submit" }, forms: [{ key: "k", invalid: [], isKept: true }] };
const post = (status, more) => ({ method: "POST", url: "https://shop.test/save", status, isOwnSite: true, ...more });
const verdictOf = (evidence) => judge(evidence).outcome?.verdict;

const notice = (fixed) =>
  fc.record({
    role: fc.constantFrom("alert", "status"),
    text: fc.constantFrom("Saved", "Could not save", "Valmis"),
    kind: fc.constantFrom("flash", "banner", "inline", "stray", "spoken"),
    tone: fc.constantFrom("error", "warning", "success", undefined),
    isToneGuessed: fc.boolean(),
    isPartOfMore: fc.boolean(),
    isRepeat: fc.boolean(),
    ...fixed,
  });
const step = fc
  .tuple(fc.constantFrom(CLICK, SUBMIT), fc.constantFrom(undefined, "same-address", "elsewhere"))
  .map(([base, landing]) => ({ ...base, landing }));
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 500 });

test("nothing that a page says outweighs the failure of its only write", () => {
  holds(step, fc.array(notice()), fc.integer({ min: 400, max: 599 }), (base, notices, status) => {
    const { outcome, mayHaveHappened } = judge({ ...base, notices, requests: [post(status)] });
    expect([outcome.verdict, mayHaveHappened]).toEqual(["rejected", status >= 500]);
  });
});

test("messages that stood before the step never turn it down", () => {
  holds(step, fc.array(notice({ isRepeat: fc.constant(true) })), (base, notices) => {
    expect(verdictOf({ ...base, notices })).not.toBe("rejected");
  });
});

test("a failed request that is not the step's own never turns it down", () => {
  const foreign = [
    { isOwnSite: false },
    { isOfNextPage: true },
    { failsAnyway: true },
    { url: "https://shop.test/v1/collect" },
  ];
  holds(step, fc.constantFrom(...foreign), (base, how) => {
    expect(verdictOf({ ...base, requests: [post(500, how)] })).not.toBe("rejected");
    expect(
      verdictOf({ ...base, requests: [post(500, how), post(200, { url: "https://shop.test/b" })] }),
    ).toBeUndefined();
  });
});

test("typing is never turned down by what the page says of it meanwhile", () => {
  holds(fc.array(notice()), fc.constantFrom(200, 422), (notices, status) => {
    expect(verdictOf({ ...CLICK, intent: "edit", notices, requests: [post(status)] })).not.toBe("rejected");
  });
});

test("one of several writes to an address fails: only a passing failure is made good by the next", () => {
  expect(verdictOf({ ...CLICK, requests: [post(401), post(200)] })).toBeUndefined();
  expect(verdictOf({ ...CLICK, requests: [post(422), post(200)] })).toBe("unknown");
  expect(verdictOf({ ...CLICK, requests: [post(undefined)] })).toBe("unknown");
});

test.each([
  ["Your changes could not be saved", "error"],
  ["Imported with 0 errors: saved", "success"],
  ["Nachricht nicht gesendet", undefined],
  ["保存に失敗しました", "error"],
  ["Terrorism studies", undefined],
])("the words %j read as %s", (text, tone) => {
  expect(toneOfWords(text)).toBe(tone);
});

test("a request's tokens are masked, and the rest of its address is kept", () => {
  expect(withoutTokens("https://ada:pw@shop.test/a?page=2&X-Amz-Signature=f00&code=7")).toBe(
    "https://shop.test/a?page=2&X-Amz-Signature=…&code=…",
  );
});
