// What the model is shown of a product's page, and which of its possible answers draw a warning.
import fs from "node:fs";
import path from "node:path";
import { type Bench, share } from "./bench.ts";

type Truth = Record<string, { url: string; price?: string[]; sku?: string[] }>;

const CURRENCY = String.raw`(?:\p{Sc}|EUR|USD|CHF|kr|zł|Kč|Ft|lei|Rs\.?|руб|грн|元|円|TL)`;
const DIGITS = String.raw`\d(?:[.,]?\d| (?=\d{3}\b))*`;
const AMOUNT = new RegExp(`${CURRENCY} ?(${DIGITS})|(${DIGITS}) ?${CURRENCY}`, "gu");
const OTHERS_A_PAGE = 3;
const REQUEST = { schema: { type: "object", properties: { price: { type: "number" } } } };

/** One or two digits after the last mark are cents. The answers write prices as their pages do. */
const toNumber = (digits: string): number =>
  Number(
    digits
      .trim()
      .replace(/[., ](?!\d\d?$)/g, "")
      .replace(",", "."),
  );

/** The first, the last and those evenly between. */
function spread<Item>(items: Item[]): Item[] {
  const steps = Array.from({ length: OTHERS_A_PAGE }, (_, step) =>
    Math.round((step * (items.length - 1)) / (OTHERS_A_PAGE - 1)),
  );
  return items.filter((_, index) => steps.includes(index));
}

export async function measureProducts(
  bench: Bench,
  folder: string,
  isChosen: (name: string) => boolean,
): Promise<void> {
  const truth: Truth = JSON.parse(fs.readFileSync(path.join(folder, "truth.json"), "utf8"));
  const counts = { skus: 0, shown: 0, prices: 0, doubted: 0, others: 0, caught: 0 };
  const warningFor = async (price: number): Promise<string | undefined> => {
    bench.standIns.answer({ price });
    const { status, body } = await bench.extract(REQUEST);
    if (status !== 200) throw new Error(JSON.stringify(body));
    return body.warnings?.[0]?.reason;
  };
  for (const [id, { url, price = [], sku = [] }] of Object.entries(truth).filter(([name]) => isChosen(name))) {
    const { pathname, search } = new URL(url);
    await bench.act({
      type: "navigate",
      url: bench.standIns.serve(path.join(folder, `${id}.html.gz`), pathname + search),
    });
    const accepted = price.map(toNumber);
    const warning = await warningFor(accepted[0] ?? 0);
    const prompt = bench.standIns.prompts.join("\n").toLowerCase();
    const isShown = sku.some((each) => prompt.includes(each.toLowerCase()));
    counts.skus += Number(sku.length > 0);
    counts.shown += Number(isShown);
    if (sku.length > 0 && !isShown) console.log(`  ${id}: the prompt lacks ${sku[0]}`);
    if (accepted.length === 0) continue;
    counts.prices++;
    counts.doubted += Number(warning !== undefined);
    if (warning) console.log(`  ${id}: the true price ${accepted[0]} was doubted. ${warning}`);

    const { text } = await bench.act<{ text: string }>({ type: "text" });
    const amounts = new Set(Array.from(text.matchAll(AMOUNT), ([, after, before]) => toNumber(after ?? before ?? "")));
    for (const other of spread([...amounts].filter((amount) => amount > 0 && !accepted.includes(amount)))) {
      counts.others++;
      counts.caught += Number((await warningFor(other)) !== undefined);
    }
  }
  console.log(`Products:
  the SKU is in the prompt: ${share(counts.shown, counts.skus)}
  another price draws a warning: ${share(counts.caught, counts.others)}
  the true price draws one: ${share(counts.doubted, counts.prices)}`);
}
