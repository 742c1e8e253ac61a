import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root } from "../../scripts/lib/paths.mjs";
import { createClient } from "./client.ts";
import { findPlantedSecret } from "./planted-secret.ts";

const SETTING = /^(TILLER_|MODEL_|SOVEREIGN_MODEL_|UPSTASH_|ALLOW_PRIVATE_NETWORK|PORT$)/;

/** A script that starts the browser with every host but loopback out of reach. */
export function writeOfflineBrowser(folder, fullBrowser = false) {
  const script = path.join(folder, "offline-browser");
  const rules = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost";
  const browser = (!fullBrowser && process.env.HEADLESS_SHELL_PATH) || process.env.CHROME_PATH;
  const command = `exec '${browser}' --no-proxy-server '--host-resolver-rules=${rules}' "$@"`;
  fs.writeFileSync(script, `#!/bin/sh\n${command}\n`, { mode: 0o755 });
  return script;
}

/**
 * Starts the service as `npm start` does, on a free port with a state folder of its own. In its browsers every
 * `*.test` name is loopback. `faults: true` adds the controls of faults-worker.js; `command` starts something else.
 * `fullBrowser: true` starts it just as `npm start` does, for tests of tabs, downloads, printing and frames' processes.
 */
export async function startService({ env = {}, faults = false, fullBrowser = false, command, cwd = root } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-test-"));
  const stateDir = env.TILLER_STATE_DIR ?? path.join(folder, "state");
  const [program, ...args] = command ?? [
    process.execPath,
    path.join(root, faults ? "test/support/serve-with-faults.ts" : "scripts/serve.mjs"),
  ];
  const child = spawn(program, args, {
    cwd,
    detached: true,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTING.test(name))),
      PORT: "0",
      TMPDIR: folder,
      TILLER_STATE_DIR: stateDir,
      CHROME_PATH: writeOfflineBrowser(folder, fullBrowser),
      TESTS_OPEN_DEBUGGING_PORT: fullBrowser ? "" : "1",
      ...env,
    },
  });
  const exited = once(child, "exit");
  let output = "";
  const [, url, key] = await new Promise((resolve, reject) => {
    let greeting;
    const collect = (chunk) => {
      output += chunk;
      greeting ??= /listening on (\S+)\nAPI key: (\S+)[\s\S]*console at/.exec(output);
      if (greeting) resolve(greeting);
    };
    child.stdout.on("data", collect);
    child.stderr.on("data", collect);
    exited.then(() => reject(new Error(`The service did not start:\n${output}`)));
  });

  const client = createClient(url, key);
  return {
    ...client,
    url,
    key,
    stateDir,
    pid: child.pid,
    /** A client for another key. */
    as: (otherKey) => createClient(url, otherKey),
    logs: () => output,
    async fault(name, body = {}) {
      const answer = await client.post(`/__faults/${name}`, body);
      if (answer.status !== 200) throw new Error(`Fault ${name} failed: ${answer.text}`);
      return answer.body;
    },
    /** Kills it outright. Its state stays for another service to start on. */
    async kill() {
      process.kill(-child.pid, "SIGKILL");
      await exited;
    },
    /** Stops it, and fails if the planted secret is in its log or in any byte that it stored. */
    async stop() {
      child.kill("SIGTERM");
      await exited;
      const stored = fs.readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
      findPlantedSecret(output, "the log");
      for (const { parentPath, name } of stored) findPlantedSecret(fs.readFileSync(path.join(parentPath, name)), name);
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
