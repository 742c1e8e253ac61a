// Real pointer events, in the top frame's pixels.
import type { Point } from "../page/contract.ts";
import { holdKeys, type Modifier, modifierBits } from "./keyboard.ts";
import type { TabAccess } from "./tab-access.ts";

const BUTTON_BITS = { left: 1, right: 2, middle: 4 } as const;
const STEPS_PER_MOVE = 8;

export interface Click {
  count?: number;
  button?: keyof typeof BUTTON_BITS;
  modifiers?: Modifier[];
}

export async function moveMouse(access: TabAccess, point: Point): Promise<void> {
  await access.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });
}

/** `whilePressed` may throw; the button and the keys are released either way, and no further press follows. */
export async function clickMouse(
  access: TabAccess,
  point: Point,
  { count = 1, button = "left", modifiers = [] }: Click,
  whilePressed?: () => Promise<void>,
): Promise<void> {
  const shared = { ...point, modifiers: modifierBits(modifiers) };
  const send = (type: "mousePressed" | "mouseReleased", clickCount: number): Promise<unknown> => {
    const buttons = type === "mousePressed" ? BUTTON_BITS[button] : 0;
    return access.send("Input.dispatchMouseEvent", { type, ...shared, button, buttons, clickCount });
  };
  const keys = holdKeys(access, modifiers);
  let presses = 1;
  try {
    await Promise.all([
      ...keys.down(),
      access.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...shared }),
      send("mousePressed", 1),
    ]);
    await whilePressed?.();
    presses = count;
  } finally {
    // All at once, so that a later press cannot meet the page that the first click leads to.
    const events = [send("mouseReleased", 1)];
    for (let press = 2; press <= presses; press++)
      events.push(send("mousePressed", press), send("mouseReleased", press));
    await access.sendInput([...events, ...keys.up()]);
  }
}

/** A held button. It serves widgets that follow the pointer, and the browser's own drag and drop, which takes it over. */
export class Drag {
  readonly #access: TabAccess;
  #at: Point;
  #hasEntered = false;

  private constructor(access: TabAccess, from: Point) {
    this.#access = access;
    this.#at = from;
  }

  /** Presses at `from`, and lets go wherever `steer` leaves the pointer. If that throws, the drag is called off. */
  static async perform(access: TabAccess, from: Point, steer: (drag: Drag) => Promise<void>): Promise<void> {
    const drag = new Drag(access, from);
    access.tab.draggedData = undefined;
    await Promise.all([access.send("Input.setInterceptDrags", { enabled: true }), moveMouse(access, from)]);
    try {
      await drag.#mouse("mousePressed");
      await steer(drag);
    } catch (error) {
      // Widgets that follow the pointer have no way to cancel but to be put back.
      await Promise.allSettled([drag.moveTo(from).then(() => drag.#release("dragCancel"))]);
      throw error;
    }
    await drag.#release("drop");
  }

  /** In steps, since a widget takes the first move only as the start of a drag, and reacts to what is passed over. */
  async moveTo(to: Point, steps: number = STEPS_PER_MOVE): Promise<void> {
    const from = this.#at;
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      this.#at = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      if (!this.#access.tab.draggedData) await this.#mouse("mouseMoved");
      await this.#carry("dragOver");
    }
    // A page accepts a drop in answer to a dragover, and the one that reaches a new element is only its dragenter.
    await this.#carry("dragOver");
  }

  #mouse(type: "mousePressed" | "mouseMoved" | "mouseReleased"): Promise<unknown> {
    const state = { buttons: type === "mouseReleased" ? 0 : 1, clickCount: type === "mouseMoved" ? 0 : 1 };
    return this.#access.send("Input.dispatchMouseEvent", { type, ...this.#at, button: "left", ...state });
  }

  /** Does nothing unless the browser's own drag and drop has begun. */
  async #carry(type: "dragOver" | "drop" | "dragCancel"): Promise<void> {
    const data = this.#access.tab.draggedData;
    if (!data) return;
    if (!this.#hasEntered) await this.#access.send("Input.dispatchDragEvent", { type: "dragEnter", ...this.#at, data });
    this.#hasEntered = true;
    await this.#access.send("Input.dispatchDragEvent", { type, ...this.#at, data });
  }

  async #release(ending: "drop" | "dragCancel"): Promise<void> {
    await this.#carry(ending);
    await this.#access.sendInput([
      this.#mouse("mouseReleased"),
      this.#access.send("Input.setInterceptDrags", { enabled: false }),
    ]);
  }
}
