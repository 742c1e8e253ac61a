// A job's steps as Playwright would be given them.
import { CREDENTIAL_NAME, type Job, PASSWORD, type Step, type Target, type Values } from "../job.ts";

/** Clicks, typing and choices: what the peer does with no code of the job's own. */
export const suitsPeer = ({ steps, delivers, signedOut }: Job): boolean =>
  !delivers && !signedOut && steps.every(({ action }) => /^(click|type|select)$/.test(action.type) && !action.count);

export function withValues(steps: Step[], values: Values): Step[] {
  const all: Values = { ...values, [`secret:${CREDENTIAL_NAME}`]: PASSWORD };
  const fill = (_: string, text: unknown): unknown =>
    typeof text === "string" ? text.replace(/\{\{([\w:]+)\}\}/g, (_, name) => all[name] ?? "") : text;
  return JSON.parse(JSON.stringify(steps), fill);
}

export function selectorOf({ role, name, row, nth }: Target): string {
  const parts = [
    row && `:is(tr,li):has(:text-is(${JSON.stringify(row)}))`,
    `role=${role}${name ? `[name=${JSON.stringify(name)}]` : ""}`,
    `nth=${(nth ?? 1) - 1}`,
  ];
  return parts.filter(Boolean).join(" >> ");
}
