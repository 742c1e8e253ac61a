import { useRef, useState } from "preact/hooks";
import { HAND_KEYS } from "../gestures.ts";
import { Button, type Entries, Form, Toggle } from "../parts/controls.tsx";
import { AddressBar } from "./address-bar.tsx";
import { ControlEditor } from "./control-editor.tsx";
import { Happenings } from "./happenings.tsx";
import type { LivePage } from "./live-page.ts";
import type { ShownLine } from "./page-lines.ts";
import { Stage } from "./stage.tsx";

/** Whether the person works the page, and which of its controls they are at. The picture and the tree share it. */
export function useHands(startsTaken: boolean) {
  const [isTaken, take] = useState(startsTaken);
  const [meant, mean] = useState<string>();
  const [edited, edit] = useState<ShownLine>();
  return { isTaken, take, meant, mean, edited, edit };
}

export type Hands = ReturnType<typeof useHands>;

export function Screen({ page, hands }: { page: LivePage; hands: Hands }) {
  const [showsBoxes, showBoxes] = useState(!hands.isTaken);
  const screen = useRef<HTMLElement>(null);
  const focusOn = (selector: string): void =>
    screen.current?.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  function type({ data, form }: Entries): void {
    page.send({ type: "insert_text", text: data.get("text") });
    form.reset();
  }
  function takeOver(isOn: boolean): void {
    hands.take(isOn);
    if (isOn) void page.refresh();
  }
  return (
    <section class="card stack screen" ref={screen} aria-label="The page">
      <AddressBar page={page} />
      <Stage
        page={page}
        isTaken={hands.isTaken}
        showsBoxes={showsBoxes}
        meant={hands.meant}
        onEdit={hands.edit}
        onLeave={() => focusOn(".enter-page")}
      />
      <Happenings page={page} />
      <div class="row">
        <Toggle label="Take over" checked={hands.isTaken} onChange={takeOver} />
        <Toggle label="Live" checked={page.isLive} onChange={(isOn) => page.setLive(isOn)} />
        <Toggle label="Ref boxes" checked={showsBoxes} onChange={showBoxes} />
        {hands.isTaken && (
          <Button class="small last enter-page" onClick={() => focusOn(".stage textarea")}>
            Send keys to the page, until Shift+Esc
          </Button>
        )}
      </div>
      {hands.isTaken && (
        <Form
          class="row"
          action="Type"
          onSubmit={type}
          beside={Object.entries(HAND_KEYS).map(([name, input]) => (
            <Button key={name} onClick={() => page.send(input)}>
              {name}
            </Button>
          ))}
        >
          <input
            name="text"
            aria-label="Text to type"
            placeholder="Text or {{secret:name}}, typed at the focus"
            autocomplete="off"
            autocapitalize="off"
            required
          />
        </Form>
      )}
      {hands.edited && <ControlEditor page={page} line={hands.edited} onClose={() => hands.edit(undefined)} />}
    </section>
  );
}
