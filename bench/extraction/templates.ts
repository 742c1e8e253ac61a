// Learns each site's extractor from its first pages, and reads the others with it.
import fs from "node:fs";
import path from "node:path";
import { interleave, median, medianMs, timed } from "../speed/measure.ts";
import { type Bench, share, squash } from "./bench.ts";

const EXAMPLES = 3;
const TIMED_ROUNDS = 7;

/** For each page, each field's accepted values. */
type Truth = Record<string, string[]>[];

export async function measureTemplates(
  bench: Bench,
  folder: string,
  isChosen: (name: string) => boolean,
): Promise<void> {
  const counts = { asked: 0, present: 0, given: 0, right: 0, unwarned: 0, calls: 0, foreign: 0, refused: 0 };
  const ratios: number[] = [];
  let previous: string | undefined;
  for (const site of fs.readdirSync(folder).filter(isChosen)) {
    const truth: Truth = JSON.parse(fs.readFileSync(path.join(folder, site, "truth.json"), "utf8"));
    const urls = truth.map((_, page) =>
      bench.standIns.serve(path.join(folder, site, `${page}.html.gz`), `/${site}/${page}`),
    );
    const fields = Object.keys(truth[0] ?? {});
    const forEachField = (value: (field: string) => unknown): object =>
      Object.fromEntries(fields.map((field) => [field, value(field)]));
    const { id: extractor } = await bench.service.call<{ id: string }>("POST", "/v1/extractors", {
      schema: { type: "object", properties: forEachField(() => ({ type: ["string", "null"] })) },
      examples: truth
        .slice(0, EXAMPLES)
        .map((values, page) => ({ url: urls[page], data: forEachField((field) => values[field]?.[0] ?? null) })),
    });

    for (const [page, values] of [...truth.entries()].slice(EXAMPLES)) {
      await bench.act({ type: "navigate", url: urls[page] });
      const { body } = await bench.extract({ extractor });
      counts.calls += body.provenance?.inferenceCalls ?? 0;
      for (const [field, accepted] of Object.entries(values)) {
        const value = (body.data as Record<string, string | null> | undefined)?.[field] ?? null;
        const isRight = value !== null && accepted.some((each) => squash(each) === squash(value));
        const warning = body.warnings?.find((each) => each.path === `/${field}`);
        counts.asked++;
        counts.present += Number(accepted.length > 0);
        counts.given += Number(value !== null);
        counts.right += Number(isRight);
        counts.unwarned += Number(value !== null && !isRight && !warning);
        if (!isRight && (value !== null || accepted.length > 0))
          console.log(
            `  ${site}/${page} ${field}: ${JSON.stringify(value)}, not ${JSON.stringify(accepted)}. ${warning?.reason ?? ""}`,
          );
      }
    }

    const calls = [() => bench.extract({ extractor }), () => bench.observe()];
    const [extracting = [], observing = []] = await interleave(calls, TIMED_ROUNDS, (call) => timed<unknown>(call));
    ratios.push(medianMs(extracting) / medianMs(observing));
    console.log(
      `${site}: extractor ${medianMs(extracting).toFixed(0)} ms, observe ${medianMs(observing).toFixed(0)} ms`,
    );
    if (previous) {
      counts.foreign++;
      counts.refused += Number((await bench.extract({ extractor: previous })).status === 422);
    }
    previous = extractor;
  }
  console.log(`Templates: F1 ${((2 * counts.right) / (counts.given + counts.present)).toFixed(3)}
  right: ${share(counts.right, counts.present)}
  wrong and unwarned: ${share(counts.unwarned, counts.asked)}
  another site's page refused: ${share(counts.refused, counts.foreign)}
  inference calls: ${counts.calls}
  time against an observe: median ${median(ratios).toFixed(2)}, worst site ${Math.max(...ratios).toFixed(2)}`);
}
