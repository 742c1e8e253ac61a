// What a plan keeps of a control: how to find it again, and the reasons for choosing it, which must still hold.
import { z } from "zod";
import { tellingWords } from "../../agent/clauses.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { type Control, type PageControls, pageKey } from "../../element/controls.ts";
import { decodeId, encodeId } from "../../element/encoded-id.ts";
import { markOf, marksOf } from "../../element/identity.ts";
import { match } from "../../element/match.ts";
import { subjectWords } from "../../element/renames.ts";
import { hasState } from "../../protocol/tree.ts";
import type { Found } from "../../session/finder.ts";
import { digest, shareWord, wordsOf } from "../../text/words.ts";
import { isSingledOut, listDigest, pageTextDigest, rivalsOf } from "./grounds.ts";

const SWITCHING_STATES = ["checked", "expanded", "pressed"];

export const savedElement = z.object({
  encodedId: z.string().optional(),
  name: z.string().optional(),
  /** The state that a click found its control in. From another, the same click would do the opposite. */
  state: z.string().optional(),
  /** A digest of the list that the control was picked from by comparing. */
  among: z.string().optional(),
  /** A digest of the page's text, where the instruction's words do not account for the choice. */
  basis: z.string().optional(),
  isAfterEntry: z.boolean().optional(),
  /** Digests of the instruction's words that singled the control out, such as the name in its row. */
  anchors: z.array(z.string()).optional(),
  /** The same for the titles that it stood under. */
  titles: z.array(z.string()).optional(),
  /** Of a button that acts on whatever its page is about, and that `encodedId` therefore finds beside any words. */
  about: z.object({ view: z.string(), place: z.string(), encodedId: z.string() }).optional(),
});
export type SavedElement = z.output<typeof savedElement>;

export function switchingState({ line }: Control): string {
  return SWITCHING_STATES.filter((state) => hasState(line, state)).join();
}

/** The words that chose a control: those around it, and those of its name that its like have others in place of. */
export function identifyingText(page: PageControls, control: Control): string {
  const { name, role, subject, isItem } = control;
  const hasSiblings = page.all.some((peer) => peer !== control && peer.role === role && shareWord(peer.name, name));
  return [...subject, ...(isItem ? control.values : []), ...(hasSiblings ? subjectWords(name) : [])].join(" ");
}

const viewOf = ({ url }: PageControls, { outline }: Control): string =>
  digest(`${pageKey(url)} ${markOf(outline[0] ?? "")}`);

/** A recommended product's button stands under more titles than the page's own, or beside a name in place of a price. */
const placeOf = ({ outline, subject: [words = ""] }: Control): string =>
  [outline.length, words === outline[0], /\d/.test(words)].join();

/** Undefined unless the instruction is about the page's thing, by name or as "it". */
export function aboutOf(page: PageControls, control: Control, { text }: Instruction): SavedElement["about"] {
  const around = new Set(tellingWords([...control.subject, ...control.outline].join(" ")));
  const name = tellingWords(control.name);
  const isAboutThing =
    /\b(it|this)\b/i.test(text) || tellingWords(text).some((word) => around.has(word) && !name.includes(word));
  return isAboutThing
    ? { view: viewOf(page, control), place: placeOf(control), encodedId: encodeId(page, control) }
    : undefined;
}

function isAboutSame({ about }: SavedElement, { page, control }: Found): boolean {
  const known = about && decodeId(about.encodedId, page);
  if (!known) return true;
  if (about.view !== viewOf(page, control)) return about.place === placeOf(control);
  const { role, name } = marksOf(control);
  return match({ ...known, role, name, values: [] }, [control]).verdict === "same";
}

/** Whether the instruction's words that stood around a control and above it still do. */
function keepsWords({ anchors = [], titles = [] }: SavedElement, { name, subject, values, outline }: Control): boolean {
  const near = new Set(wordsOf([name, ...subject, ...values].join(" ")).map(digest));
  const above = near.union(new Set(wordsOf(outline.join(" ")).map(digest)));
  return anchors.every((word) => near.has(word)) && titles.every((word) => above.has(word));
}

export const restsOnData = ({ among, basis }: SavedElement): boolean => among !== undefined || basis !== undefined;

/** The element is there, but the reason for choosing it may not be. */
export function isOutdated(saved: SavedElement, found: Found, instruction: Instruction): boolean {
  const { state, among, basis, isAfterEntry = false } = saved;
  const { page, control, healed } = found;
  const hasNewRival = (): boolean => !isSingledOut(control, rivalsOf(page, control, isAfterEntry), instruction);
  return (
    (state !== undefined && state !== switchingState(control)) ||
    (among !== undefined && among !== listDigest(page, control)) ||
    (basis !== undefined && basis !== pageTextDigest(page)) ||
    (!restsOnData(saved) && !healed && hasNewRival()) ||
    !keepsWords(saved, control) ||
    !isAboutSame(saved, found)
  );
}

/** Whether a model, asked to replace a lost control, has picked the like control of another row. */
export function isNeighbour(lost: SavedElement, { page, control }: Found): boolean {
  const { name, role, isItem } = control;
  const identity = decodeId(lost.encodedId ?? "", page);
  const isAlike =
    identity?.name === marksOf(control).name ||
    (identity?.role === role && (isItem || lost.name === undefined || shareWord(lost.name, name)));
  return isAlike && !keepsWords({ ...lost, titles: [] }, control);
}
