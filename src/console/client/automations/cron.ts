// The common schedules, between a form's choices and a cron expression.
export const REPEATS = {
  quarter: "Every 15 minutes",
  hour: "Every hour",
  day: "Every day",
  weekday: "Every weekday",
  week: "Every Monday",
  month: "On the 1st of each month",
  custom: "By a cron expression",
};

export type Repeat = keyof typeof REPEATS;

const FIXED: Partial<Record<Repeat, string>> = { quarter: "*/15 * * * *", hour: "0 * * * *" };
const DAYS: Partial<Record<Repeat, string>> = { day: "* * *", weekday: "* * mon-fri", week: "* * mon", month: "1 * *" };

export const hasTime = (repeat: Repeat): boolean => repeat in DAYS;

export function toCron(repeat: Repeat, time = "09:00"): string {
  const [hour, minute] = time.split(":").map(Number);
  return FIXED[repeat] ?? `${minute} ${hour} ${DAYS[repeat]}`;
}

export function fromCron(cron: string): { repeat: Repeat; time?: string } {
  const [, minute, hour] = /^(\d\d?) (\d\d?) /.exec(cron) ?? [];
  const time = hour && `${hour.padStart(2, "0")}:${minute?.padStart(2, "0")}`;
  const repeat =
    (Object.keys({ ...FIXED, ...DAYS }) as Repeat[]).find((each) => toCron(each, time) === cron) ?? "custom";
  return { repeat, time };
}

export function cronText(cron: string): string {
  const { repeat, time } = fromCron(cron);
  return repeat === "custom" ? cron : REPEATS[repeat] + (hasTime(repeat) ? ` at ${time}` : "");
}
