import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { root } from "../../scripts/lib/paths.mjs";
import { findPlantedSecret } from "./planted-secret.ts";

/** A shell in a folder of its own, with no setting but the state folder of this service. */
export function newShell(service) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tiller-shell-")));
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TILLER_|CLOUDFLARE_)/.test(name));
  const settings = { ...Object.fromEntries(inherited), TILLER_STATE_DIR: service.stateDir, XDG_STATE_HOME: folder };

  /** Resolves to `{code, stdout, stderr}`. */
  function attempt(words, { env, cwd = folder, input, script = "scripts/tiller.mjs" } = {}) {
    const { promise, resolve } = Promise.withResolvers();
    const options = { cwd, env: { ...settings, ...env } };
    const child = execFile(process.execPath, [path.join(root, script), ...words], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end(input);
    const ended = promise.then((result) => {
      findPlantedSecret(JSON.stringify(result), `the output of ${words[0]}`);
      return result;
    });
    return Object.assign(ended, { child });
  }

  return {
    folder,
    attempt,
    /** What the command printed. It must succeed. */
    async tiller(...words) {
      const { code, stdout, stderr } = await attempt(words);
      if (code !== 0) throw new Error(`tiller ${words.join(" ")} ended with ${code}:\n${stdout}${stderr}`);
      return stdout;
    },
    /** What a bash script printed. It must succeed. */
    bash(code) {
      const tiller = `tiller() { '${process.execPath}' '${path.join(root, "scripts/tiller.mjs")}' "$@"; }`;
      const options = { cwd: folder, env: settings };
      return promisify(execFile)("bash", ["-euo", "pipefail", "-c", `exec 2>&1; ${tiller}\n${code}`], options).then(
        ({ stdout }) => stdout,
        ({ stdout }) => Promise.reject(new Error(`${code}\nfailed:\n${stdout}`)),
      );
    },
    remove: () => fs.rmSync(folder, { recursive: true }),
  };
}
