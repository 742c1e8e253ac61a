import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { forPart, toModelSchema } from "../../src/verbs/extract/schema/variants.ts";
import { compileSchema } from "../../src/verbs/extract/schema.ts";

const fits = (schema, value) => compileSchema(schema).problems(value).length === 0;
const refusal = (work) => {
  try {
    work();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
};
const text = { type: "string" };
const tree = { type: "object", properties: { name: text, children: { type: "array", items: { $ref: "#" } } } };

describe("ordinary schemas", () => {
  test.each([
    ["recursion", tree, { children: [{ name: "a" }] }, { children: [{ name: 1 }] }],
    ["$defs", { $defs: { "a/b c": text }, items: { $ref: "#/$defs/a~1b%20c" } }, ["a"], [1]],
    ["definitions", { definitions: { a: text }, $ref: "#/definitions/a" }, "a", 1],
    ["an anchor", { $defs: { a: { $anchor: "it", ...text } }, items: { $ref: "#it" } }, ["a"], [1]],
    ["its own $id", { $id: "https://a.test/s", $defs: { a: text }, $ref: "https://a.test/s#/$defs/a" }, "a", 1],
    ["OpenAPI's nullable", { type: "string", enum: ["a"], nullable: true }, null, "b"],
    ["a type in capitals", { type: "STRING" }, "a", 1],
    ["draft 4 bounds", { minimum: 1, exclusiveMinimum: true }, 2, 1],
    ["draft 7 tuples", { items: [text], additionalItems: false }, ["a"], ["a", "b"]],
    ["dependencies", { dependencies: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
    ["oneOf", { oneOf: [{ type: "integer" }, { minimum: 2 }] }, 1, 3],
    ["unique objects", { uniqueItems: true }, [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1 }]],
    ["patterned names", { patternProperties: { "^n.": text }, additionalProperties: false }, { "n(": "a" }, { m: "a" }],
    ["fields named like keywords", { properties: { pattern: text, $ref: text } }, { pattern: "(" }, { $ref: 1 }],
    ["fields named like built-ins", { required: ["constructor"] }, { constructor: 1 }, {}],
    ["leading lookaheads", { pattern: "^(?!\\.)(?=.*\\d)\\S+$" }, "a1", ".a1"],
    ["a no-break space", { pattern: "^\\d\\s€$" }, "5\u00a0€", "5€"],
    ["a URL that browsers take", { format: "uri" }, "https://a.test/?f[0]=a|b", "/path"],
    ["Zod's email", z.toJSONSchema(z.email()), "a@b.test", "a@"],
    ["Zod's duration", z.toJSONSchema(z.iso.duration()), "PT30M", "30 minutes"],
    ["Zod's date-time", z.toJSONSchema(z.iso.datetime()), "2026-03-04T10:00:00Z", "2026-03-04"],
  ])("%s", (_, schema, good, bad) => {
    expect([fits(schema, good), fits(schema, bad)]).toEqual([true, false]);
  });

  test("every problem is named by its place", () => {
    expect(compileSchema({ ...tree, required: ["id"] }).problems({ id: 1, name: 1, children: [{}] })).toEqual([
      '/name: Instance type "number" is invalid. Expected "string"',
      '/children/0: Instance does not have required property "id"',
    ]);
  });

  test("a large answer is within the allowance of work", () => {
    const row = z.object({ id: z.int(), email: z.email(), at: z.iso.datetime(), note: z.string().nullable() });
    const rows = Array.from({ length: 3000 }, (_, id) => ({
      id,
      email: "a@b.test",
      at: "2026-03-04T10:00:00Z",
      note: null,
    }));
    expect(fits(z.toJSONSchema(z.array(row)), rows)).toBe(true);
  });

  test("a part may lack anything but the fields of an item", () => {
    const item = { type: "object", properties: { id: text }, required: ["id"] };
    const properties = { best: { $ref: "#/$defs/item" }, all: { items: { $ref: "#/$defs/item" }, minItems: 5 } };
    const part = compileSchema({ $defs: { item }, properties, required: ["best", "all"] }).variant(forPart);
    expect(part.problems({ best: { id: null }, all: [] })).toEqual([]);
    expect(part.problems({ all: [{}] })).not.toEqual([]);
  });

  test("references still resolve once a list is wrapped for the model", () => {
    const list = { type: "array", items: { anyOf: [text, { $ref: "#" }] } };
    const { jsonSchema } = toModelSchema(compileSchema(list).graph);
    expect([fits(jsonSchema, { data: ["a", ["b"]] }), fits(jsonSchema, { data: [[1]] })]).toEqual([true, false]);
  });
});

describe("schemas that cannot be used", () => {
  const chain = (length, link) => ({
    $ref: "#/$defs/0",
    $defs: Object.fromEntries(
      Array.from({ length: length + 1 }, (_, at) => [at, at < length ? link({ $ref: `#/$defs/${at + 1}` }) : text]),
    ),
  });

  test.each([
    [{ properties: { a: { type: "text" } } }, "at /properties/a/type: expected one of"],
    [{ properties: { a: "string" } }, "at /properties/a: expected a schema"],
    [{ required: true }, "at /required"],
    [{ price: "number" }, "no JSON Schema keyword"],
    [{ $ref: "https://a.test/other.json" }, "not fetched"],
    [{ $ref: "#/constructor" }, "names nothing"],
    [{ $ref: "#" }, "leads back to itself"],
    [{ items: { $ref: "#/$defs/a" }, $defs: { a: { not: { allOf: [{ $ref: "#/$defs/a" }] } } } }, "leads back"],
    [chain(40, (next) => ({ allOf: [next, next] })), "expand too far"],
    [chain(1500, (next) => next), "expand too far"],
    [{ pattern: `(?i)${"[B-\\u{1e900}]".repeat(3000)}` }, "patterns are too large"],
    [{ pattern: "(" }, "not a regular expression"],
    [{ pattern: "(a*)*\\1" }, "back-references"],
    [{ pattern: `(${"abcdefghij".repeat(500)}){1000}` }, "patterns are too large"],
    [{ pattern: "\\p{L}".repeat(9000) }, "patterns are too large"],
  ])("refusal %#", (schema, message) => {
    expect(refusal(() => compileSchema(schema))).toMatch(new RegExp(`^invalid_request: .*schema.*${message}`));
  });

  // Unguarded, each of these runs for years, so finishing is the test.
  test("backtracking patterns are answered", () => {
    const hostile = `${"a".repeat(5000)}!`;
    expect(fits({ pattern: "^(a+)+$" }, hostile)).toBe(false);
    expect(fits({ patternProperties: { "^(a|a)*$": false } }, { [hostile]: 1 })).toBe(true);
    expect(fits({ propertyNames: { pattern: "^(?=(a*)*$)" } }, { [hostile]: 1 })).toBe(false);
    expect(fits({ format: "url" }, `http://${hostile} `)).toBe(true);
  });

  test("work that multiplies with the data is cut off", () => {
    const nested = JSON.parse(`${"[".repeat(60)}${"]".repeat(60)}`);
    const doubling = { allOf: [{ items: { $ref: "#" } }, { items: { $ref: "#" } }] };
    expect(refusal(() => fits(doubling, nested))).toMatch(/too much work/);
    const numbers = Array.from({ length: 1500 }, (_, index) => index);
    expect(refusal(() => fits({ allOf: Array(2000).fill({ uniqueItems: true }) }, numbers))).toMatch(/too much work/);
  });

  test("any schema is either refused as a bad request or usable on any value", async () => {
    const keyword = fc.constantFrom(
      ..."type $ref items properties patternProperties anyOf not enum const pattern format required nullable minLength dependencies __proto__".split(
        " ",
      ),
    );
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(keyword, tie("value"), { maxKeys: 3 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("#", "#/items", "string", "array", "uri", "[", "\ud800", true, 1, null),
        tie("schema"),
        fc.array(tie("value"), { maxLength: 2 }),
      ),
    }));
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ "\ud800%": 1, type: 1 }));
    await fc.assert(
      fc.property(schema, value, (source, data) => {
        const outcome = refusal(() => compileSchema(source).variant(forPart).problems(data));
        expect(outcome ?? "invalid_request: none").toMatch(/^invalid_request: /);
      }),
      { seed: 1, numRuns: 1500 },
    );
  });
});
