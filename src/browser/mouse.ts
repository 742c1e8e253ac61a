// Real pointer events, in the top frame's pixels.
import type { Point } from "../page/contract.ts";
import type { TabAccess } from "./tab-access.ts";

const DRAG_STEPS = 8;
const BUTTON = { button: "left", clickCount: 1 } as const;

export async function moveMouse(access: TabAccess, point: Point): Promise<void> {
  await access.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });
}

/** `whilePressed` may throw; the button is released either way. */
export async function clickMouse(access: TabAccess, point: Point, whilePressed?: () => Promise<void>): Promise<void> {
  await Promise.all([
    moveMouse(access, point),
    access.send("Input.dispatchMouseEvent", { type: "mousePressed", ...point, ...BUTTON, buttons: 1 }),
  ]);
  try {
    await whilePressed?.();
  } finally {
    await access.sendInput([access.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...point, ...BUTTON })]);
  }
}

/** Serves widgets that follow the pointer, and the browser's own drag and drop, which takes the pointer over. */
export async function dragMouse(access: TabAccess, from: Point, to: Point): Promise<void> {
  const { tab } = access;
  tab.draggedData = undefined;
  await Promise.all([access.send("Input.setInterceptDrags", { enabled: true }), moveMouse(access, from)]);
  await access.send("Input.dispatchMouseEvent", { type: "mousePressed", ...from, ...BUTTON, buttons: 1 });
  for (let step = 1; step <= DRAG_STEPS && !tab.draggedData; step++) {
    const point = {
      x: from.x + ((to.x - from.x) * step) / DRAG_STEPS,
      y: from.y + ((to.y - from.y) * step) / DRAG_STEPS,
    };
    await access.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point, button: "left", buttons: 1 });
  }
  const data = tab.draggedData;
  if (data) {
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await access.send("Input.dispatchDragEvent", { type, ...to, data });
  }
  await access.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...to, ...BUTTON });
  await access.send("Input.setInterceptDrags", { enabled: false });
}
