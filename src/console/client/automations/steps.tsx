import type { ComponentChildren } from "preact";
import type { ScriptItem } from "../../../protocol/script.ts";
import { innerItems } from "./script-items.ts";
import { itemText, type SavedRun } from "./wording.ts";

/** A control to stand beside an item of the script. */
type Beside = (item: ScriptItem) => ComponentChildren;

const withVariables = (text: string) =>
  text
    .replace(/“(\{\{[^{}"]+\}\})”/g, "$1")
    .split(/\{\{([^{}"]+)\}\}/)
    .map((part, index) => (index % 2 === 0 ? part : <var key={index}>{part}</var>));

function Items({ items, beside }: { items: ScriptItem[]; beside: Beside }) {
  if (items.length === 0) return null;
  return (
    <ol class="steps">
      {items.map((item, index) => (
        <li key={index} class={item.expect && "faint"}>
          {withVariables(itemText(item))}{" "}
          {item.extract?.extractor && <a href={`#extractors/${item.extract.extractor}`}>Show it</a>}
          {item.allow_risks?.map((risk) => (
            <span key={risk} class="badge waiting">
              allows {risk}
            </span>
          ))}{" "}
          {beside(item)}
          <Items items={innerItems(item)} beside={beside} />
          {item.else && "Otherwise:"}
          <Items items={item.else ?? []} beside={beside} />
        </li>
      ))}
    </ol>
  );
}

export function Steps({ run: { url, goal, script = [] }, beside }: { run: SavedRun; beside: Beside }) {
  const given = [url && { action: { type: "navigate", url } }, goal && { act: { instruction: goal } }].filter(
    Boolean,
  ) as ScriptItem[];
  return <Items items={[...given, ...script]} beside={(item) => !given.includes(item) && beside(item)} />;
}
