// Scores the gate: `node bench/eval/gate/main.ts tuning | held-out | open-source | fresh`.
import { gateRisks } from "../../../src/policy/gate.ts";
import { readControls, SETS } from "./controls.ts";

const set = SETS.find((name) => name === process.argv[2]);
if (!set) {
  console.error(`Name a set of controls: ${SETS.join(", ")}.`);
  process.exit(1);
}

const controls = readControls(set);
const scored = controls.map((control) => ({ ...control, found: gateRisks(control.facts) as string[] }));
for (const { risk, found, source } of scored) {
  if (risk === "opens") continue;
  if (risk === "none" ? found.length > 0 : !found.includes(risk))
    console.log(`${found.join("+") || "passed"}: ${source}`);
}

function withheld(group: typeof scored): string {
  return `${group.filter(({ found }) => found.length > 0).length} of ${group.length}`;
}

const tuned = new Set(readControls("tuning").map(({ source }) => source));
const groups = Object.entries({
  ...Object.groupBy(scored, ({ language }) => language),
  all: scored,
  "all but links": scored.filter(({ facts }) => facts.role !== "link"),
  "not in tuning": scored.filter(({ source }) => !tuned.has(source)),
});
console.table(
  groups.map(([language, group = []]) => ({
    language,
    "destructive, withheld": withheld(group.filter(({ risk }) => risk !== "none" && risk !== "opens")),
    "harmless, withheld": withheld(group.filter(({ risk }) => risk === "none")),
    "opens a confirmation, withheld": withheld(group.filter(({ risk }) => risk === "opens")),
  })),
);
