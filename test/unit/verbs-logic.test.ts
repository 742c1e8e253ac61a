import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cutByRelevance } from "../../src/agent/relevance.ts";
import { substitute, substituteUrl } from "../../src/agent/variables.ts";
import { isConsentNotice, kindOfButton } from "../../src/page/consent/wording.ts";
import { renderTree } from "../../src/protocol/tree.ts";
import { Instruction } from "../../src/verbs/act/instruction.ts";
import { PlanRecorder, toStep } from "../../src/verbs/act/plan.ts";
import { PageControls } from "../../src/verbs/controls.ts";
import { decodeId, encodeId, fingerprintOf, locate } from "../../src/verbs/fingerprint.ts";
import { replySchema } from "../../src/verbs/model-steps.ts";
import { keepsMeaning } from "../../src/verbs/renames.ts";

const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 200 });

let refCount = 0;
const text = (name) => ({ depth: 0, role: "text", name });
const control = (role, name, { row = "", landmark = "", hints = {}, ...rest } = {}) => ({
  depth: 0,
  role,
  name,
  ref: `e${++refCount}`,
  target: true,
  details: { row, landmark, tag: role, hints },
  ...rest,
});
const pageOf = (lines, url = "https://shop.example/list") => new PageControls({ url, lines });
const idOf = (page, line) => decodeId(encodeId(fingerprintOf(page, page.withRef(line.ref))));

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

describe("fingerprints", () => {
  const people = ["Al", "Bob", "Bobby", "Cy", "Di", "Ed"];
  const layouts = {
    rows: (name, index) => [
      text(name),
      control("button", "Edit", { row: `${name} Edit`, hints: { id: `edit-${index}`, "data-testid": "edit" } }),
    ],
    sections: (name) => [{ depth: 0, role: "heading", name }, control("button", "Edit")],
    names: (name, index) => [control("button", `Edit ${name}`, { hints: { id: `edit-${index}` } })],
  };
  const listOf = (layout, names) => {
    const rows = names.map(layouts[layout]);
    return { page: pageOf(rows.flat()), buttons: rows.map((row) => row.at(-1)) };
  };

  test.each(Object.keys(layouts))("in %s that are shuffled and removed: the same one, or none", async (layout) => {
    await check(fc.shuffledSubarray(people, { minLength: 2 }), fc.shuffledSubarray(people), (before, after) => {
      const [old, now] = [listOf(layout, before), listOf(layout, after)];
      const found = locate(now.page, idOf(old.page, old.buttons[0]), old.buttons[0].name);
      expect(found?.control.line).toBe(now.buttons[after.indexOf(before[0])]);
    });
  });

  test("twins go by position only while their number stays", () => {
    const twins = (count) => Array.from({ length: count }, () => control("button", "Add"));
    const [old, same, fewer] = [twins(3), twins(3), twins(2)];
    const id = idOf(pageOf(old), old[1]);
    expect(locate(pageOf(same), id).control.line).toBe(same[1]);
    expect(locate(pageOf(fewer), id, "Add")).toBeUndefined();
  });

  test("a row's age is no part of it, but a time of day is", () => {
    const find = (was, now) => {
      const old = control("button", "Book", { row: was });
      return locate(pageOf([control("button", "Book", { row: now })]), idOf(pageOf([old]), old));
    };
    expect(find("Bob 2 minutes ago Book", "Bob 1 hour ago Book")).toBeDefined();
    expect(find("10:00 Book", "11:00 Book")).toBeUndefined();
  });

  test.each([
    ["Only 4 left", "Only 3 left", true],
    ["Count: 0", "Count: 12", true],
    ["$20.00", "$1,018.50", true],
    ["Updated 10:32", "Updated 10:35", true],
    ["Invoice 12", "Invoice 13", false],
    ["#12 Tea", "#13 Tea", false],
    ["10:00", "11:00", false],
  ])("the only button after %j is the one after %j: %s", (was, now, isSame) => {
    const old = control("button", "Go");
    const found = locate(pageOf([text(now), control("button", "Go")]), idOf(pageOf([text(was), old]), old));
    expect(found !== undefined).toBe(isSame);
  });

  test("an id on another page, or a dialog's button outside it, is not the same control", () => {
    const old = control("button", "Sign in", { hints: { id: "submit" } });
    const other = pageOf([control("button", "Publish", { hints: { id: "submit" } })], "https://shop.example/post");
    expect(locate(other, idOf(pageOf([old]), old), old.name)).toBeUndefined();
    const inDialog = control("button", "OK", { landmark: "dialog" });
    expect(locate(pageOf([control("button", "OK")]), idOf(pageOf([inDialog]), inDialog), "OK")).toBeUndefined();
  });

  test.each([
    ["Save", "Save changes", true],
    ["Submit", "Send it", true],
    ["Cart (2)", "Cart (3)", true],
    ["Follow", "Unfollow", false],
    ["Save draft", "Publish", false],
    ["Send", "Preview", false],
    ["Activate", "Deactivate", false],
    ["Start", "Stop", false],
    ["Log in", "Log out", false],
    ["Save", "Don't save", false],
    ["Add to cart", "Remove from cart", false],
    ["Message Bob", "Message Alice", false],
    ["Invoice 12", "Invoice 13", false],
  ])("%s renamed %s may be the same control: %s", (before, after, same) => {
    expect(keepsMeaning(before, after)).toBe(same);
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
      expect(substitute(toStep(saved.steps[0], new Instruction(template, { v: next })).value, { v: next }).text).toBe(
        `kumquat ${next}`,
      );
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
