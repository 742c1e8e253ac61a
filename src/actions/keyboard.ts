import { z } from "zod";
import { type Chord, editingCommand, parseChord, pressChord, typeKeys } from "../browser/keyboard.ts";
import { DocumentGone, type PageDocument } from "../browser/page-document.ts";
import type { PageFrame } from "../browser/page-frame.ts";
import type { Located } from "../browser/tab-access.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { elementRef } from "../protocol/observation.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { locate, requireUncoveredFrame } from "./pointer.ts";
import { resolveSecrets, secretNotAllowed, taintIfSecret } from "./typed-secrets.ts";

export const typedText = z
  .string()
  .refine(
    (text) => text.length <= LIMITS.typedChars || [...text].length <= LIMITS.typedChars,
    "4000 characters at most",
  )
  .meta({ maxLength: LIMITS.typedChars, description: "May hold {{secret:name}} and {{totp:name}}" });
export const literalRanges = z
  .array(z.array(z.int().min(0)).length(2))
  .max(LIMITS.typedChars)
  .optional()
  .describe("[start, end] spans of the text in which placeholders are plain text");

export const optionValues = z.array(z.string().max(LIMITS.typedChars)).max(200);

const chord = (text: string): Chord => parseChord(text) as Chord;

interface Typing {
  text: string;
  slowly?: boolean;
  literal_ranges?: number[][];
}

async function typeInto(
  context: ActionContext,
  frame: PageFrame,
  id: number | undefined,
  typing: Typing,
): Promise<void> {
  const { access, state } = context;
  const { document } = frame;
  const { text, secret } = await resolveSecrets(
    context,
    document,
    id,
    typing.text.toWellFormed(),
    typing.literal_ranges,
  );
  const realKeys = state.options.input === "trusted";
  const outcome = await access
    .ask(document, "type", { id, text, slowly: typing.slowly, realKeys, secret })
    .catch((error: unknown) => {
      throw hasCode(error, "secret_not_allowed") ? secretNotAllowed() : error;
    });
  if (outcome === "typed") return;

  if (id !== undefined) await pressChord(access, chord("Control+a"));
  if (text === "") await (id === undefined || pressChord(access, chord("Backspace")));
  else await (realKeys || typing.slowly ? typeKeys(access, text) : access.send("Input.insertText", { text }));
  await access.ask(document, "confirmTyped", undefined);
}

async function pressKey(context: ActionContext, keys: Chord, located?: Located): Promise<void> {
  const { access, state, screen, actsIn } = context;
  const { key } = keys.key;
  const activates = key === "Enter" || key === " " || key === "Delete";
  if (located && activates) await screen(located.frame, { id: located.id }, { kind: "key", key });
  const focus = located
    ? { ...located, ...(await access.ask(located.document, "focusOn", located.id)) }
    : await access.focus();
  const { frame } = focus;
  actsIn(frame);
  const tainted = await taintIfSecret(context, focus);
  if (!located && activates) await screen(frame, {}, { kind: "key", key });
  const command = editingCommand(keys);
  if (tainted && (command === "copy" || command === "cut"))
    throw new TillerError("not_actionable", "This field holds a secret, which cannot be copied.");
  // A page that shows a secret would otherwise pass it to any other, by way of the clipboard.
  if (command === "paste" && !state.keyring.redactor.isEmpty) {
    throw new TillerError(
      "not_actionable",
      "Pasting is off in a session that has credentials. Use type or insert_text.",
    );
  }
  await pressChord(access, keys);
}

export async function replaceText(context: ActionContext, located: Located, typing: Typing): Promise<void> {
  await requireUncoveredFrame(context.access, located);
  await typeInto(context, located.frame, located.id, typing);
}

/** At the focus, unless the document has moved on: a code may have submitted itself. */
export async function pressEnter(context: ActionContext, frame: PageFrame, document: PageDocument): Promise<void> {
  if (document.isGone || ["requested", "fetching"].includes(frame.phase)) return;
  await pressKey(context, chord("Enter")).catch((error: unknown) => {
    if (!(error instanceof DocumentGone)) throw error;
  });
}

export async function chooseOptions(context: ActionContext, located: Located, values: string[]): Promise<void> {
  await context.screen(located.frame, { id: located.id }, { kind: "select", values });
  await requireUncoveredFrame(context.access, located);
  await context.access.ask(located.document, "select", { id: located.id, values });
}

export const type = defineAction({
  name: "type",
  description: "Replace a field's content with text; submit presses Enter afterwards",
  params: z.strictObject({
    ref: elementRef,
    text: typedText,
    slowly: z.boolean().optional().describe("One key at a time"),
    submit: z.boolean().optional(),
    literal_ranges: literalRanges,
  }),
  async run(context, { ref, submit, ...typing }) {
    const located = await locate(context, ref);
    // Before as well as after typing, so that a withheld step leaves the field as it was.
    if (submit) await context.screen(located.frame, { id: located.id }, { kind: "key", key: "Enter" });
    await replaceText(context, located, typing);
    if (submit) await pressEnter(context, located.frame, located.document);
  },
});

export const insertText = defineAction({
  name: "insert_text",
  description: "Insert text at the keyboard focus",
  params: z.strictObject({ text: typedText, literal_ranges: literalRanges }),
  async run(context, typing) {
    const focus = await context.access.focus();
    context.actsIn(focus.frame);
    await taintIfSecret(context, focus);
    await typeInto(context, focus.frame, undefined, typing);
  },
});

export const press = defineAction({
  name: "press",
  description: "Press a key or a chord, such as Enter, Tab, ArrowDown or Control+a, on ref or at the keyboard focus",
  params: z.strictObject({
    key: z
      .string()
      .max(64)
      .refine(
        parseChord,
        "not a key. Use one character, or Enter, Tab, Escape, Backspace, Delete, Space, ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Home, End, PageUp or PageDown, after any of Control+, Shift+, Alt+ and Meta+",
      ),
    ref: elementRef.optional(),
  }),
  async run(context, { key, ref }) {
    const located = ref === undefined ? undefined : await locate(context, ref);
    if (located) await requireUncoveredFrame(context.access, located);
    await pressKey(context, chord(key), located);
  },
});

export const select = defineAction({
  name: "select",
  description: "Choose options of a list, by value or else by label",
  params: z.strictObject({ ref: elementRef, values: optionValues }),
  run: async (context, { ref, values }) => chooseOptions(context, await locate(context, ref), values),
});
