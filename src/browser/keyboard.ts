// Real key events, which have their native effects: Tab moves the focus, Enter submits, arrows move the caret.
import { _keyDefinitions, type KeyDefinition } from "@cloudflare/puppeteer/internal/common/USKeyboardLayout.js";
import type { Protocol } from "./cdp.ts";
import type { TabAccess } from "./tab-access.ts";

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Chord {
  modifiers: Modifier[];
  key: KeyDefinition & { key: string };
}

const NAMED_KEYS = [
  ..."Enter Tab Escape Backspace Delete Insert Space Home End PageUp PageDown".split(" "),
  ..."ArrowUp ArrowDown ArrowLeft ArrowRight".split(" "),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];
const NAMES = new Map<string, string>([
  ...[...NAMED_KEYS, ...Object.keys(MODIFIER_BITS)].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    ctrl: "Control",
    cmd: "Meta",
    command: "Meta",
    option: "Alt",
    esc: "Escape",
    return: "Enter",
    del: "Delete",
  }),
  ...Object.entries({ up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" }),
]);
/** Named outright, since each system binds them to different keys. */
const EDITING_COMMANDS: Record<string, string> = {
  a: "selectAll",
  c: "copy",
  x: "cut",
  v: "paste",
  z: "undo",
  y: "redo",
};

const definitions = _keyDefinitions as Record<string, KeyDefinition | undefined>;

function characterKey(character: string): Chord["key"] {
  return { ...definitions[character], key: character, text: character };
}

/** Undefined if it is not a key, or modifiers and a key joined by "+". */
export function parseChord(text: string): Chord | undefined {
  const parts = text === " " ? ["Space"] : text.trim().split(/\s*\+\s*(?=.)/);
  const last = parts.pop() ?? "";
  const modifiers = parts.map((part) => keyName(part) ?? "");
  if (!modifiers.every((name): name is Modifier => name in MODIFIER_BITS)) return;
  if ([...last].length === 1) {
    const character = modifiers.includes("Shift")
      ? (definitions[definitions[last]?.code ?? ""]?.shiftKey ?? last.toUpperCase())
      : modifiers.length > 0
        ? last.toLowerCase()
        : last;
    return { modifiers, key: characterKey(character) };
  }
  const name = keyName(last) ?? "";
  const definition = NAMED_KEYS.includes(name) ? definitions[name] : undefined;
  return (
    definition && {
      modifiers,
      key: { ...definition, key: definition.key ?? name, text: name === "Space" ? " " : definition.text },
    }
  );
}

export function editingCommand({ modifiers, key }: Chord): string | undefined {
  const isShifted = modifiers.includes("Shift");
  if (key.key === "Insert") return isShifted ? "paste" : modifiers.includes("Control") ? "copy" : undefined;
  if (key.key === "Delete" && isShifted) return "cut";
  if (!modifiers.includes("Control") && !modifiers.includes("Meta")) return;
  const command = EDITING_COMMANDS[key.key.toLowerCase()];
  return command === "undo" && isShifted ? "redo" : command;
}

export const modifierBits = (modifiers: readonly Modifier[]): number =>
  modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

/** The usual name of a key that is written in any case or by a common alias, such as "ctrl". */
export const keyName = (text: string): string | undefined => NAMES.get(text.trim().toLowerCase());

function sendKey(
  access: TabAccess,
  event: Protocol.Input.DispatchKeyEventRequest,
  { key, code, keyCode, location }: KeyDefinition,
): Promise<unknown> {
  return access.send("Input.dispatchKeyEvent", { ...event, key, code, location, windowsVirtualKeyCode: keyCode });
}

/** Some pages follow the modifier keys by their own events, and not by the flags on other events. */
export function holdKeys(
  access: TabAccess,
  keys: readonly Modifier[],
): Record<"down" | "up", () => Promise<unknown>[]> {
  const send = (type: "rawKeyDown" | "keyUp", name: Modifier, held: readonly Modifier[]): Promise<unknown> =>
    sendKey(access, { type, modifiers: modifierBits(held) }, definitions[name] as KeyDefinition);
  return {
    down: () => keys.map((name, index) => send("rawKeyDown", name, keys.slice(0, index + 1))),
    up: () => keys.map((name, index) => send("keyUp", name, keys.slice(index + 1))),
  };
}

export async function pressChord(access: TabAccess, chord: Chord): Promise<void> {
  const modifiers = modifierBits(chord.modifiers);
  const text = modifiers & ~MODIFIER_BITS.Shift ? undefined : chord.key.text;
  const command = editingCommand(chord);
  const held = holdKeys(access, chord.modifiers);
  const down = { type: text ? "keyDown" : "rawKeyDown", modifiers, text } as const;
  await access.sendInput([
    ...held.down(),
    sendKey(access, { ...down, commands: command ? [command] : [] }, chord.key),
    sendKey(access, { type: "keyUp", modifiers }, chord.key),
    ...held.up(),
  ]);
}

export async function typeKeys(access: TabAccess, text: string): Promise<void> {
  const presses = [...text].map((character) =>
    // As keys, a line break and a tab would submit the form and leave the field.
    character < " "
      ? access.send("Input.insertText", { text: character })
      : pressChord(access, { modifiers: [], key: characterKey(character) }),
  );
  await access.sendInput(presses);
}
