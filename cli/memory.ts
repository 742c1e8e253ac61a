// What one command leaves for the next: the current browser of a folder, and what was last seen of each browser.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { foldersUp } from "./service.ts";

export interface Seen {
  frameId?: string;
  url?: string;
  /** When its end was last put off. Absent if it was opened with a fixed one, or by another program. */
  renewedAt?: number;
}

const VERSION = 1;
/** A browser lasts 6 hours at most, and can be recorded for 24 more. */
const KEPT_MS = 30 * 60 * 60 * 1000;

const folder = (): string => path.join(process.env.XDG_STATE_HOME || path.join(os.homedir(), ".local/state"), "tiller");
const fileOf = (...names: string[]): string =>
  path.join(folder(), `${createHash("sha256").update(JSON.stringify(names)).digest("hex").slice(0, 32)}.json`);

function load<Value>(file: string): Value | undefined {
  try {
    const { version, value } = JSON.parse(fs.readFileSync(file, "utf8"));
    return version === VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}

function save(file: string, value: unknown): void {
  fs.mkdirSync(folder(), { recursive: true, mode: 0o700 });
  fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify({ version: VERSION, value }), { mode: 0o600 });
  fs.renameSync(`${file}.${process.pid}`, file);
}

function forgetOld(): void {
  for (const file of fs.readdirSync(folder()).map((name) => path.join(folder(), name))) {
    const changedAt = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > KEPT_MS) fs.rmSync(file, { force: true });
  }
}

/** By folder, so that two agents at work in two projects never act in each other's browser. */
export function currentBrowser(serviceUrl: string): string | undefined {
  return foldersUp()
    .map((here) => load<string>(fileOf(serviceUrl, here)))
    .find(Boolean);
}

export function setCurrentBrowser(serviceUrl: string, id: string): void {
  save(fileOf(serviceUrl, process.cwd()), id);
  forgetOld();
}

export const lastSeen = (id: string): Seen => load(fileOf(id)) ?? {};

/** An action that was done is not to be reported as failed because this could not be written. Losing it is safe. */
export function noteSeen(id: string, change: Seen): void {
  try {
    save(fileOf(id), { ...lastSeen(id), ...change });
  } catch {}
}
