// What stands on and around a control, for the gate to weigh beside its label.
import { attribute, findInLightDom, isRendered, lineage, parentOf, rectOf, referenced, textContent } from "../dom.ts";
import { visibleText } from "../read/names.ts";
import { textPieces } from "../read/surroundings.ts";

const TELLING = /^(id|name|class|title|value|formaction|variant|color|(data|hx)-.*|.*(click|confirm).*)$/;
const TELLING_OF_FORM = /^(onsubmit|hx-(delete|post|put|patch)|.*confirm.*)$/;
const MOST_ATTRIBUTES = 30;
const ATTRIBUTE_CHARS = 1000;
const HEADINGS = 'h1,h2,h3,h4,h5,h6,legend,[role="heading"]';
const BUTTONS = 'button,[role="button"],input[type="submit"],input[type="button"]';
const BLOCK_CHARS = 400;
const CHIP = { chars: 80, width: 400, height: 60, depth: 3 };

function attributesOf(element: Element, names: RegExp): [string, string][] {
  const present = Element.prototype.getAttributeNames.call(element).filter((name) => names.test(name));
  return present
    .slice(0, MOST_ATTRIBUTES)
    .map((name) => [name, (attribute(element, name) ?? "").slice(0, ATTRIBUTE_CHARS).toWellFormed()]);
}

export function tellingAttributes(control: Element, form: Element | undefined): Record<string, string> {
  return Object.fromEntries([...(form ? attributesOf(form, TELLING_OF_FORM) : []), ...attributesOf(control, TELLING)]);
}

export function iconOf(control: Element): string {
  const parts = findInLightDom(control, "*");
  // A card that is clickable as a whole has pictures that say nothing of the click.
  if (parts.length > 12 || findInLightDom(control, BUTTONS).length > 0) return "";
  const marks = parts.flatMap((part) =>
    attributesOf(part, /^(class|name|icon|data-(testid|icon|lucide)|src|(xlink:)?href)$/),
  );
  return marks
    .map(([name, value]) => (/src|href/.test(name) ? value.replace(/^data:.*|.*[/#]/s, "") : value))
    .join(" ");
}

export function isInChip(control: Element): boolean {
  // "Tag" and "token" also name rows of real records, whose buttons have words or a bin.
  const isCross = !/\p{L}{2}/u.test(visibleText(control)) && !/trash|delete/i.test(iconOf(control));
  const classes = isCross ? /chip|filter|facet|tag|token|pill|badge|multi-?value|choice/i : /chip|facet|filter/i;
  return lineage(control)
    .take(CHIP.depth + 1)
    .some((part) => {
      const { width, height } = rectOf(part);
      const isSmall = width <= CHIP.width && height <= CHIP.height && visibleText(part).length <= CHIP.chars;
      return isSmall && classes.test(attribute(part, "class") ?? "");
    });
}

/** The widest block around the control that is still short, and holds at most one other button. */
export function textBeside(control: Element): string {
  let block = "";
  for (const ancestor of lineage(parentOf(control))) {
    const text = textPieces([ancestor], { chars: BLOCK_CHARS, visibleOnly: true }).join(" ");
    if (text.length >= BLOCK_CHARS) break;
    const others = findInLightDom(ancestor, BUTTONS).filter((button) => button !== control && isRendered(button));
    if (others.length > 1) break;
    // A block that already says something of its own is not widened to take in another button's.
    if (others.length > 0 && block.length > visibleText(control).length) break;
    block = text;
  }
  return [...referenced(control, "aria-describedby").map(textContent), block]
    .join(" ")
    .trim()
    .slice(0, ATTRIBUTE_CHARS);
}

export function headingIn(dialog: Element): string {
  const candidates = findInLightDom(dialog, `${HEADINGS},[class*="title" i],[class*="header" i]`);
  const heading = referenced(dialog, "aria-labelledby")[0] ?? candidates.find(isRendered);
  return attribute(dialog, "aria-label") ?? (heading ? visibleText(heading) : "");
}

export function headingBefore(control: Element): string {
  const outermost = lineage(control).find((element) => element.getRootNode() === document) ?? control;
  const heading = findInLightDom(document.documentElement, HEADINGS).findLast(
    (candidate) =>
      candidate.compareDocumentPosition(outermost) & Node.DOCUMENT_POSITION_FOLLOWING && isRendered(candidate),
  );
  return heading ? visibleText(heading) : "";
}
