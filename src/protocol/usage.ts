import { z } from "zod";

/** The UTC date, as `2026-03-04`. */
export function dayOf(epochMs: number): string {
  return new Date(epochMs).toISOString().slice(0, 10);
}

/** The UTC month, as `2026-03`. */
export function monthOf(epochMs: number): string {
  return dayOf(epochMs).slice(0, 7);
}

const day = z
  .string()
  .trim()
  .transform((text, context) => {
    if (!text) return undefined;
    // An unescaped "+" in a query arrives as a space.
    const moment = text.toUpperCase().replace(/ (?=\d\d:\d\d$)/, "+");
    if (z.iso.date().safeParse(moment).success) return moment;
    if (z.iso.datetime({ offset: true }).safeParse(moment).success) return dayOf(Date.parse(moment));
    context.addIssue('expected a date such as "2026-03-04", or a time such as "2026-03-04T12:00:00Z"');
    return z.NEVER;
  });

export const usageQuery = z
  .strictObject({
    from: day.optional().describe("The first UTC day; by default the first of the month"),
    to: day.optional().describe("The last UTC day, included; by default today"),
  })
  .refine(({ from, to }) => !from || !to || from <= to, { path: ["from"], error: "is after to; swap them" });
export type UsageQuery = z.output<typeof usageQuery>;

const amount = z.number().min(0);

export const quantities = z.strictObject({
  requests: amount,
  browser_seconds: amount,
  inference_calls: amount,
  input_tokens: amount,
  output_tokens: amount,
});
export type Quantities = z.output<typeof quantities>;

const priced = quantities.extend({ cost: amount });

export const usageReport = z.object({
  from: z.iso.date(),
  to: z.iso.date(),
  totals: priced,
  days: z.array(priced.extend({ date: z.iso.date() })).describe("Days with any usage, oldest first"),
  prices: quantities.describe("The price of one of each"),
  storage_bytes: amount.describe("What the account's files hold at present"),
});
export type UsageReport = z.output<typeof usageReport>;
