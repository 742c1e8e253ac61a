// Which of a job's first steps sign in, and so are not needed by a browser that is signed in already.
import type { ChosenElement, JournalEntry } from "../../protocol/journal.ts";
import { elementsOf } from "./tidy.ts";

const ASKS_TO_SIGN_IN =
  /\b(sign|log) ?(in|on)\b|anmelden|connexion|connecter|iniciar sesi|accedi|entrar|inloggen|войти|ログイン|登录|로그인/i;
/** A user's name, and perhaps a company's. A form that asks for more is a registration or a setting. */
const MOST_OTHER_FIELDS = 2;

const fieldsOf = (entry: JournalEntry): ChosenElement[] =>
  /^(type|fill)$/.test(entry.step.type)
    ? (elementsOf(entry).filter((element) => element?.field !== undefined) as ChosenElement[])
    : [];
const typesPassword = (entry: JournalEntry): boolean => fieldsOf(entry).some(({ field }) => field?.isPassword);
const submits = ({ step }: JournalEntry): boolean =>
  step.submit === true ||
  (step.type === "press" && step.key === "Enter") ||
  (step.type === "click" && !step.target?.field && step.target?.checked === undefined);

/** The indexes of its first and last step. */
export function findSignIn(entries: JournalEntry[]): { start: number; end: number } | undefined {
  const password = entries.findIndex(typesPassword);
  const submitAfter = (from: number): number => entries.findIndex((entry, index) => index >= from && submits(entry));
  let end = password < 0 ? -1 : submitAfter(password);
  if (end < 0) return undefined;
  // A one-time code, on the same page or the next.
  if (entries[end + 1]?.credentialIds.length && !typesPassword(entries[end + 1] as JournalEntry))
    end = entries[end + 1]?.hasWritten ? end + 1 : Math.max(end + 1, submitAfter(end + 1));

  let start = entries.findIndex((entry) => fieldsOf(entry).length > 0);
  const fields = entries.slice(start, end + 1).flatMap(fieldsOf);
  const passwords = fields.filter(({ field }) => field?.isPassword).length;
  const codes = entries.slice(password + 1, end + 1).filter(({ credentialIds }) => credentialIds.length > 0).length;
  const clicksBefore = entries.slice(start, password).filter(submits).length;
  if (passwords > 1 || fields.length - passwords - codes > MOST_OTHER_FIELDS || clicksBefore > 1) return undefined;
  // A password that confirms some change is asked for in the midst of a job, or beside a risk.
  if (entries.slice(start, end + 1).some(({ risks }) => risks.length > 0)) return undefined;
  const submit = entries[submitAfter(password)] as JournalEntry;
  const hasLeft =
    submit.aftermath !== undefined && submit.aftermath.url.split(/[?#]/)[0] !== submit.url.split(/[?#]/)[0];
  const words = `${submit.step.target?.name} ${URL.parse(submit.url)?.pathname}`;
  const isAtOutset = entries
    .slice(0, start)
    .every(({ step }) => step.type !== "click" || step.target?.role === "button");
  if (!ASKS_TO_SIGN_IN.test(words) && !(hasLeft && isAtOutset)) return undefined;
  if (ASKS_TO_SIGN_IN.test(entries[start - 1]?.step.target?.name ?? "")) start--;
  return { start, end };
}
