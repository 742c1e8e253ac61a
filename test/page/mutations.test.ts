import { expect, test } from "vitest";
import { mutatePages } from "../../bench/identity/mutate.ts";
import { countOf, needlessShare } from "../../bench/identity/report.ts";

test("after any mutation of a page, an old ref or encodedId finds its own element or none", async () => {
  const probes = await mutatePages(150, 77);
  expect(probes.filter(({ outcome }) => outcome === "wrong")).toEqual([]);
  expect(countOf(probes, "rightly refused")).toBeGreaterThan(100);
  expect(needlessShare(probes)).toBeLessThan(0.03);
});
