import { Cron } from "croner";
import type { Schedule } from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";

/** The first tick after this time, in epoch milliseconds. Throws `invalid_request` if there is none. */
export function nextTick({ cron, timezone = "UTC" }: Schedule, after: number): number {
  const invalid = (why: string): TillerError =>
    new TillerError("invalid_request", `schedule.cron: ${why} Expected one such as "0 9 * * mon-fri".`);
  // The library takes a text with a colon for one date.
  if (cron.includes(":")) throw invalid("This is no cron expression.");
  let next: Date | null;
  try {
    next = new Cron(cron, { timezone }).nextRun(new Date(after));
  } catch (error) {
    throw invalid(`${(error as Error).message.replace(/^CronPattern: |\.$/g, "")}.`);
  }
  if (!next) throw invalid("It never comes round.");
  return next.getTime();
}
