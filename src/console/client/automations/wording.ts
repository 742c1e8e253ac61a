// A script's items as sentences.
import type { Condition, RunTarget, ScriptItem } from "../../../protocol/script.ts";

/** The saved body of a run. The console changes some of its fields, and passes the others on. */
export interface SavedRun extends Record<string, unknown> {
  url?: string;
  goal?: string;
  script?: ScriptItem[];
  variables?: Record<string, unknown>;
  credential_ids?: string[];
  callback_url?: string;
}

type Fields = Record<string, unknown>;

const NOUNS: Record<string, string | undefined> = {
  textbox: "field",
  searchbox: "search field",
  spinbutton: "field",
  combobox: "list",
  listbox: "list",
  radio: "option",
  menuitem: "menu item",
  clickable: "element",
};

const quoted = (value: unknown): string =>
  [value]
    .flat()
    .map((text) => `“${text}”`)
    .join(", ");

function targetText(target: unknown): string {
  if (!target) return "the current element";
  const { role = "element", name, row, nth } = target as RunTarget;
  const parts = [
    "the",
    name && quoted(name),
    NOUNS[role] ?? role,
    nth && `number ${nth}`,
    row && `in the row of ${quoted(row)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

function conditionText({ target, text, url, value, state, download, absent }: Condition): string {
  const not = absent ? "not " : "";
  const parts = [
    text && `${target ? targetText(target) : "the page"} ${absent ? "does not say" : "says"} ${quoted(text)}`,
    target && !text && value === undefined && `${targetText(target)} is ${not}${state ?? "there"}`,
    value !== undefined && `${targetText(target)} ${absent ? "does not hold" : "holds"} ${quoted(value)}`,
    url && `the address ${absent && !target && !text ? "does not have" : "has"} ${quoted(url)}`,
    download && "a download has started",
  ];
  return parts.filter(Boolean).join(" and ");
}

function actionText({ type, target, ...fields }: Fields): string {
  const element = targetText(target);
  const submit = fields.submit ? " and press Enter" : "";
  switch (type) {
    case "navigate":
      return `Open ${fields.url}`;
    case "click":
      return `${fields.count === 2 ? "Double-click" : "Click"} ${element}`;
    case "click_at":
      return `Click the point ${Math.round(Number(fields.x))}, ${Math.round(Number(fields.y))}`;
    case "type":
      return `Type ${quoted(fields.text)} into ${element}${submit}`;
    case "insert_text":
      return `Type ${quoted(fields.text)}`;
    case "press":
      return `Press ${fields.key === " " ? "Space" : fields.key}${target ? ` on ${element}` : ""}`;
    case "select":
      return `Choose ${quoted(fields.values)} in ${element}`;
    case "check":
      return `${fields.checked ? "Tick" : "Clear"} ${element}`;
    case "fill":
      return `Set ${(fields.fields as Fields[]).map((field) => `${targetText(field.target)} to ${quoted(field.value)}`).join(", ")}${submit}`;
    case "upload":
      return `Upload ${quoted(fields.file_ids)} to ${element}`;
    case "hover":
      return `Point at ${element}`;
    case "drag":
      return `Drag ${element}${fields.to_target ? ` to ${targetText(fields.to_target)}` : ""}`;
    case "drag_at":
      return "Drag across the page";
    case "scroll":
      return `Scroll ${Number(fields.delta_y) < 0 ? "up" : "on"}`;
    case "dialog_policy":
      return `Answer the page's questions with ${fields.policy === "accept" ? "OK" : "Cancel"}`;
    case "text":
      return "Read the page's text";
    case "pdf":
      return "Save the page as a PDF";
    default: {
      const words = String(type).replaceAll("_", " ");
      const details = Object.entries(fields).map(([name, value]) => ` ${name} ${quoted(value)}`);
      return words.charAt(0).toUpperCase() + words.slice(1) + details.join(",");
    }
  }
}

function kindText(item: ScriptItem): string {
  const { action, act, extract, read, ask, expect, repeat, for_each, target } = item;
  if (action) return actionText({ target, ...action });
  if (act) return act.instruction ? `Ask a model to ${quoted(act.instruction)}` : "Replay saved steps";
  if (extract)
    return extract.extractor
      ? "Read values with an extractor"
      : `Ask a model for ${quoted(extract.instruction ?? "the page's data")}`;
  if (read) return `Read ${targetText(read)}`;
  if (ask) return `Ask a person: ${quoted(ask.prompt)}`;
  if (expect) return `Check that ${conditionText(expect)}`;
  if (item.if) return `If ${conditionText(item.if)}:`;
  if (for_each)
    return `For each ${for_each.items ? `entry of ${for_each.items}` : targetText(for_each.target).slice(4)}:`;
  if (repeat?.next) return `On every page, going on by ${targetText(repeat.next)}:`;
  return repeat?.while ? `While ${targetText(repeat.while)} is there:` : `${repeat?.max} times:`;
}

export const itemText = (item: ScriptItem): string =>
  kindText(item) + (item.as ? `, and keep it as ${item.as}` : "") + (item.optional ? " (if possible)" : "");
