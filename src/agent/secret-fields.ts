// Which fields a model may put a secret in. A page can talk a model into any other, and then publish what it holds.
import type { Control, PageControls } from "../element/controls.ts";
import type { Placeholder } from "../secrets/placeholders.ts";
import { findPlaceholders } from "../secrets/placeholders.ts";
import { wordsOf } from "../text/words.ts";
import { tellingWords } from "./clauses.ts";
import { isField, overlap, within } from "./demands.ts";
import type { Instruction } from "./instruction.ts";

const FOR_SECRET =
  /^(?:(?:enter|your|current|new|old|confirm|repeat) )*(?:pass(?:word|code|phrase|wort)|pin|kennwort|mot de passe|contrasena|senha|(?:api|access|secret) (?:key|token))$/;
const FOR_CODE =
  /\b(t?otp|2fa|mfa|digit|(one time|verification|authentication|authenticator|security|sms) (code|password))\b|^code( \d)?$/;
const FOR_LOGIN = /^(user ?(name|id)?|e ?mail( address)?|login|account)( or .*)?$/;
const KIND_OF_FIELD = "(?: (?:field|box|input))?";

/** As in "type {{secret:x}} into the Token field", "set the token to {{secret:x}}" and "with the token {{secret:x}}". */
function isNamedFor({ kind, name }: Placeholder, { name: fieldName }: Control, { clauses }: Instruction): boolean {
  const field = wordsOf(fieldName).join(" ");
  if (!field) return false;
  return clauses.some(({ template, verb }) =>
    findPlaceholders(template).some((written) => {
      if (written.kind !== kind || written.name !== name) return false;
      const [before, after] = [template.slice(0, written.start), template.slice(written.end)].map((text) =>
        wordsOf(text).join(" "),
      );
      const joints = verb === "fill" ? "with" : "to|is|als|auf";
      return (
        new RegExp(`(?:^| )${field}${KIND_OF_FIELD}(?: (?:${joints}))?$`).test(before ?? "") ||
        new RegExp(
          `^(?:in|into|as|als|dans|en) (?:(?:the|my|das|le|la|el) )?(?:(?:field|feld|champ) )?${field}(?: |$)`,
        ).test(after ?? "")
      );
    }),
  );
}

/** The user name of a sign-in form, for a credential that is called one. */
function isLoginName({ name }: Placeholder, field: Control, page: PageControls): boolean {
  const next = page.all.slice(page.all.indexOf(field) + 1).find(isField);
  const isMarked = /\busername\b/.test(field.line.details?.hints.autocomplete ?? "");
  const isBeforePassword =
    next?.line.details?.hints.type === "password" && FOR_LOGIN.test(wordsOf(field.name).join(" "));
  return (isMarked || isBeforePassword) && !overlap(wordsOf(name), ["password", "pass", "pw", "pin"]);
}

export function isFieldFor(
  placeholder: Placeholder,
  field: Control,
  page: PageControls,
  instruction: Instruction,
): boolean {
  if (isNamedFor(placeholder, field, instruction)) return true;
  const { tag, hints = {} } = field.line.details ?? {};
  if (tag !== "input" || field.role === "searchbox") return false;
  const { type, autocomplete = "" } = hints;
  if (type === "password" || /-password\b/.test(autocomplete)) return true;
  const names = [field.name, hints.name ?? ""].map((text) => wordsOf(text).join(" "));
  if (placeholder.kind === "totp")
    return /one-time-code/.test(autocomplete) || names.some((name) => FOR_CODE.test(name));
  const words = tellingWords(field.name);
  const isNamedAlike = words.length > 0 && within(words, tellingWords(placeholder.name).slice(-words.length));
  return isNamedAlike || FOR_SECRET.test(names[0] ?? "") || isLoginName(placeholder, field, page);
}
