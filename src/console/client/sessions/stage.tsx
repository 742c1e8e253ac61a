// The picture with a box over each control. Once it is taken over, the pointer, the keys and the wheel go to the page.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box, PlacedText, Target } from "../../../protocol/observation.ts";
import { followGestures, type Gesture } from "../gestures.ts";
import { needsEditor, takesText } from "./control-editor.tsx";
import type { LivePage } from "./live-page.ts";
import { linesOf, type ShownLine, targetAt } from "./page-lines.ts";

const NAMED_KEY = /^(Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+)$/;
const WHEEL_GATHER_MS = 120;
const LONGEST_SCROLL = 2000;

/** Undefined for a key that the person's own browser should have, such as paste or reload. */
function chordOf({ key, shiftKey, metaKey, ctrlKey, altKey }: KeyboardEvent): string | undefined {
  // Windows reports AltGr, which types characters, as Control and Alt.
  const isCommand = metaKey || (ctrlKey && !altKey);
  if (NAMED_KEY.test(key)) return `${isCommand ? "Control+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
  if (isCommand) return /^[azy]$/i.test(key) ? `Control+${key}` : undefined;
  return [...key].length === 1 ? key : undefined;
}

function followWheel(picture: HTMLElement, page: LivePage, signal: AbortSignal): void {
  let gathered: number | undefined;
  function scroll(): void {
    if (gathered) page.send({ type: "scroll", delta_y: Math.max(-LONGEST_SCROLL, Math.min(LONGEST_SCROLL, gathered)) });
    gathered = undefined;
  }
  function gather(event: WheelEvent): void {
    event.preventDefault();
    if (gathered === undefined) setTimeout(scroll, WHEEL_GATHER_MS);
    gathered = (gathered ?? 0) + event.deltaY;
  }
  picture.addEventListener("wheel", gather, { signal });
}

type Size = [width: number, height: number];

const placed = ({ x, y, width, height }: Box, size: Size) => ({
  left: `${(100 * x) / size[0]}%`,
  top: `${(100 * y) / size[1]}%`,
  width: `${(100 * width) / size[0]}%`,
  height: `${(100 * height) / size[1]}%`,
});

function ControlBox({
  target: { ref, role, name, box },
  size,
  isMeant,
}: {
  target: Target;
  size: Size;
  isMeant: boolean;
}) {
  if (!box || box.y > size[1] || box.y + box.height < 0) return null;
  return (
    <div class={isMeant ? "box meant" : "box"} data-control={`${role} ${name}`} style={placed(box, size)}>
      <span>{ref}</span>
    </div>
  );
}

/** For the pointer alone: the keyboard has the same texts in the panel beside the picture. A button's text stays a button. */
function TextBoxes({ page: { shown, picker }, size }: { page: LivePage; size: Size }) {
  if (!shown || !picker) return null;
  const isPickable = ({ box: { x, y, width, height } }: PlacedText): boolean =>
    (targetAt(shown, { x: x + width / 2, y: y + height / 2 })?.role ?? "link") === "link";
  return (
    <div aria-hidden>
      {shown.texts?.filter(isPickable).map(({ text, box }, index) => (
        <button
          key={index}
          type="button"
          class="text-box"
          tabIndex={-1}
          title={text}
          style={placed(box, size)}
          onClick={() => picker(text)}
        />
      ))}
    </div>
  );
}

interface StageProps {
  page: LivePage;
  isTaken: boolean;
  showsBoxes: boolean;
  /** The ref that the person points at in the tree. */
  meant: string | undefined;
  onEdit(line: ShownLine): void;
  onLeave(): void;
}

export function Stage({ page, isTaken, showsBoxes, meant, onEdit, onLeave }: StageProps) {
  const picture = useRef<HTMLImageElement>(null);
  const keyboard = useRef<HTMLTextAreaElement>(null);
  const [size, setSize] = useState<Size>();
  /** It opens on the click, which on a phone comes last and would otherwise fall on the editor. */
  const pendingEdit = useRef<ShownLine | undefined>(undefined);

  useLayoutEffect(() => {
    if (!isTaken || !picture.current) return;
    const ended = new AbortController();
    function pass(gesture: Gesture): void {
      const { shown } = page;
      const target = shown && gesture.type === "click_at" ? targetAt(shown, gesture) : undefined;
      const line = shown && target && linesOf(shown).find(({ ref }) => ref === target.ref);
      pendingEdit.current = line && needsEditor(line) ? line : undefined;
      if (pendingEdit.current) return;
      // A phone would bring up its keyboard at every tap.
      const takesKeys = matchMedia("(pointer: fine)").matches || (line && takesText(line));
      if (takesKeys) keyboard.current?.focus({ preventScroll: true });
      else keyboard.current?.blur();
      page.send({ ...gesture });
    }
    followGestures(picture.current, pass, ended.signal);
    followWheel(picture.current, page, ended.signal);
    return () => ended.abort();
  }, [isTaken, page]);

  function openEditor(): void {
    if (pendingEdit.current) onEdit(pendingEdit.current);
    pendingEdit.current = undefined;
  }
  function passText(): void {
    const field = keyboard.current;
    if (field?.value) page.send({ type: "insert_text", text: field.value });
    if (field) field.value = "";
  }
  function passKey(event: KeyboardEvent): void {
    const key = chordOf(event);
    if (!key || event.isComposing) return;
    event.preventDefault();
    if (key === "Shift+Escape") onLeave();
    else page.send({ type: "press", key });
  }

  const { shown } = page;
  return (
    <div class={isTaken ? "stage taken" : "stage"}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the text area below */}
      <img
        ref={picture}
        alt="The session's page"
        src={shown && `data:image/jpeg;base64,${shown.image.data}`}
        onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) => setSize([naturalWidth, naturalHeight])}
        onMouseDown={(event) => isTaken && event.preventDefault()}
        onClick={openEditor}
      />
      {size &&
        shown?.targets?.map(
          (target) =>
            (showsBoxes || target.ref === meant) && (
              <ControlBox key={target.ref} target={target} size={size} isMeant={target.ref === meant} />
            ),
        )}
      {size && <TextBoxes page={page} size={size} />}
      {/* Accents, input methods and pastes give text without a key press, and only an editable element receives that. */}
      {isTaken && (
        <textarea
          ref={keyboard}
          aria-label="Keyboard for the page; Shift+Esc leaves it"
          tabIndex={-1}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          onKeyDown={passKey}
          onInput={(event) => event.isComposing || passText()}
          onCompositionEnd={passText}
        />
      )}
    </div>
  );
}
