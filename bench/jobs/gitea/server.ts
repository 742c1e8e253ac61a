// Gitea from conda-forge, seeded through its own API.
import type { SpawnOptions } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { freePort, madeOnce, run, serve, workFolder } from "../hosting.ts";
import { PASSWORD, USERS } from "../job.ts";

const PACKAGE = "gitea=1.25.5";
const NOBODY = 65_534;
/** Gitea does not run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

export interface Gitea {
  origin: string;
  /** Holds gitea.db and the repositories. */
  data: string;
  command(...args: string[]): void;
  api<Body>(method: string, route: string, body?: unknown): Promise<Body>;
  /** Replaces a folder with a copy that Gitea may write to. */
  copy(from: string, to: string): void;
  stop(): Promise<void>;
}

function settings(folder: string, port: number): string {
  return `RUN_USER = ${OWNER ? "nobody" : os.userInfo().username}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/data/gitea.db
SQLITE_TIMEOUT = 20000
[repository]
ROOT = ${folder}/data/repositories
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cache]
ITEM_TTL = -1
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`;
}

function copy(from: string, to: string): void {
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true });
  if (OWNER) run("chown", ["-R", `${NOBODY}:${NOBODY}`, to]);
}

/** With the data of an earlier one, or empty. */
export async function startGitea(seeded?: string): Promise<Gitea> {
  const prefix = await madeOnce("gitea", PACKAGE, (folder) =>
    run("micromamba", ["create", "--yes", "--prefix", folder, "--override-channels", "-c", "conda-forge", PACKAGE]),
  );
  const [folder, port] = [workFolder(), await freePort()];
  const [origin, data, config] = [`http://127.0.0.1:${port}`, path.join(folder, "data"), path.join(folder, "app.ini")];
  fs.writeFileSync(config, settings(folder, port));
  if (OWNER) run("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
  if (seeded) copy(seeded, data);
  const program = path.join(prefix, "bin/gitea");
  const env = { PATH: `${prefix}/bin:/usr/bin:/bin`, HOME: folder, USER: OWNER ? "nobody" : os.userInfo().username };
  const options: SpawnOptions = { ...OWNER, cwd: folder, env };
  const stop = await serve(`${origin}/user/login`, program, ["web", "--config", config], options);
  return {
    origin,
    data,
    copy,
    command: (...args) => run(program, [...args, "--config", config], options),
    async api<Body>(method: string, route: string, body?: unknown): Promise<Body> {
      const headers = { authorization: `Basic ${btoa(`${USERS[0]}:${PASSWORD}`)}`, "content-type": "application/json" };
      const response = await fetch(`${origin}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`Gitea answered ${route} with ${response.status}: ${await response.text()}`);
      return (await response.json()) as Body;
    },
    async stop() {
      await stop();
      fs.rmSync(folder, { recursive: true, maxRetries: 5 });
    },
  };
}
