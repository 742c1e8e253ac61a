// What a control does when its label does not say: from the words of its dialog, its row or its section.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { fold, sentencesOf, trimmed } from "./fold.ts";
import { askedRisk, commandedRisks, isLoss, mentionedRisk, says } from "./wording.ts";

/** Past this, a dialog is a panel with many controls and not one question. */
const LONGEST_PROMPT = 200;
/** Clearing cookies loses nothing, so the verb that they are the object of is left out. No other is. */
const ABOUT_COOKIES =
  /(\S+ (?:(?:all|the|your|these|our|some|alle|les|las) )*)?cookies?\b(?: (?:will|may|can|are|werden)\b[^.?!,]*)?/g;

/** How firmly a label says yes: "Confirm" commits, "Continue" only agrees, and most labels do neither. */
export type Assent = "commits" | "affirms" | undefined;

/** A warning that there is no way back counts whatever else is said. */
export function warnedRisk(prose: string): GateRisk | undefined {
  return says("irreversible", prose) ? (mentionedRisk(prose) ?? "delete") : undefined;
}

/** A bare verb whose object opens its row or its section: "Turn off" beside "Two-factor authentication". */
export function settingRisk(label: string, subject: string): GateRisk | undefined {
  const verb = trimmed(label);
  if (!/^\S+( (off|out))?$/.test(verb)) return undefined;
  const words = fold(subject).split(" ");
  const objects = [1, 2, 3, 4].map((count) => trimmed(words.slice(0, count).join(" ")));
  if (objects.flatMap(commandedRisks).some(isLoss)) return undefined;
  const commands = objects.flatMap((object) => [`${verb} ${object}`, `${object} ${verb}`]);
  const risks = commands.flatMap(commandedRisks);
  return risks.find((risk) => risk === "account" || (risk === "delete" && says("declines", verb)));
}

/** A dialog counts if it opens with the command or warns of it. One that merely has a Delete button does not. */
export function dialogRisk({ dialog, dialogHeading }: ControlFacts, assent?: Assent): GateRisk | undefined {
  const whole = fold(dialog ?? "");
  const prose = whole.includes("cookie") ? whole.replace(ABOUT_COOKIES, "") : whole;
  const [opening = ""] = sentencesOf(prose);
  const isQuestion = prose[opening.length] === "?";
  const isReport = !isQuestion && says("reports", opening);
  const warned = says("warns", prose) ? mentionedRisk(prose) : undefined;
  const headed = askedRisk(fold(dialogHeading ?? "").replace(ABOUT_COOKIES, ""));
  if (headed === "account" && !isReport) return headed;
  const stated = warned ?? (isReport ? undefined : (headed ?? askedRisk(opening) ?? warnedRisk(prose)));
  if (stated === "delete" && says("cart", opening) && !says("irreversible", prose)) return undefined;
  if (stated || isReport || prose !== whole || says("cart", prose)) return stated;
  const mentioned = mentionedRisk(prose);
  if (!assent) return prose.length <= LONGEST_PROMPT && mentioned === "account" ? mentioned : undefined;
  // Nothing else tells what a bare "Yes" agrees to, so any sign of a risk or of a price counts.
  const asked = sentencesOf(prose).flatMap((sentence) => askedRisk(sentence) ?? [])[0];
  return mentioned ?? asked ?? (prose.includes("¤") ? "purchase" : undefined);
}

/** "Confirm" beside a total, or "Continue" beside "Your card will be charged". */
export function amountRisk(text: string, assent: Assent): GateRisk | undefined {
  const prose = fold(text);
  if (!assent || !prose.includes("¤")) return undefined;
  const mentioned = mentionedRisk(prose);
  if (mentioned === "transfer" || (mentioned === "purchase" && says("warns", prose))) return mentioned;
  return assent === "commits" ? "purchase" : undefined;
}
