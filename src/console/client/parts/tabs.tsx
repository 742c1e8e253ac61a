import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

interface TabsProps {
  /** Every panel keeps its state while another is shown. */
  panels: Record<string, (isShown: boolean) => ComponentChildren>;
  first?: string;
}

const STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs({ panels, first }: TabsProps) {
  const names = Object.keys(panels);
  const [chosen, choose] = useState(Math.max(0, names.indexOf(first ?? "")));
  const id = useId();
  function move({ key }: KeyboardEvent): void {
    const step = STEPS[key];
    if (!step) return;
    const next = (chosen + step + names.length) % names.length;
    choose(next);
    document.getElementById(`${id}-${next}`)?.focus();
  }
  return (
    <>
      <div role="tablist" onKeyDown={move}>
        {names.map((name, index) => (
          <button
            key={name}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === chosen}
            tabIndex={index === chosen ? 0 : -1}
            onClick={() => choose(index)}
          >
            {name}
          </button>
        ))}
      </div>
      {Object.entries(panels).map(([name, draw], index) => (
        <div key={name} role="tabpanel" class="stack" aria-labelledby={`${id}-${index}`} hidden={index !== chosen}>
          {draw(index === chosen)}
        </div>
      ))}
    </>
  );
}
