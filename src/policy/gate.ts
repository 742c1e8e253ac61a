import type { ControlFacts } from "../protocol/control-facts.ts";
import type { GateRisk } from "../protocol/session.ts";
import { fold, trimmed } from "./gate/fold.ts";
import { formRisk } from "./gate/form.ts";
import { glossLabel } from "./gate/glossary.ts";
import { namesAPage, ONE_WORD, onlyNavigates } from "./gate/links.ts";
import {
  confirmationRisk,
  iconRisk,
  isMarkedAsWayOut,
  looksDangerous,
  requestRisk,
  targetRisk,
} from "./gate/markup.ts";
import { type Assent, amountRisk, dialogRisk, settingRisk, warnedRisk } from "./gate/prose.ts";
import { commandedRisks, hasWords, isLoss, says } from "./gate/wording.ts";

/** Their labels name a value or a view. Using one commits to nothing, unless it submits a form. */
const PASSIVE_ROLES = "textbox searchbox spinbutton slider combobox listbox checkbox radio tab".split(" ");
const COMMITS = /^(confirm|complete|finish|submit|authori[sz]e|place)( now| and \S+)?$/;

/** Taking an item out of a cart, or a chip out of a field, loses nothing. */
function onlyTakesOut(facts: ControlFacts, label: string, risks: GateRisk[]): boolean {
  if (risks.some((risk) => risk !== "delete")) return false;
  if (facts.isInChip && facts.form?.method !== "post") return true;
  // Shops also say "Delete", but only a price in its row shows that it is meant for a cart's item.
  const dropsItem = risks.length > 0 && ONE_WORD.test(trimmed(label)) && fold(facts.row).includes("¤");
  return (dropsItem || says("takesOut", label)) && says("cart", fold(facts.heading));
}

/** A label that is excused here orders nothing, and the control is then judged by its context like any other. */
function labelRisks(facts: ControlFacts, label: string): GateRisk[] {
  const risks = commandedRisks(label);
  if (namesAPage(facts, trimmed(label), risks) || onlyTakesOut(facts, label, risks)) return [];
  if (risks.length > 0 || !says("paidIfPriced", label)) return risks;
  const nearby = facts.role === "link" ? [] : [facts.row, facts.beside, facts.form?.text, facts.dialog];
  return [label, ...nearby].some((text = "") => fold(text).includes("¤")) ? ["purchase"] : [];
}

function assentOf(labels: string[]): Assent {
  const bare = labels.map(trimmed);
  if (bare.flatMap((label) => [label, ...glossLabel(label)]).some((text) => COMMITS.test(text))) return "commits";
  return bare[0] === "¤" || labels.some((label) => says("affirms", label)) ? "affirms" : undefined;
}

/** "Cancel" backs out, unless the request or the row shows that there is something to cancel. */
function decliningRisk(facts: ControlFacts, [label = ""]: string[]): GateRisk | undefined {
  // A form's target tells what its main button does, which this one seldom is.
  const isOwnRequest =
    !facts.form ||
    (/primary/.test(facts.hints.class ?? "") && !isMarkedAsWayOut(facts)) ||
    /\/(cancel|close)\/?$/.test(facts.destination ?? "");
  const isAlone = !facts.dialog && !onlyNavigates(facts);
  return (
    (isOwnRequest && !facts.dialog ? requestRisk(facts) : undefined) ??
    (isAlone ? settingRisk(label, facts.row) : undefined)
  );
}

function contextRisk(facts: ControlFacts, labels: string[]): GateRisk | undefined {
  const { form, dialog, heading, row, beside = "" } = facts;
  const [label] = labels;
  const assent = assentOf(labels);
  const isWorded = label !== undefined && trimmed(label) !== "¤";
  const isLink = onlyNavigates(facts);
  const isExcused =
    facts.isInChip || labels.some((text) => says("harmless", text) || says("takesOut", text) || says("cart", text));
  // A button with no words in a dialog is the one that closes it.
  const answersDialog = dialog && (label !== undefined || form) && (!isLink || assent);
  return (
    requestRisk(facts) ??
    (label && !isLink ? (targetRisk(trimmed(label), facts) ?? settingRisk(label, row || heading)) : undefined) ??
    (form && formRisk(form, heading, assent)) ??
    (answersDialog ? dialogRisk(facts, assent) : undefined) ??
    (isExcused || (isLink && isWorded) ? undefined : iconRisk(facts, isWorded)) ??
    (isLink || dialog
      ? undefined
      : (warnedRisk(fold(beside)) ?? amountRisk(beside || row || (form?.text ?? ""), assent))) ??
    (assent && (dialog || form) && looksDangerous(facts) ? "delete" : undefined)
  );
}

/** Every risk that setting off this control carries, the likeliest first; none when it is harmless. */
export function gateRisks(facts: ControlFacts): GateRisk[] {
  const chosen = (facts.choices ?? []).flatMap((choice) => commandedRisks(fold(choice))).filter(isLoss);
  const isPassive = PASSIVE_ROLES.includes(facts.role);
  const labels = isPassive ? [] : [facts.name, facts.text, facts.hints.title ?? ""].map(fold).filter(hasWords);
  const stated = [...chosen, ...labels.flatMap((label) => labelRisks(facts, label))];
  // A bare "Delete" may be confirming something graver.
  if (stated[0] === "delete" && facts.dialog && dialogRisk(facts) === "account") return ["account"];
  if (stated.length > 0) return [...new Set(stated)];

  const declines =
    labels.length > 0 &&
    (labels.every((label) => says("declines", label)) || (isMarkedAsWayOut(facts) && !assentOf(labels)));
  const impliedRisk = isPassive && !facts.form ? requestRisk : declines ? decliningRisk : contextRisk;
  return [confirmationRisk(facts) ?? impliedRisk(facts, labels) ?? []].flat();
}

/** An address, as if it were a link without words. */
export function addressFacts(url: string): ControlFacts {
  return {
    role: "address",
    name: url,
    text: "",
    tag: "a",
    hints: {},
    destination: url,
    row: "",
    heading: "",
    landmark: "",
  };
}

export const addressRisks = (url: string): GateRisk[] => [requestRisk(addressFacts(url)) ?? []].flat();
