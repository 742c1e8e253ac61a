// Every date and time of day that a text can be read to state, as "2026-03-04", "2026-03" and "14:30".
const LOCALES = ["en", "en-GB", "de", "fr", "es", "it", "pt", "nl", "pl", "sv"];

const YEAR = String.raw`(?<year>\d{4})(?!\d)`;
const ORDINAL = String.raw`(?:st|nd|rd|th|er|o|\.)?`;
const DAYS = String.raw`(?<!\d)(?<day>\d\d?)${ORDINAL}(?: ?(?:[-–]|to|bis|au|al) ?(?<lastDay>\d\d?)${ORDINAL})?`;
const MONTH_NAME = String.raw`(?<!\p{L})(?<month>\p{L}{3,12})\.?`;
const GAP = ",?[ /-](?:of |del? )?";

const FORMS = [
  `${DAYS}(?:${GAP})?${MONTH_NAME}${GAP}${YEAR}`,
  `${MONTH_NAME} ${DAYS}, ?${YEAR}`,
  `${MONTH_NAME} (?:${DAYS} )?(?:del? )?${YEAR}`,
  String.raw`(?<!\d)${YEAR} ?[-/.年년] ?(?<month>\d\d?)(?: ?[-/.月월] ?(?<day>\d\d?))?(?!\d)`,
  String.raw`(?<![\d.])(?<day>\d\d?)(?:[-/]|\. ?)(?<month>\d\d?)(?:[-/]|\. ?)(?<year>\d{4}|\d\d)(?!\d)`,
  String.raw`(?<![\d.])(?<month>\d\d?)[-/](?<day>\d\d?)[-/](?<year>\d{4}|\d\d)(?!\d)`,
].map((source) => new RegExp(source, "gu"));
/** Of the last two forms. */
const ORDERS = ["dmy", "mdy"] as const;

const CLOCK = /(?<![\d:.])(\d\d?)(?:[:.h時时点](\d\d))?(?::\d\d)? ?(?:([ap])\.? ?m\b|(uhr|h\b|[時时点]))?/g;

let monthNumbers: Map<string, number> | undefined;

function monthNumber(month: string): number | undefined {
  monthNumbers ??= new Map(
    LOCALES.flatMap((locale) =>
      (["long", "short"] as const).flatMap((style) => {
        const format = new Intl.DateTimeFormat(locale, { month: style, day: "numeric", timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, index): [string, number] => {
          const name = format.formatToParts(Date.UTC(2000, index)).find(({ type }) => type === "month")?.value ?? "";
          return [name.toLowerCase().replace(".", ""), index + 1];
        });
      }),
    ),
  );
  return /^\d/.test(month) ? Number(month) : monthNumbers.get(month);
}

const twoDigits = (value: string | number): string => String(value).padStart(2, "0");

export interface WrittenDate {
  /** The year as it is written, which may be two digits. */
  year: string;
  month: string;
  /** None for a month alone, and two for a range. */
  days: string[];
  /** For a date in digits that ends with its year. */
  order?: "dmy" | "mdy";
  start: number;
  end: number;
}

/** Every way to read each date. The text must be in NFKC and lower case. */
export function* writtenDates(text: string): Generator<WrittenDate> {
  for (const [position, form] of FORMS.entries()) {
    for (const { 0: written, index, groups: { year = "", month = "", day, lastDay } = {} } of text.matchAll(form)) {
      const number = monthNumber(month);
      if (!number) continue;
      const days = [day, lastDay].filter((each) => each !== undefined).map(twoDigits);
      const order = ORDERS[position - FORMS.length + ORDERS.length];
      yield { year, month: twoDigits(number), days, order, start: index, end: index + written.length };
    }
  }
}

/** The text must be in NFKC and lower case. */
export function datesIn(text: string): Set<string> {
  const found = new Set<string>();
  for (const { year, month, days } of writtenDates(text)) {
    for (const fullYear of year.length === 2 ? [`19${year}`, `20${year}`] : [year]) {
      found.add(`${fullYear}-${month}`);
      for (const day of days) found.add(`${fullYear}-${month}-${day}`);
    }
  }
  for (const [, hour, minute, half, unit] of text.matchAll(CLOCK)) {
    if (!minute && !half && !unit) continue;
    const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
    found.add(`${twoDigits(hours)}:${minute ?? "00"}`);
  }
  return found;
}

/** What a page must state for an ISO value to be on it; undefined if the value is not one. */
export function isoParts(value: string): string[] | undefined {
  const iso = /^(\d{4}-\d\d(?:-\d\d)?)?(?:(?:^|[T ])(\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/;
  const [, date, time] = iso.exec(value) ?? [];
  // A date-time field needs some time, and midnight is how a model says that there was none.
  const parts = [date, date && time === "00:00" ? undefined : time].filter((part) => part !== undefined);
  return parts.length > 0 ? parts : undefined;
}
