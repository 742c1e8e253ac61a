// Spares a large page that has not changed a second reading. The page knows of its own mutations, fields and scrolling.
// Of styles it cannot know, since a rule or a hover changes them without a trace, but the browser counts those.
import type { TabReading, TabReadOptions } from "../../browser/read-tab.ts";
import type { TabAccess } from "../../browser/tab-access.ts";
import type { CleanReading, LastObservation } from "./lines.ts";

/** A smaller page is read again in less time than the question takes. */
const SMALLEST_WATCHED_TREE = 10_000;

/** How each watched reading was asked for, and the browser's counts just before it. */
const circumstances = new WeakMap<CleanReading, { request: string; counts: string }>();

async function styleCounts(access: TabAccess): Promise<string> {
  const { metrics } = await access.send("Performance.getMetrics");
  const counts = metrics.filter(({ name }) => name === "RecalcStyleCount" || name === "LayoutCount");
  // Without the counts, no two answers may be equal.
  return counts.length === 2 ? JSON.stringify(counts) : crypto.randomUUID();
}

interface Reads {
  raw(options: TabReadOptions): Promise<TabReading>;
  clean(reading: TabReading): Promise<CleanReading>;
}

export async function readUnlessUnchanged(
  access: TabAccess,
  last: LastObservation | undefined,
  options: TabReadOptions,
  { raw, clean }: Reads,
): Promise<CleanReading> {
  const kept = last?.navigationCount === access.browser.navigationCount ? last.reading.deref() : undefined;
  const isWorthIt = kept && kept.tree.length >= SMALLEST_WATCHED_TREE && access.tab.frames.size === 1 && !options.scope;
  if (!isWorthIt) return clean(await raw(options));

  const request = JSON.stringify(options);
  const earlier = circumstances.get(kept);
  const since = earlier?.request === request ? kept.mark : undefined;
  const [counts, reading] = await Promise.all([styleCounts(access), raw({ ...options, watch: { since } })]);
  if (since !== undefined && reading.mark === since) {
    // Asked again, since the page has only now worked out what was pending.
    if ((await styleCounts(access)) === earlier?.counts) return kept;
    circumstances.delete(kept);
    return readUnlessUnchanged(access, last, options, { raw, clean });
  }
  const cleaned = await clean(reading);
  circumstances.set(cleaned, { request, counts });
  return cleaned;
}
