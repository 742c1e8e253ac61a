// Links that do nothing but lead somewhere. Their address says much of what they are about.
import { attribute, tagOf } from "./dom.ts";
import { hasHandler } from "./read/clickables.ts";
import type { Entry } from "./read/walk.ts";
import { memoized } from "./subject-text.ts";

const ACTING_ATTRIBUTE = /^(role|(data-)?hx-.*|data-(\w+-)?(method|confirm|action|toggle))$/;
/** An address of this site that may say only where its row stands, as "?line=2" does. */
const MAY_BE_BY_PLACE = /^[/?][^#]*(=|\b\d+\b)/;

/** Where a link leads, if that is all that it does. */
export const plainLinkTarget = memoized((control): string | undefined => {
  const href = tagOf(control) === "a" ? attribute(control, "href") : null;
  if (!href || /^(#!?$|javascript:)/i.test(href)) return;
  if (/^#\w/.test(href) && !document.getElementById(href.slice(1))) return;
  const names = control.getAttributeNames();
  return names.some((name) => ACTING_ATTRIBUTE.test(name)) || hasHandler(control, names) ? undefined : href;
});

/** A script that listens further up picks its links out by these, and then asks their row what they are about. */
const isMarkedForScript = (link: Element): boolean =>
  link.getAttributeNames().some((name) => name === "class" || name.startsWith("data-"));

/** Whether these controls of one name are all links whose rows would add nothing to their addresses. */
export function areKnownByAddress(lookAlikes: readonly Entry[]): boolean {
  if (!lookAlikes.every(({ line, node }) => line.href && plainLinkTarget(node as Element))) return false;
  if (lookAlikes.length === 1) return true;
  const byAddress = Map.groupBy(lookAlikes, ({ line }) => line.href as string);
  return [...byAddress].every(
    ([address, links]) =>
      (byAddress.size === 1 || !MAY_BE_BY_PLACE.test(address.replace(location.origin, ""))) &&
      (links.length === 1 || !links.some(({ node }) => isMarkedForScript(node as Element))),
  );
}
