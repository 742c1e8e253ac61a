// Which service a command talks to, and with which key.
import fs from "node:fs";
import path from "node:path";
import { Tiller, TillerError } from "../sdk/typescript/src/index.ts";
import { usageError } from "./exit-codes.ts";

export interface Service {
  client: Tiller;
  url: string;
}

const USUAL_PORT = "8787";

const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;
const contentOf = (file: string): string | undefined =>
  fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : undefined;

/** The working folder, and each one above it. */
export function foldersUp(folder = process.cwd()): string[] {
  return folder === path.dirname(folder) ? [folder] : [folder, ...foldersUp(path.dirname(folder))];
}

/** The copies that `npm start` or `npx tiller` is serving from here, the nearest first. */
function localServices(root: string): { port: string; key?: string }[] {
  const chosen = setting("TILLER_STATE_DIR");
  const folders = chosen ? [chosen] : [...foldersUp(), root].map((folder) => path.join(folder, ".tiller/state"));
  const copies = folders.map((folder) => ({
    port: contentOf(path.join(folder, "port"))?.match(/^\d+$/)?.[0],
    key: contentOf(path.join(folder, "api-key")),
  }));
  return copies.flatMap(({ port, key }) => (port ? { port, key } : []));
}

let packageRoot = ".";

export function setPackageRoot(root: string): void {
  packageRoot = root;
}

/** A local copy's key is sent to that copy alone. */
export function findService(named = setting("TILLER_BASE_URL")): Service {
  const copies = localServices(packageRoot);
  const url = (named?.trim() ?? `http://127.0.0.1:${copies[0]?.port ?? USUAL_PORT}`).replace(/(\/v1)?\/*$/, "");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw usageError(`"${url}" is not a service's address. Give a full URL, such as https://tiller.example.com.`);
  const { hostname, port } = new URL(url);
  const local = ["127.0.0.1", "localhost"].includes(hostname) ? copies.find((copy) => copy.port === port) : undefined;
  const apiKey = setting("TILLER_API_KEY") ?? local?.key;
  if (!apiKey && (named || local)) throw new TillerError("unauthorized", `Set TILLER_API_KEY to a key for ${url}.`);
  if (!apiKey) {
    const message =
      "No local Tiller is running. Start one with `npm start`, or set TILLER_BASE_URL and TILLER_API_KEY.";
    throw new TillerError("connection_failed", message);
  }
  if (!/^[ -~]+$/.test(apiKey)) throw usageError("TILLER_API_KEY must be one line of ASCII. Copy the key again.");
  return { client: new Tiller({ apiKey, baseUrl: url }), url };
}
