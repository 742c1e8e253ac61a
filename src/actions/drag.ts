import { z } from "zod";
import { Drag } from "../browser/mouse.ts";
import type { Located } from "../browser/tab-access.ts";
import type { DropPosition, Point } from "../page/contract.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { choice } from "../protocol/input.ts";
import { elementRef } from "../protocol/observation.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { watchEffects } from "./effects.ts";
import { locate, toScreen, viewportPoint } from "./pointer.ts";

/** Widgets tell a drag from a click by a first movement of 3 to 10 pixels. */
const LIFT_PIXELS = 12;
/** A widget may want the button held for a moment, and its items glide to their new places. */
const PAUSE = { withinMs: 450 };
const MOST_CORRECTIONS = 5;

const distance = z.number().min(-10_000).max(10_000).optional();

/** A press or a release may set off the control under it, as a click does. */
async function screenPoint({ access, screen }: ActionContext, at: Point): Promise<void> {
  const { frame, point } = await access.frameAt(at);
  await screen(frame, { point }, { kind: "click" });
}

/** A drag may end beyond the viewport or over a disabled control, where there is nothing to set off. */
async function screenEnd(context: ActionContext, at: Point): Promise<void> {
  await screenPoint(context, at).catch((error: unknown) => {
    if (!hasCode(error, "not_actionable")) throw error;
  });
}

/** Takes hold of the element, once the press is known to have landed on it. */
async function dragElement(
  { access }: ActionContext,
  source: Located,
  steer: (drag: Drag, from: Point) => Promise<void>,
): Promise<void> {
  const { document, id } = source;
  const grip = await access.ask(document, "guardPointer", { id, drags: true });
  if (!grip) throw new TillerError("not_actionable", "The button is out of sight, so it cannot be dragged.");
  const from = await toScreen(access, source, grip);
  await Drag.perform(access, from, async (drag) => {
    await access.ask(document, "pointerLanded", undefined);
    await access.ask(document, "settle", PAUSE);
    await steer(drag, from);
  });
}

async function dragBy(context: ActionContext, source: Located, dx: number, dy: number): Promise<void> {
  const { access } = context;
  const shifted = ({ x, y }: Point): Point => ({ x: x + dx, y: y + dy });
  const grip = await access.ask(source.document, "aim", { id: source.id, enabled: true });
  await screenEnd(context, shifted(await access.toTopPoint(source.frame, grip)));
  await dragElement(context, source, async (drag, from) => {
    await drag.moveTo(shifted(from));
    await access.ask(source.document, "nextPaint", undefined);
  });
}

async function dragTo(context: ActionContext, source: Located, target: Located, position: DropPosition): Promise<void> {
  const { access, screen } = context;
  const { document } = target;
  await screen(target.frame, { id: target.id }, { kind: "click" });
  const sourceId = source.document === document ? source.id : undefined;
  await access.ask(document, "beginDrop", { id: target.id, sourceId, position });
  const effects = watchEffects(access, source.frame);
  await dragElement(context, source, async (drag, from) => {
    await drag.moveTo({ x: from.x + LIFT_PIXELS, y: from.y + LIFT_PIXELS / 2 }, 3);
    await access.ask(source.document, "nextPaint", undefined);
    // Lists make room for what is dragged over them, so the place to aim at moves.
    for (let round = 0; round <= MOST_CORRECTIONS; round++) {
      const point = await access.ask(document, "nextDropPoint", PAUSE);
      if (!point) break;
      await drag.moveTo(await toScreen(access, target, point), round === 0 ? undefined : 2);
    }
  });
  if (position === "on") return;
  const fault = await effects.faultIn(() => access.ask(document, "misplacement", undefined));
  if (fault) throw new TillerError("not_actionable", fault, { effect: "done" });
}

export const drag = defineAction({
  name: "drag",
  description: "Drag an element to another (to_ref), or by dx and dy pixels",
  params: z
    .strictObject({
      ref: elementRef,
      to_ref: elementRef.optional(),
      position: choice(["before", "after", "on"]).optional(),
      dx: distance,
      dy: distance,
    })
    .refine(({ to_ref, dx, dy }) => (to_ref === undefined) === Boolean(dx || dy), "give either to_ref, or dx and dy")
    .refine(({ to_ref, position }) => to_ref || !position, "position needs to_ref"),
  async run(context, { ref, to_ref: toRef, position = "on", dx = 0, dy = 0 }) {
    if (ref === toRef) throw new TillerError("not_actionable", "An element cannot be dragged to itself.");
    const source = await locate(context, ref);
    await context.screen(source.frame, { id: source.id }, { kind: "click" });
    if (toRef === undefined) return dragBy(context, source, dx, dy);
    return dragTo(context, source, await context.access.locate(toRef), position);
  },
});

export const dragAt = defineAction({
  name: "drag_at",
  description: "Press at the first point of the viewport, move through the others, and let go",
  params: z.strictObject({ points: z.array(viewportPoint).min(2).max(200) }),
  async run(context, { points }) {
    const { access, screen, actsIn } = context;
    const [from, ...onward] = points as [Point, ...Point[]];
    await screenEnd(context, onward.at(-1) as Point);
    const { frame, point } = await access.frameAt(from);
    actsIn(frame);
    await screen(frame, { point }, { kind: "click" });
    await Drag.perform(access, from, async (drag) => {
      await access.ask(frame.document, "settle", PAUSE);
      // A path of many points is fine enough as it is.
      for (const next of onward) await drag.moveTo(next, Math.ceil(8 / onward.length));
      await access.ask(frame.document, "nextPaint", undefined);
    });
  },
});
