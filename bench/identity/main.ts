// npm run identity [mutations] [seed]
import { mutatePages } from "./mutate.ts";
import { countOf, needlessShare, OUTCOMES, type Probe } from "./report.ts";

const [count = 10_000, seed = 1] = process.argv.slice(2).map(Number);
if (!Number.isInteger(count) || !Number.isInteger(seed) || count < 1) {
  console.error("Usage: npm run identity [mutations] [seed], both whole numbers");
  process.exit(2);
}

const probes = await mutatePages(count, seed);
const row = (some: Probe[]): Record<string, number | string> => ({
  ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, countOf(some, outcome)])),
  needless: `${(needlessShare(some) * 100).toFixed(2)}%`,
});
const groups = [
  ...Map.groupBy(probes, ({ mutation }) => mutation),
  ...Map.groupBy(probes, ({ by }) => `all, by ${by}`),
];
console.table(Object.fromEntries(groups.map(([name, some]) => [name, row(some)])));
for (const wanted of ["wrong", "needlessly refused"])
  for (const { outcome, mutation, by, example } of probes.filter(({ outcome }) => outcome === wanted).slice(0, 20))
    console.log(`${outcome}, by ${by}, after "${mutation}": ${example}`);
process.exitCode = countOf(probes, "wrong") > 0 ? 1 : 0;
