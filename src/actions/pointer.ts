import { z } from "zod";
import { keyName } from "../browser/keyboard.ts";
import { type Click, clickMouse, moveMouse } from "../browser/mouse.ts";
import type { Located, TabAccess } from "../browser/tab-access.ts";
import type { Point } from "../page/contract.ts";
import { choice } from "../protocol/input.ts";
import { elementRef } from "../protocol/observation.ts";
import { type ActionContext, defineAction } from "./declaration.ts";

export async function locate(context: ActionContext, ref: string): Promise<Located> {
  const located = await context.access.locate(ref);
  context.actsIn(located.frame);
  return located;
}

/** Where a real pointer has to go. The browser routes one into frames by what it last painted. */
export async function toScreen(access: TabAccess, { frame }: Located, point: Point): Promise<Point> {
  const onScreen = await access.toTopPoint(frame, point);
  if (access.tab.frames.size > 1) await access.ask(access.tab.top.document, "nextPaint", undefined);
  return onScreen;
}

/** A frame's own document cannot tell that something lies over the frame. */
export async function requireUncoveredFrame(access: TabAccess, { frame, document, id }: Located): Promise<void> {
  if (frame !== access.tab.top)
    await access.toTopPoint(frame, await access.ask(document, "aim", { id, enabled: true }));
}

export const viewportPoint = z.strictObject({ x: z.number().min(0).max(100_000), y: z.number().min(0).max(100_000) });

const modifierKey = z.enum(["Control", "Shift", "Alt", "Meta"]);
const modifier = z.preprocess((name) => (typeof name === "string" && keyName(name)) || name, modifierKey);

const clickOptions = {
  count: z.int().min(1).max(3).optional(),
  button: choice(["left", "right", "middle"]).optional(),
  modifiers: z.array(modifier).max(4).optional(),
  input: choice(["synthetic", "trusted"]).optional(),
};

type ClickOptions = Click & { input?: "synthetic" | "trusted" };

const isPlain = ({ count = 1, button = "left", modifiers = [] }: Click): boolean =>
  count === 1 && button === "left" && modifiers.length === 0;

/** Only a real pointer selects a word, extends a selection or opens a link in a new tab. */
const isReal = ({ state }: ActionContext, options: ClickOptions): boolean =>
  !isPlain(options) || (options.input ?? state.options.input) === "trusted";

const isPossible = (options: ClickOptions): boolean => options.input !== "synthetic" || isPlain(options);
const NEEDS_REAL_INPUT = 'count, button and modifiers need real input, so leave out input: "synthetic"';

export async function clickElement(
  context: ActionContext,
  located: Located,
  options: ClickOptions = {},
): Promise<void> {
  const { access, screen } = context;
  const { frame, document, id } = located;
  await screen(frame, { id }, { kind: "click" });
  const point = isReal(context, options) && (await access.ask(document, "guardPointer", { id, count: options.count }));
  if (point) {
    const landed = (): Promise<void> => access.ask(document, "pointerLanded", undefined);
    return clickMouse(access, await toScreen(access, located, point), options, landed);
  }
  await requireUncoveredFrame(access, located);
  await access.ask(document, "click", id);
}

export const click = defineAction({
  name: "click",
  description: "Click an element, scrolling to it first if need be; count 2 is a double click",
  params: z.strictObject({ ref: elementRef, ...clickOptions }).refine(isPossible, NEEDS_REAL_INPUT),
  run: async (context, { ref, ...options }) => clickElement(context, await locate(context, ref), options),
});

export const hover = defineAction({
  name: "hover",
  description: "Move the pointer over an element, as for a menu or a tooltip",
  params: z.strictObject({ ref: elementRef }),
  async run(context, { ref }) {
    const { access } = context;
    const located = await locate(context, ref);
    const point = await access.ask(located.document, "aim", { id: located.id, enabled: false });
    await moveMouse(access, await toScreen(access, located, point));
  },
});

export const clickAt = defineAction({
  name: "click_at",
  description: "Click a point of the viewport, in pixels from its top left corner",
  params: viewportPoint.extend(clickOptions).refine(isPossible, NEEDS_REAL_INPUT),
  async run(context, { x, y, ...options }) {
    const { access, screen, actsIn } = context;
    const { frame, point } = await access.frameAt({ x, y });
    actsIn(frame);
    await screen(frame, { point }, { kind: "click" });
    if (!isReal(context, options)) return access.ask(frame.document, "clickAt", point);
    if ((options.count ?? 1) > 1) await access.ask(frame.document, "guardRepeats", { point, count: options.count });
    await clickMouse(access, { x, y }, options);
  },
});

const scrollDelta = z.number().min(-2000).max(2000).optional();

export const scroll = defineAction({
  name: "scroll",
  description: "Scroll the page, or the scrollable region at ref, by pixels; negative is up or left",
  params: z
    .strictObject({ delta_y: scrollDelta, delta_x: scrollDelta, ref: elementRef.optional() })
    .refine(({ delta_x, delta_y }) => (delta_x ?? delta_y) !== undefined, "give delta_y or delta_x"),
  async run(context, { delta_x: deltaX = 0, delta_y: deltaY = 0, ref }) {
    const { access } = context;
    const located = ref === undefined ? undefined : await locate(context, ref);
    for (let frame: Located["frame"] | undefined = located?.frame ?? access.tab.top; frame; ) {
      context.actsIn(frame);
      await access.bindChildren(frame);
      const inner: string | undefined = await access.ask(frame.document, "scroll", { id: located?.id, deltaX, deltaY });
      frame = access.tab.frames.get(inner ?? "");
    }
  },
});
