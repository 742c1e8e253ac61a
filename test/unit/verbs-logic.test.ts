import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Instruction } from "../../src/agent/instruction.ts";
import { cutByRelevance } from "../../src/agent/relevance.ts";
import { substitute, substituteUrl } from "../../src/agent/variables.ts";
import { isConsentNotice, kindOfButton } from "../../src/page/consent/wording.ts";
import { renderTree } from "../../src/protocol/tree.ts";
import { PlanRecorder, toActStep } from "../../src/verbs/act/plan.ts";
import { replySchema } from "../../src/verbs/model-steps.ts";
import { control, pageOf, text } from "../support/lines.ts";

const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 200 });

describe("variables", () => {
  test("each value lands once, unread, in its literal range", async () => {
    const value = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom("{{b}}", "{{secret:x}}", "$&", "🇩🇪"));
    await check(value, value, (a, b) => {
      const { text, literalRanges } = substitute("{{a}} {{secret:y}} {{ b }}", { a, b });
      expect(text).toBe(`${a} {{secret:y}} ${b}`);
      expect(literalRanges.map((range) => text.slice(...range))).toEqual([a, b]);
    });
  });

  test("dotted names reach into a payload, but not into prototypes", () => {
    expect(substitute("{{order.items.0}} {{n}} {{no}}", { order: { items: ["x"] }, n: 0, no: false }).text).toBe(
      "x 0 false",
    );
    expect(substitute(`{{[0].v}} {{.0["v"]}} {{[0]['@id']}}`, [{ v: "a", "@id": 7 }]).text).toBe("a a 7");
    expect(substitute('style={{top: 0}} {{"{{"}}a + b}}', {}).text).toBe("style={{top: 0}} {{a + b}}");
    for (const unknown of ["{{[1].v}}", "{{v | upper}}", "{{#if v}}"])
      expect(() => substitute(unknown, { v: "a" })).toThrow("has no value");
    expect(() => substitute("{{constructor}}", {})).toThrow("{{constructor}} has no value");
  });

  test("a value cannot change a URL's origin or add a parameter", async () => {
    await check(fc.string({ unit: "binary" }), (q) => {
      const url = new URL(substituteUrl("https://a.example/s?q={{q}}", { q }, { fixedOrigin: true }));
      expect([url.origin, [...url.searchParams]]).toEqual(["https://a.example", [["q", q]]]);
    });
    for (const template of ["{{q}}", "https://{{q}}/", "https://a.example{{q}}", "//{{q}}"]) {
      expect(() => substituteUrl(template, { q: "x" }, { fixedOrigin: true })).toThrow("origin");
    }
    expect(substituteUrl("{{url}}", { url: "https://b.example/?a=1" })).toBe("https://b.example/?a=1");
  });
});

describe("the cut by relevance", () => {
  const rows = Array.from({ length: 2000 }, (_, n) => [
    text(`Invoice ${n} 請求書${n === 1700 ? "東京支店" : ""}`),
    control("button", "Open"),
  ]).flat();

  test.each([
    ["open invoice 1873", 1873],
    ["東京支店を開く", 1700],
  ])("%s keeps its row and the button beside it", (question, row) => {
    const { lines, truncated } = cutByRelevance(rows, question, 1500);
    expect(truncated).toBe(true);
    expect(lines).toEqual(expect.arrayContaining(rows.slice(2 * row, 2 * row + 2)));
  });

  test("it never passes the budget", async () => {
    const line = fc.record({
      depth: fc.nat(4),
      role: fc.constantFrom("text", "link"),
      name: fc.string({ maxLength: 300, size: "max" }),
    });
    await check(fc.array(line), fc.string(), fc.nat(900), (lines, question, budget) => {
      expect(renderTree(cutByRelevance(lines, question, budget).lines).length).toBeLessThanOrEqual(budget);
    });
  });

  test("an option far down a list is shown when it is asked for", () => {
    const options = [...Array.from({ length: 200 }, (_, n) => `Land ${n}`), "Uruguay"];
    expect(
      renderTree(cutByRelevance([control("combobox", "Country", { options })], "ship to Uruguay", 9000).lines),
    ).toContain("Uruguay");
  });
});

describe("a model's reply", () => {
  const [field, radio, list] = [
    control("textbox", "Email"),
    control("radio", "Large"),
    control("combobox", "Size", { options: ["S"] }),
  ];
  const read = (reply) => replySchema(pageOf([field, radio, list]), {}).safeParse(reply);

  test.each([
    { steps: [{ action: "type", ref: field.ref, value: "7" }], done: true },
    [{ action: "Fill", ref: `[ref=${field.ref}]`, text: 7 }],
    { method: "type", element: Number(field.ref.slice(1)), arguments: ["7"] },
    { actions: [{ target: "email", value: "7" }] },
  ])("is read from %j", (reply) => {
    expect(read(reply).data).toMatchObject({
      done: true,
      steps: [{ action: "type", control: { ref: field.ref }, value: "7" }],
    });
  });

  test("is cut before a control that is not there yet, and never clicks a box twice running", () => {
    const step = { action: "click", ref: radio.ref };
    const { steps, done } = read({ steps: [step, step, { action: "click", ref: "e0" }, step], done: true }).data;
    expect([steps.length, done]).toEqual([1, false]);
  });

  test("has its verbs fitted to the controls", () => {
    const steps = [
      { action: "select", ref: radio.ref, value: "Large" },
      { action: "click", ref: list.ref, value: "S" },
    ];
    expect(read({ steps }).data.steps).toMatchObject([
      { action: "click", checked: true },
      { action: "select", value: "S" },
    ]);
  });

  test.each([null, "click it", {}, [{ action: "click", ref: "e0" }], [{ action: "eval", ref: field.ref }], [null]])(
    "is refused as %j",
    (reply) => expect(read(reply).success).toBe(false),
  );
});

describe("a plan", () => {
  const field = control("textbox", "Note");
  const page = pageOf([field]);
  const record = (template, variables, typed) => {
    const instruction = new Instruction(template, variables);
    const recorder = new PlanRecorder(instruction);
    recorder.add({ action: "type", value: instruction.toTemplate(typed) }, { page, control: page.withRef(field.ref) });
    return recorder.finish();
  };

  test.each([
    ["open INV{{v}}", "42", "INV42", "INV{{v}}"],
    ["open INV{{v}}", "42", "X42 INV421", "X42 INV421"],
    ["{{v}}タワーと入力", "東京", "東京タワー", "{{v}}タワー"],
  ])("for %j with %j reads %j as %j", (template, v, typed, expected) => {
    expect(new Instruction(template, { v }).toTemplate(typed)).toBe(expected);
  });

  test("gives the next value back, and holds neither the first nor the instruction's own text", async () => {
    await check(fc.string(), fc.string(), (tail, next) => {
      const template = 'write "kumquat {{v}}" down';
      const saved = record(template, { v: `zq${tail}` }, `kumquat zq${tail}`);
      expect(JSON.stringify(saved.steps[0].value)).toBe('[[7,15],"{{v}}"]');
      expect(
        substitute(toActStep(saved.steps[0], new Instruction(template, { v: next })).value, { v: next }).text,
      ).toBe(`kumquat ${next}`);
    });
  });

  test("is not kept when the model made the text up or reshaped a value", () => {
    expect(record("enter tomorrow's date", {}, "2027-01-01")).toBeUndefined();
    expect(record("enter {{day}}", { day: "4 March 2026" }, "2026-03-04")).toBeUndefined();
  });

  test("holds only for the same values when two variables cannot be told apart", () => {
    expect(record("enter {{a}}, not {{b}}", { a: "x", b: "x" }, "x").boundTo).toEqual(["a", "b"]);
  });
});

describe("consent wording", () => {
  test.each(
    Object.entries({
      reject:
        "Reject all|Only necessary|Accept essential cookies|Continue without accepting|I do not agree|Alle ablehnen|Nur notwendige akzeptieren|Tout refuser|Continuer sans accepter|Rechazar todo|No acepto|Solo necesarias|Rifiuta|Rejeitar|Alles weigeren|Odrzuć wszystkie|Odmítnout|Avvisa alla|Kun nødvendige|Vain välttämättömät",
      accept:
        "Accept all|OK|Got it!|No problem, I agree|Accept non-essential cookies|Accept necessary and marketing|Save and accept all|OK, don't show again|Alle akzeptieren|J'accepte|Aceptar|Accetta tutti|Akkoord|Zgadzam się|Godkänn alla|Hyväksy",
      save: "Save preferences|Allow selection|Auswahl speichern|Confirmer mes choix",
      settings: "Cookie settings|Manage preferences|Einstellungen|Personnaliser",
      undefined: "Reject and subscribe|Refuser et s'abonner|How to opt out|Cookie policy|Close",
    }),
  )("%s", (kind, labels) => {
    expect(labels.split("|").filter((label) => String(kindOfButton(label)) !== kind)).toEqual([]);
  });

  test.each([
    ["This website stores cookies on your computer.", true],
    ["By continuing you agree to the storing of cookies on your device.", true],
    ["Cookies help us deliver our services.", true],
    ["We value your privacy", true],
    ["Cookies? Accept all Decline", true],
    ["Diese Seite setzt Cookies ein.", true],
    ["Clear all cookies and site data?", false],
    ["Partner order: 40 cookies for the marketing team", false],
    ["Carrier tracking settings changed. Approve the new date?", false],
    ["Change your privacy level to public?", false],
  ])("%s is a notice: %s", (text, isNotice) => {
    expect(isConsentNotice(text, false)).toBe(isNotice);
  });

  test("a mention of cookies is not yet a notice", () => {
    expect(isConsentNotice("We use cookies to improve this site.", false)).toBe(true);
    expect(isConsentNotice("New order: 12 oat cookies. Accept Decline", false)).toBe(false);
    expect(isConsentNotice("Accept our new terms, privacy policy and cookie policy. Accept Decline", false)).toBe(
      false,
    );
  });
});
