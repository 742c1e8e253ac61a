// What code checks of every step that a model chooses, for an act and for a goal alike.
import type { Step } from "../actions/step.ts";
import { parseUrl } from "../policy/typed-url.ts";
import { TillerError } from "../protocol/errors.ts";
import { cutText } from "../protocol/tree.ts";
import { findPlaceholders } from "../secrets/placeholders.ts";
import type { Instruction } from "./instruction.ts";
import { placeholdersIn, VARIABLE } from "./variables.ts";

/** What the caller asked for, and where. */
export interface Task {
  instruction: Instruction;
  startUrl?: string;
}

/** The page as the model was shown it. */
export interface ShownPage {
  url: string;
  tree: string;
}

const ADDRESS = /(https?:\/\/)?[\w.{}-]+\.[\w{}-]+(:\d+)?|https?:\/\/[\w:{}-]+/gi;

/** A variable's value or a page's text may talk the model into a URL, so only the caller's and the page's links count. */
function checkUrl(written: string, { instruction, startUrl = "" }: Task, page: ShownPage): void {
  const url = parseUrl(written, page.url);
  const named = Array.from(`${instruction.template} ${startUrl}`.replace(VARIABLE, "{}").matchAll(ADDRESS), ([text]) =>
    URL.parse(text.includes("://") ? text : `https://${text}`),
  );
  const links = Array.from(page.tree.matchAll(/ href=([^\s"]+)$/gm), ([, href = ""]) => URL.parse(href, page.url));
  const isNamedSite = url.href === `${url.origin}/` && instruction.ownWords.has(url.hostname.split(".").at(-2) ?? "");
  const isKnown = [URL.parse(page.url), ...named, ...links].some((known) => known?.origin === url.origin);
  if (url.origin === "null" || !(isKnown || isNamedSite)) {
    const message = `The model chose to open ${cutText(written, 200)}, on a site that neither the caller nor the page names.`;
    throw new TillerError("destination_refused", message, { risk: "domain" });
  }
  const isOffered = instruction.text.includes(url.search) || links.some((link) => link?.href === url.href);
  if (!isOffered)
    throw new TillerError("invalid_request", "navigate takes no query of your own; use the page's controls instead.");
}

function checkPlaceholders(holder: Record<string, unknown>, { instruction }: Task): void {
  const allowed = placeholdersIn(instruction.template);
  for (const value of Object.values(holder).flat()) {
    if (typeof value === "object" && value !== null)
      checkPlaceholders(value as Record<string, unknown>, { instruction });
    if (typeof value !== "string") continue;
    for (const { start, end } of findPlaceholders(value, holder.literal_ranges as number[][] | undefined)) {
      const written = value.slice(start, end);
      if (allowed.includes(written)) continue;
      const message = `The model tried to type ${written}, which the caller did not write. Write it there to allow it.`;
      throw new TillerError("secret_not_allowed", message);
    }
  }
}

/** Throws unless the model may take this step, whose variables have their values already. */
export function checkModelStep(step: Step, task: Task, page: ShownPage): void {
  const { target: _, ...parameters } = step;
  checkPlaceholders(parameters, task);
  if (typeof step.url === "string") checkUrl(step.url, task, page);
}
