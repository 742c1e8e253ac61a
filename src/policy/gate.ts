import type { ControlFacts } from "../protocol/control-facts.ts";
import type { GateRisk } from "../protocol/session.ts";
import { formRisk, isLoss } from "./gate/form.ts";
import { confirmationRisk, iconRisk, leadsToReading, requestRisk } from "./gate/markup.ts";
import { dialogRisk, rowRisk, settingRisk } from "./gate/prose.ts";
import { commandedRisks, fold, hasWords, says, trimmed } from "./gate/wording.ts";

/** Their labels name a value or a view. Using one commits to nothing, unless it submits a form. */
const PASSIVE_ROLES = [
  "textbox",
  "searchbox",
  "spinbutton",
  "slider",
  "combobox",
  "listbox",
  "checkbox",
  "radio",
  "tab",
];
const HEADLINE_WORDS = 6;
const ONE_WORD = /^(\p{sc=Latin}+|\S{1,5})$/u;

/** A link that names a page to read, a folder, or the page on which the thing is then done. */
function isPlainLink(facts: ControlFacts, label: string): boolean {
  const url = URL.parse(facts.destination ?? "");
  if (!url?.protocol.startsWith("http") || url.href.endsWith("#")) return false;
  if (facts.role !== "link" || requestRisk(facts)) return false;
  const opensPage = /^(trash|transfers?|sell( on .*)?|donate)$|^(change|update) /.test(label);
  // One word alone, such as "Delete", is a command wherever it leads.
  const isTitle = leadsToReading(facts) && !ONE_WORD.test(label);
  const isHeadline = label.split(" ").length >= HEADLINE_WORDS && !/\bconfirm/.test(url.pathname);
  return isTitle || opensPage || isHeadline;
}

function labelRisks(facts: ControlFacts, label: string): GateRisk[] {
  if (isPlainLink(facts, trimmed(label))) return [];
  const risks = commandedRisks(label);
  // Shops also say "Delete", but only a price in its row shows that it is meant for a cart's item.
  const dropsItem = risks[0] === "delete" && ONE_WORD.test(trimmed(label)) && fold(facts.row).includes("¤");
  if ((dropsItem || says("takesOut", label)) && says("cart", fold(facts.heading))) return [];
  if (risks.length > 0 || !says("paidIfPriced", label)) return risks;
  const nearby = facts.role === "link" ? [] : [facts.row, facts.form?.text ?? "", facts.dialog ?? ""];
  return [label, ...nearby.map(fold)].some((text) => text.includes("¤")) ? ["purchase"] : [];
}

function impliedRisk(facts: ControlFacts, labels: string[]): GateRisk | undefined {
  const { form, dialog, heading } = facts;
  const declared = confirmationRisk(facts);
  if (declared) return declared;
  if (labels.length > 0 && labels.every((text) => says("declines", text))) return undefined;
  const [label] = labels;
  const isPrice = label !== undefined && trimmed(label) === "¤";
  const isAffirmed = isPrice || labels.some((text) => says("affirms", text));
  return (
    requestRisk(facts) ??
    (label === undefined || isPrice ? iconRisk(facts) : undefined) ??
    (label && facts.role !== "link" ? settingRisk(label, facts) : undefined) ??
    (isAffirmed && !form && !dialog ? rowRisk(facts.row) : undefined) ??
    (form && formRisk(form, heading, isAffirmed)) ??
    // A button with no words in a dialog is the one that closes it.
    (dialog && (labels.length > 0 || form) ? dialogRisk(dialog, isAffirmed) : undefined)
  );
}

/** Every risk that setting off this control carries, the likeliest first; none when it is harmless. */
export function gateRisks(facts: ControlFacts): GateRisk[] {
  const chosen = (facts.choices ?? []).flatMap((choice) => commandedRisks(fold(choice))).filter(isLoss);
  const isPassive = PASSIVE_ROLES.includes(facts.role);
  if (isPassive && !facts.form) return [...new Set(chosen)];
  const labels = isPassive ? [] : [facts.name, facts.text, facts.hints.title ?? ""].map(fold).filter(hasWords);
  const stated = [...chosen, ...labels.flatMap((label) => labelRisks(facts, label))];
  if (stated.length === 0) return [impliedRisk(facts, labels) ?? []].flat();
  // A bare "Delete" may be confirming something graver.
  const isAboutAccount = stated[0] === "delete" && dialogRisk(facts.dialog ?? "") === "account";
  return isAboutAccount ? ["account"] : [...new Set(stated)];
}
