import { attribute, closest, parentOf } from "../dom.ts";
import { isEditor } from "../fields.ts";
import { frameIdOf } from "../frames.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));

export const CONTROL_ROLES = words(
  "link button checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem " +
    "menuitemcheckbox menuitemradio treeitem separator clickable",
);
export const FIELD_ROLES = words("textbox searchbox combobox slider spinbutton");
export const LANDMARK_ROLES = words(
  "banner navigation main contentinfo complementary search form region dialog alertdialog",
);
/** Worth a line of their own when they hold anything. */
export const GROUP_ROLES = new Set([
  ...LANDMARK_ROLES,
  ...words(
    "alert status table grid treegrid group radiogroup tablist tabpanel menu menubar tree toolbar tooltip article",
  ),
]);
export const POPUP_ROLES = words("dialog alertdialog menu listbox tooltip");
export const CELL_ROLES = words("cell gridcell columnheader rowheader");
export const ROLES_NAMED_BY_CONTENT = words(
  "link button checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem heading clickable " +
    "gridcell columnheader",
);

const KNOWN_ROLES = new Set([
  ...CONTROL_ROLES,
  ...GROUP_ROLES,
  ...CELL_ROLES,
  ...words("heading img row list listitem rowgroup progressbar meter"),
]);
KNOWN_ROLES.delete("clickable");

const ROLE_SYNONYMS = new Map([
  ["image", "img"],
  ...["doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref"].map((role) => [role, "link"] as const),
]);

const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    textarea: "textbox",
    nav: "navigation",
    main: "main",
    aside: "complementary",
    search: "search",
    dialog: "dialog",
    article: "article",
    fieldset: "group",
    output: "status",
    table: "table",
    tbody: "rowgroup",
    tr: "row",
    td: "cell",
    th: "columnheader",
    ul: "list",
    ol: "list",
    menu: "list",
    li: "listitem",
    img: "img",
    iframe: "iframe",
    frame: "iframe",
    progress: "progressbar",
    meter: "meter",
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, "heading"])),
  }),
);

const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};

function nativeRole(element: Element, tag: string): string | undefined {
  switch (tag) {
    case "a":
    case "area":
      return (attribute(element, "href") ?? attribute(element, "xlink:href")) === null ? undefined : "link";
    case "input": {
      const { type, list } = element as HTMLInputElement;
      const role = INPUT_ROLES[type] ?? "textbox";
      return list && /^(textbox|searchbox|spinbutton)$/.test(role) ? "combobox" : role;
    }
    case "select": {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "object":
    case "embed":
      return frameIdOf(element) ? "iframe" : undefined;
    case "header":
    case "footer":
      if (closest(parentOf(element), "article,aside,main,nav,section")) return;
      return tag === "header" ? "banner" : "contentinfo";
    case "form":
      return "form";
    case "section":
      return (attribute(element, "aria-label") ?? attribute(element, "aria-labelledby")) ? "region" : undefined;
    default:
      return isEditor(element) ? "textbox" : TAG_ROLES.get(tag);
  }
}

/** Undefined for an element whose role means nothing to an agent. */
export function roleOf(element: Element, tag: string): string | undefined {
  const native = nativeRole(element, tag);
  const given = attribute(element, "role");
  if (!given || native === "iframe") return native;
  for (const word of given.toLowerCase().split(/\s+/)) {
    const role = ROLE_SYNONYMS.get(word) ?? word;
    // Only one that can be moved is a control.
    if (
      role === "separator" &&
      (attribute(element, "aria-valuenow") ?? attribute(element, "tabindex") ?? "-1") === "-1"
    )
      return native;
    // What takes the focus can be acted on, whatever it calls itself.
    if (KNOWN_ROLES.has(role)) return native && CONTROL_ROLES.has(native) && !CONTROL_ROLES.has(role) ? native : role;
    if (role === "none" || role === "presentation") return native && CONTROL_ROLES.has(native) ? native : undefined;
  }
  return native;
}
