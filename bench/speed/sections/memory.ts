// Ten sessions in one isolate observe the whole of a long table at the same moment. A Worker that runs out crashes.
import { startService } from "../../support/service.ts";
import type { Bench } from "../bench.ts";
import { timed } from "../measure.ts";
import { table } from "../pages.ts";
import { atMost, type Goal, ms, printTable } from "../report.ts";
import { Tiller } from "../tools/tiller.ts";

const SESSIONS = 10;
const ROWS = 20_000;
/** 80 MiB, since the young generation is three such spaces. The rest of 128 MB is left for buffers and messages. */
const HEAP_LIMIT_FLAGS = "--max-old-space-size=68 --max-semi-space-size=4";

export async function memory(bench: Bench): Promise<Goal[]> {
  await using cleanUp = new AsyncDisposableStack();
  const service = await startService({ env: { MINIFLARE_WORKERD_V8_FLAGS: HEAP_LIMIT_FLAGS } });
  cleanUp.defer(() => service.stop());
  const sessions = await Array.fromAsync(Array(SESSIONS), () => Tiller.open(service, bench.site.urlOf(table(ROWS))));
  const seesLastRow = (tiller: Tiller): Promise<boolean> =>
    tiller.observe().then(
      (tree) => tree.includes(`/order/${ROWS}`),
      (error: Error) => Boolean(console.error(error.message.slice(0, 300))),
    );
  // This leaves each session holding what it keeps between calls. A first reading also costs the page most, and
  // here ten browsers share one machine.
  const inTurn = await timed(() => Array.fromAsync(sessions, seesLastRow));
  const atOnce = await timed(() => Promise.all(sessions.map(seesLastRow)));
  printTable(
    ["Ten observes", "Succeeded", "Time for all"],
    Object.entries({ "One after another": inTurn, "Then at once": atOnce }).map(([name, round]) => [
      name,
      String(round.value.filter(Boolean).length),
      ms(round.ms),
    ]),
  );
  const failed = [...inTurn.value, ...atOnce.value].filter((hasSeen) => !hasSeen).length;
  return [atMost("Failures of ten sessions on 20,000 rows at once, with the heap held to 80 MiB", failed, 0, String)];
}
