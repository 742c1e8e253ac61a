import { buffer } from "node:stream/consumers";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { differences, emptyProfile, INVOLVEMENT, mergeProfile } from "../../src/account/profile-changes.ts";
import { FileRedaction } from "../../src/secrets/file-redaction.ts";
import { maySendTo, strayingSecret } from "../../src/secrets/form-targets.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";

const RUNS = { seed: 20261231, numRuns: 100 };
const placeholder = "{{secret:x}}";
const redactorOf = (value) => new Redactor([{ value, placeholder }]);
const passwords = fc.stringMatching(/^[A-Z]\d[A-Za-z\d!$&*<é-]{6,24}[a-z]$/);
const prefixesOf = (value) => [...value].map((_, index) => value.slice(0, index + 1));
const lettersLeft = (text) => text.replaceAll(placeholder, "").replace(/\P{L}/gu, "");

describe("an echo in pieces", () => {
  test.each(
    Object.entries({
      "spaced out": (value) => [...value].join(" "),
      "in a JSON list": (value) => JSON.stringify([...value]),
      "in a URL": (value) => encodeURIComponent([...value].join(",")).replaceAll("%2C", ","),
      "in groups": (value) => value.match(/.{1,3}/g).join(" · "),
      "in Markdown's numbered list": (value) => [...value].map((item, index) => `${index + 1}.  ${item}`).join("\n"),
      "in Markdown's table": (value) => `| ${[...value].join(" | ").replaceAll("*", "\\*")} |`,
      "in numbered rows": (value) => [...value].map((item, index) => `${index + 101}\t${item}`).join("\n"),
      "growing, line by line": (value) => prefixesOf(value).join("\n"),
      "growing, newest first": (value) => prefixesOf(value).reverse().join(", "),
      "growing, without its last key": (value) => prefixesOf(value).slice(0, -1).join("\n"),
      "growing, with nothing between": (value) => prefixesOf(value).join(""),
    }),
  )("leaves no letter when %s", async (_, echo) => {
    await fc.assert(
      fc.property(passwords, (value) => {
        const once = redactorOf(value).redact(echo(value));
        expect([lettersLeft(once), redactorOf(value).redact(once)]).toEqual(["", once]);
      }),
      RUNS,
    );
  });

  test("keeps the words of a log around it", () => {
    const redactor = redactorOf("Summer24!");
    const log = (entries) =>
      redactor
        .redactPieces(["Summer sale", "x".repeat(300), ...entries])
        .slice(2)
        .join("|");
    expect(log([..."Summer24!"].map((key) => `key ${key}`))).toBe(`key ${placeholder}${"|key ".repeat(8)}`);
    expect(log(prefixesOf("Summer24!").map((text) => `Typed ${text}`))).toBe(
      Array(9).fill(`Typed ${placeholder}`).join("|"),
    );
    expect(redactor.redactPieces(["Sum", "mer", "24! Done"])).toEqual([placeholder, "", " Done"]);
  });

  test.each([
    ["Summer2024", "Summer 2024 sale: Sum up your Summer"],
    ["Password!", "Password\nForgot your password? Try!"],
    ["together", "to get her"],
    ["correct-horse-battery", "The correct horse. A correct-horse-battle."],
    ["1234", "Pages 1 2 3 4 5 6"],
    ["20240131", "2024-01-31"],
    ["481516", "4,815.16"],
    ["Qz7plantedXw9", "A guess confirms nothing: Q Qz Qz7 Qz7p Qz7pl, or Q z 7 p l"],
  ])("is not seen, for %s, in %j", (value, text) => {
    expect(redactorOf(value).redact(text)).toBe(text);
  });
});

test.each(
  Object.entries({
    bytes: [(text) => Buffer.from(text), (text) => Buffer.alloc(Buffer.byteLength(text), "*")],
    "UTF-16LE": [(text) => Buffer.from(text, "utf16le")],
    "UTF-16BE": [(text) => Buffer.from(text, "utf16le").swap16()],
    "a PDF's kerned text": [(text) => Buffer.from(`[(${text.match(/.{1,3}/g).join(") -20 (")})] TJ`, "latin1")],
    "a PDF's hex string": [(text) => Buffer.from(`<${Buffer.from(text, "latin1").toString("hex").toUpperCase()}> Tj`)],
  }),
)("a secret in %s is covered at the same length, wherever the chunks divide it", async (_, [write, writeCover]) => {
  const file = (content) => Buffer.concat([Buffer.alloc(3000, 0xff), content, Buffer.alloc(3000, 0xfe)]);
  await fc.assert(
    fc.asyncProperty(passwords, fc.integer({ min: 20, max: 3100 }), async (value, size) => {
      const bytes = file(write(value));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const redaction = new FileRedaction([{ value, placeholder }], false);
      const covered = writeCover?.(value) ?? write("*".repeat(value.length));
      expect((await buffer(redaction.apply(chunks))).toString("latin1")).toBe(file(covered).toString("latin1"));
      expect(redaction.hasRedacted).toBe(true);
    }),
    { ...RUNS, numRuns: 15 },
  );
});

describe("a form", () => {
  test.each([
    ["https://shop.example.co.uk", "https://login.example.co.uk:8443", true],
    ["http://example.com", "https://example.com", true],
    ["https://shop.example.co.uk", "https://other.co.uk", false],
    ["https://ada.github.io", "https://eve.github.io", false],
    ["https://example.com", "http://example.com", false],
    ["https://example.com", "https://example.com.evil.net", false],
    ["http://127.0.0.1:8000", "http://127.0.0.1:9000", false],
  ])("of %s may send to %s: %s", (allowed, target, expected) => {
    expect(maySendTo(new URL(target), [allowed])).toBe(expected);
  });

  test.each([
    ["pässword 123", "", "p=p%E4ssword+123", true],
    ["pässword 123", "", '--b\r\nContent-Disposition: form-data; name="p"\r\n\r\npässword 123\r\n--b--', true],
    ["482913", "?a=4&b=8&c=2&d=9&e=1&f=3", undefined, true],
    ["4829", "", "order=148291", false],
    ["ada@example.com", "?login_hint=ada%40example.com", undefined, false],
  ])("is seen to take %s to another site by %j %j: %s", (value, query, body, expected) => {
    const form = { url: new URL(`https://other.example/${query}`), body };
    expect(strayingSecret(form, [{ value, placeholder, allowedOrigins: ["https://shop.example"] }]) !== undefined).toBe(
      expected,
    );
  });
});

describe("two sessions on one profile, whichever saves last", () => {
  const { looked, clicked, typedCredential } = INVOLVEMENT;
  const jar = (values, expires) => ({
    ...emptyProfile(),
    cookies: Object.entries(values).map(([name, value]) => ({ name, value, domain: "shop.test", path: "/", expires })),
  });
  const later = Date.now() / 1000 + 3600;

  test.each([
    ["keep each other's cookies", {}, [jar({ a: "1" }), looked], [jar({ b: "2" }), looked], { a: "1", b: "2" }],
    [
      "keep a login over a guest's cookie",
      {},
      [jar({ id: "ada" }), typedCredential],
      [jar({ id: "guest" }), clicked],
      { id: "ada" },
    ],
    [
      "keep a new login when the old one is cleared",
      { id: "old" },
      [jar({ id: "new" }), typedCredential],
      [jar({}), looked],
      { id: "new" },
    ],
    [
      "keep a logout over a renewal",
      { id: "ada" },
      [jar({}), looked],
      [jar({ id: "ada" }, later), typedCredential],
      {},
    ],
    ["keep a logout over a rolled token", { id: "ada1" }, [jar({}), clicked], [jar({ id: "ada2" }), looked], {}],
    [
      "keep the later of two logins",
      {},
      [jar({ id: "ada" }), typedCredential],
      [jar({ id: "bob" }), typedCredential],
      { id: "bob" },
    ],
  ])("%s", (_, start, first, second, expected) => {
    const saves = [first, second].map(
      ([state, involvement], index) =>
        (stored) =>
          mergeProfile(stored, differences(state, jar(start)), {
            before: differences(jar(start), state),
            claim: { involvement, actedAt: Date.now() - 60_000 + index * 10_000 },
          }),
    );
    for (const order of [saves, saves.toReversed()]) {
      const { cookies } = order.reduce((stored, save) => save(stored), jar(start));
      expect(Object.fromEntries(cookies.map(({ name, value }) => [name, value]))).toEqual(expected);
    }
  });
});

test.each([
  ["in a URL", encodeURIComponent(PLANTED_SECRET)],
  ["in base64", Buffer.from(`ada:${PLANTED_SECRET}`).toString("base64")],
  ["in UTF-16", Buffer.from(PLANTED_SECRET, "utf16le")],
  ["spaced out", [...PLANTED_SECRET].join(" ")],
  ["a letter to a line of the tree", JSON.stringify([...PLANTED_SECRET].map((key) => `listitem "${key}"`).join("\n"))],
  ["in part", PLANTED_SECRET.slice(0, 7)],
])("the test client notices the planted secret %s", (_, content) => {
  expect(() => findPlantedSecret(content, "an answer")).toThrow("The planted secret is in an answer");
});
