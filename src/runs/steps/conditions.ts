// Whether a script's condition holds on the page, and the text of one element.

import { fillTarget } from "../../agent/fill-step.ts";
import { substitute } from "../../agent/variables.ts";
import { type Control, isUsable, type PageControls } from "../../element/controls.ts";
import { contentOf, readablesOf } from "../../element/readables.ts";
import { adviceForTarget, describeFailure, describeTarget } from "../../element/refusals.ts";
import { theOnly } from "../../element/targets.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import type { TextResult } from "../../protocol/observation.ts";
import type { Condition, RunTarget } from "../../protocol/script.ts";
import { cutText, hasState, quote } from "../../protocol/tree.ts";
import type { Driver } from "../../session/driver.ts";
import { fold } from "../../text/words.ts";
import type { RunVariables } from "../records.ts";
import { addressHas, textHas } from "./sought-text.ts";

const SHOWN_CHARS = 300;
const OPPOSITES: Record<string, string | undefined> = {
  unchecked: "checked",
  enabled: "disabled",
  unselected: "selected",
  unpressed: "pressed",
  valid: "invalid",
};

/** `shown` says what the page has, in a sentence. */
export interface Finding {
  holds: boolean;
  shown: string;
}

/** With the values in. Its text and url are the parts between the stars, since a star in a value is only a star. */
export type FilledCondition = Omit<Condition, "text" | "url" | "value"> & {
  text?: string[];
  url?: string[];
  value?: string;
};

export function fillCondition(
  { target, text, url, value, ...rest }: Condition,
  variables: RunVariables,
): FilledCondition {
  const fill = (template: string): string => substitute(template, variables).text;
  return {
    ...rest,
    target: target && fillTarget(target, variables),
    text: text?.split("*").map(fill),
    url: url?.split("*").map(fill),
    value: value === undefined ? undefined : fill(String(value)),
  };
}

export function describeCondition({ target, text, url, value, state, download, absent }: FilledCondition): string {
  const about = [
    target && describeTarget(target),
    text !== undefined && `${target ? "with " : ""}the text ${quote(text.join("*"))}`,
    value !== undefined && `holding ${quote(value)}`,
    state && `[${state}]`,
  ].filter(Boolean);
  const address = url && `an address with${absent && about.length === 0 ? "out" : ""} ${quote(url.join("*"))}`;
  return [about.length > 0 && `${about.join(" ")}${absent ? " to be absent" : ""}`, address, download && "a download"]
    .filter(Boolean)
    .join(", and ");
}

function isInState(control: Control, state: string): boolean {
  const opposite = OPPOSITES[state];
  if (state === "visible") return !control.line.occluded;
  return opposite ? !hasState(control.line, opposite) : hasState(control.line, state);
}

/** Undefined for `holds` if several elements match and only some of them fit. */
function checkTarget(
  page: PageControls,
  target: RunTarget,
  { text, value, state }: FilledCondition,
): { holds: boolean | undefined; shown: string } {
  const matches = readablesOf(page, target);
  const found = theOnly(page, target, matches);
  const fits = (control: Control): boolean => {
    const content = contentOf(page, control);
    return (
      (text === undefined || textHas(content, text) || textHas(control.name, text)) &&
      (value === undefined || fold(content) === fold(value)) &&
      (state === undefined || isInState(control, state))
    );
  };
  if ("element" in found) {
    const { element } = found;
    const states = element.line.states?.map((each) => ` [${each}]`).join("") ?? "";
    const content = quote(cutText(contentOf(page, element), SHOWN_CHARS));
    return { holds: fits(element), shown: `The ${describeTarget(target)}${states} shows ${content}.` };
  }
  const fitting = matches.filter(fits).length;
  // Text picks among the matches. A value or a state is asked of one element.
  const isUnclear = fitting > 0 && fitting < matches.length && text === undefined;
  const advice = fitting > 0 && !isUnclear ? "" : adviceForTarget(target, found);
  return {
    holds: isUnclear ? undefined : fitting > 0,
    shown: `${describeFailure(describeTarget(target), found)} ${advice}`.trim(),
  };
}

/** A message counts although it has gone again, unless the text is to be absent. */
async function checkText(driver: Driver, page: PageControls, text: string[], absent: boolean): Promise<Finding> {
  const messages = absent ? [] : driver.state.journal.lastMessages;
  const names = page.lines.flatMap(({ name, cells = [] }) => [name, ...cells]);
  const wholeText = async (): Promise<string> => {
    const { result } = await driver.perform({ type: "text" }, { kind: "script" });
    return (result as TextResult | undefined)?.text ?? names.join(" ");
  };
  const findIn = (texts: string[]): string | undefined => texts.find((each) => textHas(each, text));
  // A star never reaches into the next line.
  const found = findIn([...messages, ...names]) ?? findIn((await wholeText()).split(text.length > 1 ? "\n" : "\0"));
  const holds = found !== undefined;
  if (holds) return { holds, shown: found.length <= SHOWN_CHARS ? found : text.join("*") };
  const main = page.lines.slice(
    Math.max(
      0,
      page.lines.findIndex(({ role }) => role === "main" || role === "heading"),
    ),
  );
  const gist = [...messages, ...main.filter((line) => !line.target).map(({ name }) => name)].filter(Boolean);
  return {
    holds,
    shown: `The page at ${page.url} shows ${quote(cutText(gist.slice(0, 30).join(" | "), SHOWN_CHARS))}.`,
  };
}

async function check(driver: Driver, page: PageControls, wanted: FilledCondition): Promise<Finding | TillerError> {
  const { target, text, url, absent = false } = wanted;
  if (wanted.download && !driver.state.journal.hasNewDownload) return { holds: false, shown: "No download has begun." };
  const isAboutAddress = !target && text === undefined;
  const address = `The address is ${page.url}.`;
  if (url && addressHas(page.url, url) === (absent && isAboutAddress)) return { holds: false, shown: address };
  if (isAboutAddress) return { holds: true, shown: address };
  const { holds, shown } = target
    ? checkTarget(page, target, wanted)
    : await checkText(driver, page, text ?? [], absent);
  if (holds && absent && !target) return { holds: false, shown: `The page still shows ${quote(shown)}.` };
  return holds === undefined ? new TillerError("element_not_found", shown) : { holds: holds !== absent, shown };
}

/** A page that is on its way to the next one has not had its say. */
function again(error: unknown): TillerError {
  if (hasCode(error, "stale_frame")) return error as TillerError;
  throw error;
}

/** Looks until `isFinal` or the time is up. Throws if the target is ambiguous. */
export async function watch(
  driver: Driver,
  wanted: FilledCondition,
  waitMs: number,
  isFinal: (holds: boolean) => boolean,
): Promise<Finding> {
  const finding = await driver.finder.poll(waitMs, async (page) => {
    const result = await check(driver, page, wanted).catch(again);
    return { result, isFinal: !(result instanceof TillerError) && isFinal(result.holds) };
  });
  if (finding instanceof TillerError) throw finding;
  return finding;
}

export async function readTarget(driver: Driver, target: RunTarget, waitMs: number): Promise<string> {
  const read = await driver.finder.poll<string | TillerError>(waitMs, (page) => {
    const matches = readablesOf(page, target);
    const found = theOnly(
      page,
      target,
      matches.some(isUsable) ? matches.filter(({ line }) => !line.occluded) : matches,
    );
    if ("element" in found) return { result: contentOf(page, found.element), isFinal: true };
    const message = `${describeFailure(describeTarget(target), found)} ${adviceForTarget(target, found)}`;
    return { result: new TillerError("element_not_found", message.trim()), isFinal: false };
  });
  if (read instanceof TillerError) throw read;
  return read;
}
