// An encodedId is an identity as text. Users store these, so the format has a version and an old one stays readable.
import { digest } from "../text/words.ts";
import { type Control, type PageControls, pageKey } from "./controls.ts";
import { identityInFormat1 } from "./format-1.ts";
import { type Identity, identityOf, STRICTNESS } from "./identity.ts";

const VERSION = "f2";
const MOST_TEXTS = 8;
const TYPED_ROLES = /^(textbox|searchbox|combobox|spinbutton)$/;

export const pageDigest = (url: string): string => digest(pageKey(url));

/** The identity to keep beyond this visit to the page. */
export function lastingIdentity(page: PageControls, control: Control): Identity {
  const identity = identityOf(control, page.all);
  // What fields hold differs from visit to visit. It counts only where it may be all that says whose record this is.
  const isInGrid = control.isItem && page.lookAlikes(control).length > 1;
  const needsValues =
    identity.strictness > STRICTNESS.textMayComeAndGo ||
    (!TYPED_ROLES.test(control.role) && (isInGrid || control.inDialog));
  return needsValues ? identity : { ...identity, values: [] };
}

export function encodeIdentity(identity: Identity, url: string): string {
  const { role, name, wholeSubject, exact, strictness, isItem, inDialog, leadsTo = "", position } = identity;
  const lists = [identity.subject, identity.outline, identity.values, identity.keys];
  const flags = `${strictness}${isItem ? "i" : ""}${inDialog ? "d" : ""}`;
  return [VERSION, role, pageDigest(url), name, flags, wholeSubject, exact]
    .concat(lists.map((list) => list.slice(0, MOST_TEXTS).join("-")))
    .concat(leadsTo, position ? `${position.index}-${position.count}` : "")
    .join("_")
    .replace(/_+$/, "");
}

export function encodeId(page: PageControls, control: Control): string {
  return encodeIdentity(lastingIdentity(page, control), page.url);
}

/** What every format says in the open; undefined for text that is no encodedId. */
export function headOf(encodedId: string): { role: string; page: string } | undefined {
  const [, role, page] = /^f[12]_([a-z]+)_([a-z\d]+)_/.exec(encodedId) ?? [];
  return role && page ? { role, page } : undefined;
}

/** An id of format 1 can be read only beside the page that it describes. Undefined if it cannot be read. */
export function decodeId(encodedId: string, page: PageControls, oldName?: string): Identity | undefined {
  const [version, role = "", , name, flags = "", wholeSubject = "", exact = "", ...rest] = encodedId.split("_");
  if (version === "f1") return identityInFormat1(encodedId, page, oldName);
  if (version !== VERSION || !name || !/^[0-3]i?d?$/.test(flags)) return undefined;
  const [subject = [], outline = [], values = [], keys = [], [leadsTo] = [], [index, count] = []] = rest.map((list) =>
    list.split("-").filter(Boolean),
  );
  return {
    ...{ role, name, subject, outline, values, keys, leadsTo, wholeSubject, exact },
    strictness: Number(flags[0]),
    isItem: flags.includes("i"),
    inDialog: flags.includes("d"),
    position: count ? { index: Number(index), count: Number(count) } : undefined,
  };
}
