// Results go to standard output, and everything else to standard error.
import type { Command } from "commander";

/** A page's text must not reach the terminal as its commands. */
const inert = (text: string): string => text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

export const toJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`);

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const QUIET_MS = 400;
let spinning: NodeJS.Timeout | undefined;

function clearSpinner(): void {
  if (spinning) process.stderr.write("\r\x1b[K");
}

export function print(text: string): void {
  clearSpinner();
  if (text) process.stdout.write(`${inert(text).replace(/\n$/, "")}\n`);
}

export function note(text: string): void {
  clearSpinner();
  process.stderr.write(`${inert(text)}\n`);
}

/** The answer as JSON if that was asked for, and else in words. */
export function show(command: Command, answer: unknown, inWords: () => string): void {
  print(command.opts().json ? toJson(answer) : inWords());
}

export const showsProgress = (): boolean => Boolean(process.stderr.isTTY) && process.env.TERM !== "dumb";

export function stopProgress(): void {
  clearSpinner();
  clearInterval(spinning);
  spinning = undefined;
}

/** On a terminal, shows that the command is at work once it has taken a moment. */
export function startProgress(): void {
  if (!showsProgress() || spinning) return;
  const startedAt = Date.now();
  spinning = setInterval(() => {
    const ms = Date.now() - startedAt;
    const mark = SPINNER[Math.floor(ms / 100) % SPINNER.length];
    if (ms >= QUIET_MS) process.stderr.write(`\r${mark} ${Math.floor(ms / 1000)} s\x1b[K`);
  }, 100).unref();
}

export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  const line = (row: string[]): string =>
    row.map((cell, at) => cell.replace(/\s/g, " ").padEnd(widths[at] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
