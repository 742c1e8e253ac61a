// Whether a control under a new name is shown to do what it did. An id alone shows nothing: "Approve" and "Deny" share one.
import { wordsOf } from "../text/words.ts";
import type { Sighting } from "./identity.ts";

/** Words that add nothing to an order. */
const FILLER = /^(a|the|this|it|my|your|now|please|changes|form|jetzt|anderungen|les|modifications|cambios)$/;
const SYNONYMS = [
  "save|store",
  "submit|send",
  "sign in|log in|login|log on",
  "sign out|log out|logout",
  "sign up|register",
  "search|find",
  "next|continue",
  "cart|basket|bag",
  "e mail|email",
].map((words) => ({ pattern: new RegExp(`\\b(${words})\\b`, "g"), meaning: words.split("|")[0] ?? "" }));
const REVERSING =
  /^(not?|don|never|non|nicht|kein|keine|ne|pas|cancel|undo|stop|remove|delete|discard|reset|clear|abbrechen|annuler|cancelar|annulla)$/;

/** Roles that a redesign swaps for one another. */
const ROLE_FAMILIES = [
  ["button", "link", "clickable", "menuitem", "tab"],
  ["textbox", "searchbox", "combobox", "spinbutton"],
  ["checkbox", "switch"],
];

export const relatedRoles = (role: string): string[] => ROLE_FAMILIES.find((family) => family.includes(role)) ?? [role];

function meaningOf(name: string): string[] {
  const words = wordsOf(name.replace(/\(\d+\)/g, "")).join(" ");
  const canonical = SYNONYMS.reduce((text, { pattern, meaning }) => text.replace(pattern, meaning), words);
  return canonical.split(" ").filter((word) => word !== "" && !FILLER.test(word));
}

/** Numbers, and capitalised words after the first: what a name such as "Message Bob" is about. */
export function subjectWords(name: string): string[] {
  const tokens = name.replace(/\(\d+\)/g, "").split(/\s+/);
  return tokens
    .filter((token, index) => /[\d@]/.test(token) || (index > 0 && /^\P{L}*\p{Lu}/u.test(token)))
    .flatMap(wordsOf);
}

/** Whether these words, put before a name, turn it round, as in "Don't save" and "Undo archive". */
export function reverses(prefix: string): boolean {
  const [first = "", second] = wordsOf(prefix);
  return REVERSING.test(first) || second === "not";
}

/** `keptKeys` are those of the renamed control's keys that the old one had too. */
export function keepsMeaning(oldName: string, now: Pick<Sighting, "name" | "role">, keptKeys: string[]): boolean {
  const [before, after] = [meaningOf(oldName), meaningOf(now.name)];
  const kept = keptKeys.map((key) => key.split("=")[0]).filter((kind) => kind !== "landmark");
  if (kept.length === 0 || before.length === 0 || after.length === 0) return false;
  if (before.join() === after.join()) return true;
  // Where a link leads, or what a form calls a field, says what it does. Its name may then grow or shrink.
  const isBackedUp = kept.includes("href") || (kept.includes("name") && now.role.endsWith("box"));
  const [shorter, longer] = before.length < after.length ? [before, after] : [after, before];
  const extra = longer.filter((word) => !shorter.includes(word));
  return isBackedUp && shorter.every((word) => longer.includes(word)) && !extra.some((word) => REVERSING.test(word));
}
