// A name for a control that has no words, from whatever its markup lets on. No name is better than a wrong one.
import { attribute, findAll, tagOf, tidy } from "../dom.ts";

const ICON_CLASS = /^(?:(?:el-|ant|cod|oct|glyph)?icon|fa|bi|mdi|lucide|ti|ri|ico|pi|ph)[-_]+([\w-]+)$/;
/** These say how an icon is drawn, not which it is. */
const ICON_MODIFIER =
  /^(solid|regular|light|thin|brands|outlined?|fill(ed)?|fw|spin|pulse|inverse|only|btn|button|link|wrap(per)?|container|box|left|right|white|black|dark|muted|primary|secondary|x?s|sm|md|x?lg?|small|medium|large|(size|rotate|flip|color)-.*|\d.*)$/;
/** A class is mostly for styling, so only one of these words makes it a name. */
const PURPOSE =
  /\b(close|dismiss|cancel|clear|delete|remove|destroy|trash|edit|add|plus|minus|create|save|submit|send|search|filter|sort|menu|hamburger|more|settings|next|prev|previous|back|forward|first|last|play|pause|stop|mute|refresh|reload|reset|undo|redo|copy|share|print|download|upload|expand|collapse|toggler?|switcher|zoom|star|like|favou?rite|bookmark|pin|cart|home|info|help|login|logout|calendar|drag|handle|grip|gutter|splitter|resizer|increment|decrement|increase|decrease)\b/;
const UTILITY = /[:[/]|^(cursor|order|touch|col|row|bg|text|border)-/;
const MEANINGLESS_WORDS = /\b(btn|button|icon|icons|svg|js|fa|fas|far|primary|secondary|small|large|sm|lg)\b/gi;

function wordsOf(hint: string | null | undefined): string {
  const spaced = hint?.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_#]+/g, " ") ?? "";
  return tidy(spaced.replace(MEANINGLESS_WORDS, "").toLowerCase());
}

const classesOf = (element: Element): string[] => attribute(element, "class")?.split(/\s+/) ?? [];

function iconClassOf(part: Element): string | undefined {
  return classesOf(part)
    .map((name) => ICON_CLASS.exec(name)?.[1])
    .find((icon) => icon && !ICON_MODIFIER.test(icon));
}

const purposeClassOf = (part: Element): string | undefined =>
  classesOf(part).find((name) => !UTILITY.test(name) && !/\d/.test(name) && PURPOSE.test(wordsOf(name)));

export function hintedName(element: Element): string {
  const parts = [element, ...findAll(element, "*").slice(0, 8)];
  const first = (read: (part: Element) => string | null | undefined): string | undefined =>
    parts.map(read).find(Boolean) ?? undefined;
  return (
    first((part) => attribute(part, "data-tooltip") ?? attribute(part, "data-original-title")) ??
    first((part) => attribute(part, "data-testid") ?? attribute(part, "data-test") ?? attribute(part, "data-cy")) ??
    wordsOf(
      first((part) => attribute(part, "data-icon") ?? iconClassOf(part)) ??
        first((part) => (tagOf(part) === "use" ? attribute(part, "href")?.split("#")[1] : undefined)) ??
        (tagOf(element) === "a" && attribute(element, "href") ? undefined : first(purposeClassOf)),
    )
  );
}
