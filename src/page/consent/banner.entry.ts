// The general way to answer a cookie banner: by what its buttons say.

import type { BannerMove, BannerRequest, BannerState, ConsentChoice } from "../../protocol/consent.ts";
import type { Agent } from "../agent.entry.ts";
import { type Banner, findBanners, queryDeep } from "./find-banner.ts";
import { type ButtonKind, isNecessarySwitch, isOptOutSwitch } from "./wording.ts";

const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
const FADE_MS = 800;
const POLL_MS = 50;

const abandoned = { reject: new WeakSet<Element>(), accept: new WeakSet<Element>() };
const pressed = new WeakSet<Element>();

function leavesPage(element: HTMLElement, kind: ButtonKind): boolean {
  if (!(element instanceof HTMLAnchorElement) || !/^https?:/.test(element.href)) return false;
  // A site may record an answer through a link of its own.
  return kind === "settings" ? element.pathname !== location.pathname : element.origin !== location.origin;
}

function buttonOf({ buttons }: Banner, kind: ButtonKind): HTMLElement | undefined {
  const usable = buttons.filter((button) => button.kind === kind && !leavesPage(button.element, kind));
  return (usable.find(({ element }) => element.localName !== "a") ?? usable[0])?.element;
}

function isOn(element: HTMLElement): boolean {
  return element.matches(":checked, [aria-checked=true]");
}

function switchLabel(element: HTMLElement): string {
  const label = element instanceof HTMLInputElement ? element.labels?.[0] : element;
  return element.getAttribute("aria-label") || label?.textContent || "";
}

/** Saving is a refusal only once every optional purpose is seen to be off. */
function switchAllOff({ element: banner }: Banner): boolean {
  const switches = queryDeep(banner, SWITCHES);
  if (!switches.some((element) => element.parentElement?.checkVisibility())) return false;
  if (queryDeep(banner, "input[type=radio], [role=radio], select").length > 0) return false;
  const optional = switches.filter(
    (element) => !element.matches(":disabled, [aria-disabled=true]") && !isNecessarySwitch(switchLabel(element)),
  );
  const consents = (element: HTMLElement): boolean => isOn(element) !== isOptOutSwitch(switchLabel(element));
  for (const element of optional) if (consents(element)) element.click();
  return !optional.some(consents);
}

function offer(button: HTMLElement | undefined, move: BannerMove["move"]): BannerMove | undefined {
  if (!button || pressed.has(button)) return;
  pressed.add(button);
  // A banner that went may come back with the same buttons.
  setTimeout(() => pressed.delete(button), 10_000);
  return { id: (Reflect.get(globalThis, Symbol.for("tiller.agent")) as Agent).idFor(button), move };
}

function look(choice: ConsentChoice): BannerState {
  const found = findBanners();
  if (found.length === 0) return "none";
  return found.every(({ element }) => abandoned[choice].has(element)) ? "abandoned" : "open";
}

function chooseButton({ choice, mayOpenSettings }: BannerRequest): BannerMove {
  const banners = findBanners().filter(({ element }) => !abandoned[choice].has(element));
  const first = (choose: (banner: Banner) => BannerMove | undefined): BannerMove | undefined =>
    banners.values().map(choose).find(Boolean);
  const plain = first((banner) => offer(buttonOf(banner, choice), "answered"));
  if (plain || choice === "accept") return plain ?? {};
  const saved = first((banner) => {
    const save = buttonOf(banner, "save");
    return save && switchAllOff(banner) ? offer(save, "answered") : undefined;
  });
  return saved ?? first((banner) => offer(mayOpenSettings ? buttonOf(banner, "settings") : undefined, "opened")) ?? {};
}

async function waitUntilGone(): Promise<boolean> {
  const isGone = (): boolean =>
    findBanners().every(({ element }) => !element.checkVisibility({ opacityProperty: true }));
  for (let waited = 0; waited < FADE_MS && !isGone(); waited += POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return isGone();
}

function abandon(choice: ConsentChoice): void {
  for (const { element } of findBanners()) abandoned[choice].add(element);
}

Reflect.set(globalThis, Symbol.for("tiller.banner"), { look, chooseButton, waitUntilGone, abandon });
