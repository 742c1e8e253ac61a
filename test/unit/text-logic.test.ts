import { buffer } from "node:stream/consumers";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fitLines, shorten } from "../../src/protocol/fit.ts";
import { packLines, unpackLines } from "../../src/protocol/packed-lines.ts";
import { cutText, renderTree } from "../../src/protocol/tree.ts";
import { Deadline } from "../../src/runtime/deadline.ts";
import { takeRoom } from "../../src/runtime/room.ts";
import { FileRedaction } from "../../src/secrets/file-redaction.ts";
import { findPlaceholders } from "../../src/secrets/placeholders.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { diffTrees } from "../../src/text/diff.ts";

const RUNS = { seed: 20261225, numRuns: 300 };
const PLACEHOLDER = "{{secret:x}}";
const redactorOf = (value) => new Redactor([{ value, placeholder: PLACEHOLDER }]);

describe("the redactor", () => {
  const character = fc.oneof(
    fc.constantFrom(..."\\%&;+#\"'<>/= é€😀"),
    fc.string({ unit: "grapheme-ascii", minLength: 1, maxLength: 1 }),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
  );
  const secrets = fc
    .string({ unit: character, minLength: 6, maxLength: 30 })
    .filter((value) => value.trim().length >= 6);
  const encodings = {
    plain: (value) => value,
    "URL component": encodeURIComponent,
    URL: encodeURI,
    "URL twice": (value) => encodeURIComponent(encodeURIComponent(value)),
    form: (value) => String(new URLSearchParams({ k: value })).slice(2),
    JSON: (value) => JSON.stringify(value).slice(1, -1),
    "ASCII JSON": (value) =>
      JSON.stringify(value)
        .slice(1, -1)
        .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    HTML: (value) =>
      value
        .replaceAll("&", "&amp;")
        .replaceAll("<", "&lt;")
        .replaceAll(">", "&gt;")
        .replaceAll('"', "&quot;")
        .replaceAll("'", "&#39;"),
    "HTML numbers": (value) =>
      [...value].map((each) => `&#x${each.codePointAt(0).toString(16).toUpperCase()};`).join(""),
    tidied: (value) => value.replace(/\s+/g, " ").trim(),
  };

  test.each(Object.entries(encodings))("replaces any secret written as %s, at any cut point", async (_, encode) => {
    await fc.assert(
      fc.property(secrets, fc.nat(40), (value, cut) => {
        const redacted = redactorOf(value).redact(`«${encode(value)}»`);
        expect(redacted).toBe(`«${PLACEHOLDER}»`);
        expect(`«${PLACEHOLDER}»`.startsWith(cutText(redacted, cut))).toBe(true);
      }),
      RUNS,
    );
  });

  test.each(["base64", "base64url"])("leaves no more than a few characters of a secret inside %s", async (encoding) => {
    await fc.assert(
      fc.property(secrets, fc.string({ maxLength: 5 }), fc.string({ maxLength: 5 }), (value, before, after) => {
        const [left, right] = redactorOf(value)
          .redact(Buffer.from(before + value + after).toString(encoding))
          .split(PLACEHOLDER);
        expect(left.length).toBeLessThanOrEqual(Math.ceil((before.length * 4) / 3));
        expect(right.length).toBeLessThanOrEqual(Math.ceil((after.length * 4) / 3) + 3);
      }),
      RUNS,
    );
  });

  test("takes the longest match, in one pass, and changes nothing the second time", () => {
    const redactor = new Redactor(
      ["e2", "secret", "supersecret"].map((value, index) => ({ value, placeholder: `{{secret:e2_${index}}}` })),
    );
    const once = redactor.redact("supersecret, secret, e2");
    expect(once).toBe("{{secret:e2_2}}, {{secret:e2_1}}, {{secret:e2_0}}");
    expect(redactor.redact(once)).toBe(once);
  });

  test("finds a secret in a file wherever the chunks divide it, and changes no other byte", async () => {
    await fc.assert(
      fc.asyncProperty(
        secrets.filter((value) => value.trim().length >= 8),
        fc.integer({ min: 1, max: 50 }),
        async (value, size) => {
          const file = (text) =>
            Buffer.concat([Buffer.alloc(700, 0xff), Buffer.from(`\0${text}\0`), Buffer.alloc(700, 0xfe)]);
          const bytes = file(value);
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size),
          );
          const redacted = await buffer(new FileRedaction([{ value, placeholder: PLACEHOLDER }], true).apply(chunks));
          expect(redacted.toString("latin1")).toBe(file(PLACEHOLDER).toString("latin1"));
        },
      ),
      { ...RUNS, numRuns: 60 },
    );
  });

  test("covers two secrets that overlap", () => {
    const redactor = new Redactor(
      ["abc-shared", "shared-xyz"].map((value, index) => ({ value, placeholder: `<${index}>` })),
    );
    expect(redactor.redact("abc-shared-xyz")).toBe("<0><1>");
  });

  test("is not stalled by a secret that can be read in many ways", () => {
    const text = "\\".repeat(300);
    expect(redactorOf(`${"\\".repeat(60)}!`).redact(text)).toBe(text);
  });
});

test("a placeholder that touches a literal range is plain text", () => {
  expect(findPlaceholders("{{secret:a}} {{ TOTP: B }}", [[3, 5]])).toEqual([
    { kind: "totp", name: "b", start: 13, end: 26 },
  ]);
});

test("a diff holds exactly what differs, and one change is one or two lines", async () => {
  const lines = fc.array(fc.constantFrom(..."abcdefgh"), { maxLength: 30 });
  await fc.assert(
    fc.property(lines, lines, fc.nat(), (before, after, at) => {
      const diff = diffTrees(before.join("\n"), after.join("\n")).split("\n");
      const marked = (sign) => diff.filter((line) => line.startsWith(sign)).map((line) => line.slice(2));
      expect([...before, ...marked("+")].sort()).toEqual([...after, ...marked("-")].sort());
      expect(diffTrees(before.join("\n"), before.toSpliced(at % (before.length + 1), 0, "new").join("\n"))).toBe(
        "+ new",
      );
    }),
    RUNS,
  );
});

test("a bounded tree is within its bound, and well-formed", async () => {
  const line = fc.record({
    depth: fc.nat(3),
    role: fc.constantFrom("text", "button"),
    name: fc.string({ unit: "grapheme", maxLength: 120, size: "max" }),
    distance: fc.nat(50),
  });
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 20 }), fc.integer({ min: 1, max: 600 }), (lines, bound) => {
      const tree = renderTree(fitLines(lines, bound, shorten).map((index) => lines[index]));
      expect(tree.length).toBeLessThanOrEqual(bound);
      expect(tree).not.toMatch(/\\ud[89a-f]/);
    }),
    RUNS,
  );
});

test("lines come out of their packing as they went in", () => {
  const fields = {
    depth: fc.nat(500),
    role: fc.constantFrom("text", "link", "row"),
    name: fc.string(),
    id: fc.integer({ min: 1 }),
    target: fc.constant(true),
    href: fc.string(),
    cells: fc.array(fc.string()),
    distance: fc.nat(),
  };
  const lines = fc.array(fc.record(fields, { requiredKeys: ["depth", "role", "name"] }));
  const roundTrip = (given) => void expect(unpackLines(JSON.parse(JSON.stringify(packLines(given))))).toEqual(given);
  fc.assert(fc.property(lines, roundTrip), { seed: 1 });
});

test("calls hold large things in turn, small ones together, and one that vanishes keeps nobody waiting", async () => {
  const calls = [60_000, 60_000, 200, 60_000].map((ms) => new Deadline(ms));
  const granted = [];
  const take = (index, bytes) => takeRoom(calls[index], bytes).then(() => granted.push(index));
  await Promise.all([take(0, 1e6), take(1, 30e6)]);
  const waiting = [take(2, 100e6), take(3, 1e6)];
  await take(1, 40e6);
  expect(granted).toEqual([0, 1, 1]);
  for (const call of calls.slice(0, 2)) call[Symbol.dispose]();
  await Promise.allSettled(waiting);
  expect(granted.at(-1)).toBe(3);
  expect(calls[2].remainingMs).toBeLessThan(5);
  calls[3][Symbol.dispose]();
});
