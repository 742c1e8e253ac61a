// What a control does when its label does not say: from the words of its dialog, its row or its section.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { askedRisk, commandedRisks, fold, mentionedRisk, says, sentencesOf, trimmed } from "./wording.ts";

/** Past this, a dialog is a panel with many controls and not one question. */
const LONGEST_PROMPT = 200;

/** What a bare "Yes" agrees to. Nothing else tells, so any sign of a risk or of a price counts. */
function agreedRisk(prose: string): GateRisk | undefined {
  const asked = sentencesOf(prose).flatMap((sentence) => askedRisk(sentence) ?? [])[0];
  const named = mentionedRisk(prose) ?? asked ?? (says("irreversible", prose) ? "delete" : undefined);
  return named ?? (prose.includes("¤") ? "purchase" : undefined);
}

/** A bare verb whose object opens its row or its section: "Turn off" beside "Two-factor authentication". */
export function settingRisk(label: string, { row, heading }: ControlFacts): GateRisk | undefined {
  const verb = trimmed(label);
  if (verb.split(" ").length > 2) return undefined;
  const words = fold(row || heading).split(" ");
  const objects = [1, 2, 3, 4].map((count) => trimmed(words.slice(0, count).join(" ")));
  if (objects.flatMap(commandedRisks).length > 0) return undefined;
  const commands = objects.flatMap((object) => [`${verb} ${object}`, `${object} ${verb}`]);
  return commands.flatMap(commandedRisks).find((risk) => risk === "account");
}

/** A dialog counts if it opens with the command or warns of it. One that merely has a Delete button does not. */
export function dialogRisk(dialog: string, isAffirmed = false): GateRisk | undefined {
  const prose = fold(dialog);
  if (/\bcookies?\b/.test(prose)) return undefined;
  const [opening = ""] = sentencesOf(prose);
  const isQuestion = prose[opening.length] === "?";
  const isReport = !isQuestion && says("reports", opening);
  const warned = says("warns", prose) ? mentionedRisk(prose) : undefined;
  const stated = warned ?? (isReport ? undefined : askedRisk(opening));
  if (stated === "delete" && says("cart", opening) && !says("irreversible", prose)) return undefined;
  if (stated || isReport || says("cart", prose)) return stated;
  if (isAffirmed) return agreedRisk(prose);
  const mentioned = prose.length <= LONGEST_PROMPT ? mentionedRisk(prose) : undefined;
  return mentioned === "account" ? mentioned : undefined;
}

/** "Approve" in a row that describes a payment. */
export function rowRisk(row: string): GateRisk | undefined {
  const prose = fold(row);
  const mentioned = prose.includes("¤") ? mentionedRisk(prose) : undefined;
  return mentioned === "transfer" ? mentioned : undefined;
}
