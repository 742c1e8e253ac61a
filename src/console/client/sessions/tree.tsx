// The page as an agent reads it. Taken over, each control in it is a button, which is how the keyboard picks one.
import { useMemo } from "preact/hooks";
import { needsEditor, takesText } from "./control-editor.tsx";
import type { LivePage } from "./live-page.ts";
import { linesOf, type ShownLine } from "./page-lines.ts";
import type { Hands } from "./screen.tsx";

export function Tree({ page, hands }: { page: LivePage; hands: Hands }) {
  const { shown } = page;
  const lines = useMemo(() => (shown ? linesOf(shown) : []), [shown?.tree]);
  const controls = new Set(shown?.targets?.map(({ ref }) => ref));
  function use(line: ShownLine): void {
    if (needsEditor(line) || takesText(line)) hands.edit(line);
    else page.send({ type: "click", ref: line.ref });
  }
  return (
    <div class="tree" onPointerLeave={() => hands.mean(undefined)}>
      {lines.map((line, index) => {
        const { ref, text, depth } = line;
        const mean = (): void => hands.mean(ref);
        const props = { class: "line", style: { paddingLeft: `${2 + depth * 1.5}ch` }, onPointerEnter: mean };
        const words = ref ? [<i key="ref">[ref={ref}] </i>, text.replace(/^\S+ /, "")] : text;
        return hands.isTaken && ref && controls.has(ref) ? (
          <button key={ref} type="button" {...props} onFocus={mean} onClick={() => use(line)}>
            {words}
          </button>
        ) : (
          <div key={ref ?? index} {...props}>
            {words}
          </div>
        );
      })}
      {shown?.truncated && <small>The page has more than this. Scrolling moves the tree.</small>}
    </div>
  );
}
