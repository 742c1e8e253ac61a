/** "refused, node reused": the element has moved to another node while its own shows other content. The API refuses that. */
export const OUTCOMES = ["found", "rightly refused", "refused, node reused", "needlessly refused", "wrong"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** One old ref or encodedId, tried after one mutation. */
export interface Probe {
  mutation: string;
  by: "ref" | "encodedId";
  outcome: Outcome;
  example: string;
}

export const countOf = (probes: Probe[], wanted: Outcome): number =>
  probes.filter(({ outcome }) => outcome === wanted).length;

/** Among the elements that were still there and unchanged. */
export function needlessShare(probes: Probe[]): number {
  const refused = countOf(probes, "needlessly refused");
  return refused / (refused + countOf(probes, "found") || 1);
}
