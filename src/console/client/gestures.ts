// A person's taps and drags on the picture of a page, as actions. The console and a waiting run's page share it.
const SHORTEST_DRAG = 8;
const MOST_POINTS = 200;

export interface Point {
  x: number;
  y: number;
}

export type Gesture = ({ type: "click_at" } & Point) | { type: "drag_at"; points: Point[] };

/** Buttons for a phone, which has neither these keys nor a wheel. */
export const HAND_KEYS = {
  Enter: { type: "press", key: "Enter" },
  Backspace: { type: "press", key: "Backspace" },
  Up: { type: "scroll", delta_y: -400 },
  Down: { type: "scroll", delta_y: 400 },
};

/** Listens until the signal ends. Points are in the page's pixels, however large the picture is drawn. */
export function followGestures(
  picture: HTMLImageElement,
  send: (gesture: Gesture) => void,
  signal?: AbortSignal,
): void {
  let path: PointerEvent[] = [];
  function toPoint({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = picture.getBoundingClientRect();
    const within = (share: number, size: number): number => Math.min(Math.max(0, share * size), size - 1);
    return {
      x: within((clientX - left) / width, picture.naturalWidth),
      y: within((clientY - top) / height, picture.naturalHeight),
    };
  }
  function press(event: PointerEvent): void {
    // A second finger means a pinch, and nothing of that is for the page.
    path = event.isPrimary && event.button === 0 ? [event] : [];
    picture.setPointerCapture(event.pointerId);
  }
  function release(end: PointerEvent): void {
    const [start] = path;
    const stride = Math.ceil(path.length / (MOST_POINTS - 1));
    const points = [...path.filter((_, index) => index % stride === 0), end].map(toPoint);
    path = [];
    if (!start) return;
    // Measured on the person's screen, where a finger's wobble is the same at any scale.
    const isDrag = Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY) > SHORTEST_DRAG;
    send(isDrag ? { type: "drag_at", points } : { type: "click_at", ...toPoint(start) });
  }
  picture.draggable = false;
  picture.addEventListener("pointerdown", press, { signal });
  picture.addEventListener("pointermove", (event) => path.length > 0 && path.push(event), { signal });
  picture.addEventListener("pointercancel", () => path.splice(0), { signal });
  picture.addEventListener("pointerup", release, { signal });
}
