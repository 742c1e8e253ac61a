// Installing, seeding and serving the applications, and reading their databases.
import { execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import type { Facts } from "./job.ts";

const INSTALL_DIR = path.resolve(
  process.env.JOBS_INSTALL_DIR?.trim() || path.join(import.meta.dirname, "../../.tiller/applications"),
);
const START_TIMEOUT_MS = 120_000;

export function run(command: string, args: string[], options: SpawnOptions = {}): void {
  execFileSync(command, args, { ...options, stdio: "pipe", maxBuffer: 2 ** 28 });
}

/** A folder that `make` fills once for each recipe: a version, or the text of the files that it is made from. */
export async function madeOnce(name: string, recipe: string, make: (folder: string) => unknown): Promise<string> {
  const folder = path.join(INSTALL_DIR, `${name}-${createHash("sha256").update(recipe).digest("hex").slice(0, 8)}`);
  const stamp = `${folder}.done`;
  if (fs.existsSync(stamp)) return folder;
  console.error(`Preparing ${folder}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(INSTALL_DIR, { recursive: true });
  await make(folder);
  fs.writeFileSync(stamp, "");
  return folder;
}

export function workFolder(): string {
  return fs.mkdtempSync(path.join(os.tmpdir(), "tiller-jobs-"));
}

export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves, once the URL answers, to the function that stops the server. */
export async function serve(url: string, command: string, args: string[], options: SpawnOptions) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-4000);
    });
  }
  const stop = async (): Promise<void> => {
    child.kill("SIGKILL");
    await exited;
  };
  const endsAt = Date.now() + START_TIMEOUT_MS;
  while (child.exitCode === null && Date.now() < endsAt) {
    if ((await fetch(url).catch(() => undefined))?.ok) return stop;
    await sleep(250);
  }
  await stop();
  throw new Error(`${command} did not start:\n${output}`);
}

function open(file: string): DatabaseSync {
  return new DatabaseSync(file, { timeout: 10_000 });
}

/** Through SQLite's own locks, so that the server can keep its connections. */
export async function copyDatabase(from: string, to: string): Promise<void> {
  using source = open(from);
  await backup(source, to, { rate: 2 ** 30 });
}

/** Each query names its records in the column `record`. Their other columns become facts. */
export function readFacts(file: string, queries: Record<string, string>): Facts {
  using database = open(file);
  const facts: Facts = {};
  for (const [kind, query] of Object.entries(queries)) {
    for (const { record, ...fields } of database.prepare(query).all()) addFacts(facts, `${kind}/${record}`, fields);
  }
  return facts;
}

/** A record that was stored twice shows as such, since the second one's facts are added to the first's. */
export function addFacts(facts: Facts, record: string, fields: Record<string, unknown>): void {
  for (const [field, value] of Object.entries(fields)) {
    const key = `${record}/${field}`;
    if (value) facts[key] = key in facts ? `${facts[key]} and ${value}` : String(value);
  }
}
