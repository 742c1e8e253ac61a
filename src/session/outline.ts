// The active tab's outline: every frame's, joined and redacted.
import { Settling } from "../browser/settling.ts";
import { firstWhere } from "../extractors/page/page.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Outline } from "../protocol/outline.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Reader } from "./reading.ts";

type FrameOutline = Omit<Outline, "url">;

/** A frame follows the page that holds it. What it tells crawlers is about itself, and is left out. */
function append(whole: FrameOutline, frame: FrameOutline | undefined): FrameOutline {
  if (!frame?.text) return frame ? whole : { ...whole, truncated: true };
  const [offset, count] = [whole.text.length + 1, whole.elements.length];
  const moved = frame.elements.map(({ parent, start, end, ...element }) => ({
    ...element,
    parent: parent < 0 ? parent : parent + count,
    start: start + offset,
    end: end + offset,
  }));
  const truncated = whole.truncated || frame.truncated;
  return { ...whole, text: `${whole.text}\n${frame.text}`, elements: [...whole.elements, ...moved], truncated };
}

/** A secret may run across elements, so the text is redacted whole and the elements are fitted to what is left. */
export function redactOutline({ text, elements, data, ...rest }: Outline, redactor: Redactor): Outline {
  let growth = 0;
  const spans = redactor.find(text).map((span) => {
    growth += span.placeholder.length - (span.end - span.start);
    return { ...span, growth };
  });
  const moved = (offset: number): number => {
    const last = spans[firstWhere(spans, ({ start }) => start >= offset) - 1];
    return last ? Math.max(offset, last.end) + last.growth : offset;
  };
  return {
    ...redactor.redactDeep(rest),
    text: redactor.redact(text),
    data: redactor.redactDeep(data),
    elements: elements.map(({ start, end, marks, attributes, ...element }) => ({
      ...element,
      ...redactor.redactDeep({ marks, attributes }),
      start: moved(start),
      end: moved(end),
    })),
  };
}

export async function readOutline(reader: Reader): Promise<Outline> {
  const access = await reader.access();
  const outline = await new Settling(access, {}).run(async (settle): Promise<Outline> => {
    const { top } = access.tab;
    if (settle) await access.ask(top.document, "settle", settle);
    const frames = access.inEveryFrame((document) => access.ask(document, "outline", undefined));
    const [first, ...others] = await Promise.all(frames.values());
    const isFull = ({ text }: FrameOutline): boolean => text.length > LIMITS.treeChars / 2;
    const joined = others.reduce<FrameOutline>(
      (whole, frame) => append(whole, isFull(whole) ? undefined : frame),
      first as FrameOutline,
    );
    return { ...joined, url: access.tab.url };
  });
  const { redactor } = reader.state.keyring;
  return redactor.isEmpty ? outline : redactOutline(outline, redactor);
}
