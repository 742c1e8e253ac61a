// Passes a person's taps, drags and keys to a waiting run's page, and shows what comes of them.
import { followGestures, HAND_KEYS } from "./gestures.ts";

const REFRESH_MS = 2000;

const picture = document.getElementById("screen") as HTMLImageElement;
const trouble = document.getElementById("trouble") as HTMLElement;
const typing = document.getElementById("typing") as HTMLFormElement;
let turns = Promise.resolve();
let pending = 0;
let isAboutAction = false;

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
    // What went wrong with an action stays until the next one; what went wrong with a picture, until the next picture.
    if (action || error || !isAboutAction) trouble.textContent = error?.message ?? "";
    if (action || error) isAboutAction = Boolean(action && error);
    if (response.status === 404) clearInterval(refreshing);
  };
  turns = turns
    .then(exchange)
    .catch(() => void trouble.replaceChildren("The connection failed."))
    .finally(() => pending--);
}

const refreshing = setInterval(() => pending === 0 && !document.hidden && send(), REFRESH_MS);

followGestures(picture, send);

typing.onsubmit = (event) => {
  event.preventDefault();
  const text = (typing.elements[0] as HTMLInputElement).value;
  if (text) send({ type: "insert_text", text });
  typing.reset();
};

for (const button of document.querySelectorAll<HTMLButtonElement>("#keys button"))
  button.onclick = () => send(HAND_KEYS[button.value as keyof typeof HAND_KEYS]);
