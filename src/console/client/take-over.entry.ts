// Passes a person's taps, drags and keys to a waiting run's page, and shows what comes of them.
const REFRESH_MS = 2000;
const SHORTEST_DRAG = 8;
const MOST_POINTS = 200;
const SCROLLS: Record<string, number | undefined> = { Up: -400, Down: 400 };

const picture = document.getElementById("screen") as HTMLImageElement;
const trouble = document.getElementById("trouble") as HTMLElement;
const typing = document.getElementById("typing") as HTMLFormElement;
let turns = Promise.resolve();
let pending = 0;

/** Without an action it only fetches the picture. */
function send(action?: object): void {
  pending++;
  const exchange = async (): Promise<void> => {
    const response = await fetch(`${location.pathname.replace(/\/$/, "")}/screen`, {
      method: "POST",
      body: JSON.stringify({ action }),
    });
    const { image, error } = await response.json();
    if (image) picture.src = `data:image/jpeg;base64,${image.data}`;
    if (action || error) trouble.textContent = error?.message ?? "";
    if (response.status === 404) clearInterval(refreshing);
  };
  turns = turns
    .then(exchange)
    .catch(() => void trouble.replaceChildren("The connection failed."))
    .finally(() => pending--);
}

const refreshing = setInterval(() => pending === 0 && !document.hidden && send(), REFRESH_MS);

let path: { x: number; y: number }[] = [];
function follow({ offsetX, offsetY }: PointerEvent): void {
  const scale = picture.naturalWidth / picture.clientWidth;
  path.push({ x: Math.max(0, offsetX * scale), y: Math.max(0, offsetY * scale) });
}
picture.draggable = false;
picture.onpointerdown = (event) => {
  path = [];
  follow(event);
};
picture.onpointermove = (event) => path.length > 0 && follow(event);
picture.onpointerup = (event) => {
  follow(event);
  const [start, end] = [path[0], path.at(-1)];
  const stride = Math.ceil(path.length / (MOST_POINTS - 1));
  const points = [...path.filter((_, index) => index % stride === 0), end];
  const isDrag = start && end && Math.hypot(end.x - start.x, end.y - start.y) > SHORTEST_DRAG;
  send(isDrag ? { type: "drag_at", points } : { type: "click_at", ...end });
  path = [];
};

typing.onsubmit = (event) => {
  event.preventDefault();
  const text = (typing.elements[0] as HTMLInputElement).value;
  if (text) send({ type: "insert_text", text });
  typing.reset();
};

for (const button of document.querySelectorAll<HTMLButtonElement>("#keys button")) {
  const delta_y = SCROLLS[button.value];
  button.onclick = () => send(delta_y ? { type: "scroll", delta_y } : { type: "press", key: button.value });
}

export {};
