// A job's steps as Playwright would be given them.
import { CREDENTIAL_NAME, type Job, PASSWORD, type Step, type Target } from "../job.ts";

/** Clicks, typing and choices: what the peer does with no code of the job's own. */
export const suitsPeer = ({ steps, delivers, signedOut }: Job): boolean =>
  !delivers && !signedOut && steps.every(({ action }) => /^(click|type|select)$/.test(action.type) && !action.count);

/** The peer has no vault, so it types the password itself. */
export function withPassword(steps: Step[]): Step[] {
  return JSON.parse(JSON.stringify(steps).replaceAll(`{{secret:${CREDENTIAL_NAME}}}`, PASSWORD));
}

export function selectorOf({ role, name, row, nth }: Target): string {
  const parts = [
    row && `:is(tr,li):has(:text-is(${JSON.stringify(row)}))`,
    `role=${role}${name ? `[name=${JSON.stringify(name)}]` : ""}`,
    `nth=${(nth ?? 1) - 1}`,
  ];
  return parts.filter(Boolean).join(" >> ");
}
