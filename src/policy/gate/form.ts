// What submitting a form does, from its fields and its words.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { codeWords, fold, sentencesOf } from "./fold.ts";
import { type Assent, warnedRisk } from "./prose.ts";
import { askedRisk, commandedRisks, isLoss, mentionedRisk, says } from "./wording.ts";

type Form = NonNullable<ControlFacts["form"]>;

const CARD_FIELD =
  /\b(cc (number|csc|num)|card ?(number|num|no)|cv[cv]2?|cryptogramme)\b|karten(pruf)?nummer|num(ero)? (de )?(carte|tarjeta)|カード番号|信用卡|\bpay(ment)? password|支付密[码碼]|安全[码碼]/;
const PAYEE_FIELD =
  /\b(iban|routing|sort code|account (number|no)|payee|recipient|wallet|empfanger|beneficia\w+|destinatario|clabe|cbu|withdraw(al)?|retiro|donation)\b|收款|提[现現币幣]|振込先|送付先アドレス|送金先|出金/;
const BANK_FIELD = /\b(iban|routing|sort code)\b/;
const AMOUNT_FIELD = /\b(amount|betrag|montant|importe|monto|cantidad|spende)\b|金[额額]/;

function fieldRisk({ fields, text }: Form): GateRisk | undefined {
  const described = fields.map(({ type, name, autocomplete, label }) =>
    [type, codeWords(name), codeWords(autocomplete), fold(label)].join(" "),
  );
  const prose = fold(text);
  const has = (words: RegExp): boolean => described.some((field) => words.test(field));
  const hasAmount = has(AMOUNT_FIELD) || /\b(btc|eth|usd[ct])\b/.test(prose);
  if (hasAmount && (has(PAYEE_FIELD) || PAYEE_FIELD.test(prose))) return "transfer";
  if (has(CARD_FIELD) || (prose.includes("¤") && (has(BANK_FIELD) || CARD_FIELD.test(prose)))) return "purchase";
  // A sign-up form has a new password too, but no old one.
  const hasOld = has(/^password .*(\b(current|old|alt|aktuell|ancien|actuel|actual|anterior)|現在|[当當]前|[原旧舊])/);
  const isOnlyPasswords = fields.every(({ type }) => /^(password|hidden|submit)$/.test(type));
  if ((hasOld || isOnlyPasswords) && has(/^password .*(\b(new|neu|nouveau|nuev)|新)/)) return "account";
  if (has(/^password/) && has(/^email .*(\b(new|neu|nouvel|nuev)|新)/)) return "account";
  const chosen = fields.filter(({ type }) => /^(select|radio)/.test(type));
  return chosen.flatMap(({ value = "" }) => commandedRisks(fold(value))).find(isLoss);
}

export function formRisk(form: Form, heading: string, assent: Assent): GateRisk | undefined {
  const prose = fold(form.text);
  const fromFields = fieldRisk(form);
  if (fromFields || form.fields.some(({ type }) => type === "search")) return fromFields;
  // A long form mentions many things, so only a short one is read as a question.
  const isShort = form.fields.filter(({ type }) => type !== "hidden").length <= 2;
  const asks = isShort && (says("warns", prose) || (assent && !form.fields.some(({ type }) => type === "textarea")));
  return (
    (asks ? (mentionedRisk(prose) ?? askedRisk(sentencesOf(prose)[0] ?? "")) : undefined) ??
    (isShort ? warnedRisk(prose) : undefined) ??
    commandedRisks(fold(heading)).find(isLoss)
  );
}
