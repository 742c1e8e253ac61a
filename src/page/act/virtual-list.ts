// A long list may draw only the options that are scrolled into view.
import { rectOf } from "../dom.ts";
import { scrollRegionsAround } from "../geometry.ts";
import { nextPaint } from "../settle.ts";
import { labelOf, matchOption } from "./options.ts";

const LONGEST_WAIT_MS = 8000;

/** Pages through such a list until the option is drawn. Adds the labels that it passes to `labels`. */
export async function scrollToOption(
  shown: () => Element[],
  wanted: string,
  labels: string[],
): Promise<Element | undefined> {
  const drawn = shown();
  const [region] = scrollRegionsAround(drawn[0]);
  if (!region) return;
  const drawnHeight = rectOf(drawn.at(-1) as Element).bottom - rectOf(drawn[0] as Element).top;
  // What scrolls around a list that is drawn in full is a dialog or the like.
  const isOwnRegion = drawnHeight > region.clientHeight * 0.8;
  if (!isOwnRegion || drawnHeight > region.scrollHeight * 0.9) return;

  const [start, endsAt] = [region.scrollTop, performance.now() + LONGEST_WAIT_MS];
  for (let top = 0; top < region.scrollHeight && performance.now() < endsAt; top += region.clientHeight) {
    region.scrollTo({ top, behavior: "instant" });
    await nextPaint();
    await nextPaint();
    const options = shown();
    const option = matchOption(options, wanted);
    if (option) return option;
    labels.push(...options.map(labelOf).filter((label) => !labels.includes(label)));
  }
  region.scrollTo({ top: start, behavior: "instant" });
}
