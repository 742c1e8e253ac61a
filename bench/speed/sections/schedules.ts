// What schedules cost while none of them is due.
import { setTimeout as sleep } from "node:timers/promises";
import type { AutomationSummary } from "../../../src/protocol/automations.ts";
import type { Bench } from "../bench.ts";
import { atMost, count, type Goal, printTable } from "../report.ts";

const SCHEDULES = 1000;
const WATCH_MS = 30_000;

export async function schedules(bench: Bench): Promise<Goal[]> {
  const { service } = await bench.instrument();
  const fault = <Answer>(name: string): Promise<Answer> =>
    service.call<Answer>("POST", `/__faults/${name}`, { binding: "WORKSPACES" });
  const month = ((new Date().getUTCMonth() + 6) % 12) + 1;
  const run = { script: [{ read: { role: "heading" } }] };
  const saved = await Array.fromAsync({ length: SCHEDULES }, (_, index) => {
    const schedule = { cron: `${index % 60} ${index % 24} ${(index % 28) + 1} ${month} *` };
    return service.call<AutomationSummary>("POST", "/v1/automations", { name: `Watch ${index}`, run, schedule });
  });
  const first = Math.min(...saved.map(({ next_run_at }) => Date.parse(next_run_at ?? "")));
  await fault("take");
  await sleep(WATCH_MS);
  const { alarms, lookups } = await fault<{ alarms: number; lookups: string[] }>("take");
  const { alarm } = await fault<{ alarm: number }>("storage");
  printTable(
    [
      "Idle schedules",
      `Alarms in ${WATCH_MS / 1000} s`,
      "Calls to other objects",
      "The one alarm is at the first tick",
    ],
    [[count(SCHEDULES), count(alarms), count(lookups.length), alarm === first ? "yes" : "no"]],
  );
  const wakings = alarms + lookups.length + Number(alarm !== first);
  return [atMost(`Wakings before the first of ${count(SCHEDULES)} schedules is due`, wakings, 0, String)];
}
