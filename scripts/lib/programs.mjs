import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/**
 * Ends the program with a message for the person who started it.
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(`tiller: ${message}`);
  process.exit(1);
}

/**
 * The first of these names (looked up on PATH) or paths that is an executable file.
 * @param {string[]} candidates
 * @returns {string | undefined}
 */
export function findProgram(...candidates) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return candidates
    .flatMap((name) => (name.includes("/") ? [path.resolve(name)] : folders.map((dir) => path.resolve(dir, name))))
    .find((file) => {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.mode & 0o111;
    });
}

/**
 * Runs a set-up step, showing its output only if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runStep(command, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { maxBuffer: 2 ** 28, ...options });
  if (status !== 0) stop(`"${[command, ...args].join(" ")}" failed.\n${error?.message ?? `${stdout}${stderr}`}`);
}

let hasPackageLists = false;

/**
 * Installs a Debian package when that needs no password.
 * @param {string} name
 * @returns {boolean} whether it could
 */
export function installDebianPackage(name) {
  const isDebian = fs.existsSync("/etc/os-release") && /^ID=debian$/m.test(fs.readFileSync("/etc/os-release", "utf8"));
  if (process.getuid?.() !== 0 || !isDebian) return false;
  console.error(`tiller: installing Debian's ${name} package`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  if (!hasPackageLists) runStep("apt-get", ["update"], { env });
  hasPackageLists = true;
  runStep("apt-get", ["install", "--yes", "--no-install-recommends", name], { env });
  return true;
}

/**
 * Runs a program in our place: it gets our signals and we take its exit code.
 * @param {string} command
 * @param {string[]} args
 */
export function handOver(command, args) {
  const child = spawn(command, args, { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", (error) => stop(`could not start ${command}: ${error.message}`));
  child.on("exit", (code) => process.exit(code ?? 1));
}
