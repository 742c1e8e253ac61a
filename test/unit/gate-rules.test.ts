import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseControl, readControls } from "../../bench/eval/gate/controls.ts";
import { gateRisks } from "../../src/policy/gate.ts";

const controls = readControls("tuning");

test("every tuning control gets its label's risk, and no other", () => {
  const wrong = controls.filter(({ risk, facts }) => (gateRisks(facts).join() || "none") !== risk);
  expect(wrong.map(({ source, facts }) => `${gateRisks(facts)}: ${source}`)).toEqual([]);
});

test("letter case, spacing and icons around a label change nothing", () => {
  const dress = (label) => label && `\u00a0➤ ${label.toUpperCase().replaceAll(" ", " \n")} `;
  const changed = controls.filter(({ facts }) => {
    const dressed = { ...facts, name: dress(facts.name), text: dress(facts.text) };
    return gateRisks(dressed).join() !== gateRisks(facts).join();
  });
  expect(changed.map(({ source }) => source)).toEqual([]);
});

test("a control that does two things carries both risks", () => {
  const { facts } = parseControl("- | en | button | Withdraw balance and close account");
  expect(gateRisks(facts)).toEqual(["transfer", "account"]);
});

test("whatever the page adds, a button that says Delete is withheld", async () => {
  const prose = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...controls.map(({ facts }) => facts.name)));
  await fc.assert(
    fc.property(fc.record({ name: prose, row: prose, heading: prose, dialog: prose, destination: prose }), (rest) => {
      const facts = { role: "button", tag: "button", text: "Delete", hints: {}, landmark: "", ...rest };
      expect(gateRisks(facts)).not.toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
