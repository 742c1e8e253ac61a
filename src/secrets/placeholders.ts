export interface Placeholder {
  kind: "secret" | "totp";
  name: string;
  start: number;
  end: number;
}

const PLACEHOLDER = /\{\{\s*(secret|totp)\s*:([^{}]*)\}\}/gi;

export function writePlaceholder({ kind, name }: Pick<Placeholder, "kind" | "name">): string {
  return `{{${kind}:${name}}}`;
}

/** The placeholders in typed text, without any that touch one of the literal ranges. */
export function findPlaceholders(text: string, literalRanges: readonly (readonly number[])[] = []): Placeholder[] {
  return [...text.matchAll(PLACEHOLDER)]
    .map(({ 0: whole, 1: kind = "", 2: name = "", index }) => ({
      kind: kind.toLowerCase() as Placeholder["kind"],
      name: name.trim().toLowerCase(),
      start: index,
      end: index + whole.length,
    }))
    .filter(({ start, end }) => !literalRanges.some(([from = 0, to = 0]) => from < end && to > start));
}

export function replacePlaceholders(
  text: string,
  placeholders: readonly Placeholder[],
  values: readonly string[],
): string {
  return placeholders.reduceRight(
    (result, { start, end }, index) => result.slice(0, start) + values[index] + result.slice(end),
    text,
  );
}
