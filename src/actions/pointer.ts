import { z } from "zod";
import { clickMouse, dragMouse, moveMouse } from "../browser/mouse.ts";
import type { Located, TabAccess } from "../browser/tab-access.ts";
import type { Point } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import { elementRef } from "../protocol/observation.ts";
import { type ActionContext, defineAction } from "./declaration.ts";

export async function locate(context: ActionContext, ref: string): Promise<Located> {
  const located = await context.access.locate(ref);
  context.actsIn(located.frame);
  return located;
}

/** Where a real pointer has to go. The browser routes one into frames by what it last painted. */
async function toScreen(access: TabAccess, { frame }: Located, point: Point): Promise<Point> {
  const onScreen = await access.toTopPoint(frame, point);
  if (access.tab.frames.size > 1) await access.ask(access.tab.top.document, "nextPaint", undefined);
  return onScreen;
}

async function aimAt(access: TabAccess, located: Located): Promise<Point> {
  return toScreen(access, located, await access.ask(located.document, "aim", { id: located.id, enabled: false }));
}

/** A frame's own document cannot tell that something lies over the frame. */
export async function requireUncoveredFrame(access: TabAccess, { frame, document, id }: Located): Promise<void> {
  if (frame !== access.tab.top)
    await access.toTopPoint(frame, await access.ask(document, "aim", { id, enabled: true }));
}

export async function clickElement({ access, state, screen }: ActionContext, located: Located): Promise<void> {
  const { frame, document, id } = located;
  await screen(frame, { id }, { kind: "click" });
  if (state.options.input === "trusted") {
    const point = await toScreen(access, located, await access.ask(document, "guardPointer", id));
    return clickMouse(access, point, () => access.ask(document, "pointerLanded", undefined));
  }
  await requireUncoveredFrame(access, located);
  await access.ask(document, "click", id);
}

export const click = defineAction({
  name: "click",
  description: "Click an element, scrolling to it first if need be",
  params: z.strictObject({ ref: elementRef }),
  run: async (context, { ref }) => clickElement(context, await locate(context, ref)),
});

export const hover = defineAction({
  name: "hover",
  description: "Move the pointer over an element, as for a menu or a tooltip",
  params: z.strictObject({ ref: elementRef }),
  async run(context, { ref }) {
    await moveMouse(context.access, await aimAt(context.access, await locate(context, ref)));
  },
});

export const clickAt = defineAction({
  name: "click_at",
  description: "Click a point of the viewport, in pixels from its top left corner",
  params: z.strictObject({ x: z.number().min(0).max(100_000), y: z.number().min(0).max(100_000) }),
  async run({ access, state, screen, actsIn }, { x, y }) {
    const { frame, point } = await access.frameAt({ x, y });
    actsIn(frame);
    await screen(frame, { point }, { kind: "click" });
    await (state.options.input === "trusted"
      ? clickMouse(access, { x, y })
      : access.ask(frame.document, "clickAt", point));
  },
});

export const drag = defineAction({
  name: "drag",
  description: 'Drag one element onto another. Needs a browser created with input "trusted"',
  params: z.strictObject({ ref: elementRef, to_ref: elementRef }),
  async run(context, { ref, to_ref }) {
    const { access, state, screen } = context;
    if (state.options.input !== "trusted") {
      throw new TillerError(
        "invalid_request",
        'drag needs real pointer events. Create the browser with input: "trusted".',
      );
    }
    const [source, target] = [await locate(context, ref), await access.locate(to_ref)];
    await screen(target.frame, { id: target.id }, { kind: "click" });
    // Aiming may scroll, so both are in view only once aiming at each leaves the other where it was.
    let to = await aimAt(access, target);
    for (let round = 0; round < 2; round++) {
      const from = await aimAt(access, source);
      const again = await aimAt(access, target);
      if (
        again.x === to.x &&
        again.y === to.y &&
        JSON.stringify(await aimAt(access, source)) === JSON.stringify(from)
      ) {
        return dragMouse(access, from, to);
      }
      to = again;
    }
    throw new TillerError(
      "not_actionable",
      "The two elements do not fit on the screen together. Use a larger viewport.",
    );
  },
});

export const scroll = defineAction({
  name: "scroll",
  description: "Scroll the page, or the scrollable region at ref, by delta_y pixels; negative is up",
  params: z.strictObject({ delta_y: z.number().min(-2000).max(2000), ref: elementRef.optional() }),
  async run(context, { delta_y: deltaY, ref }) {
    const { access } = context;
    const located = ref === undefined ? undefined : await locate(context, ref);
    for (let frame: Located["frame"] | undefined = located?.frame ?? access.tab.top; frame; ) {
      context.actsIn(frame);
      await access.bindChildren(frame);
      frame = access.tab.frames.get((await access.ask(frame.document, "scroll", { id: located?.id, deltaY })) ?? "");
    }
  },
});
