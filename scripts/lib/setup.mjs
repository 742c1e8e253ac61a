// Runs before any dependency is installed, on whatever Node the machine has.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { isInstalledPackage, localDir, pythonDir, root } from "./paths.mjs";
import { findProgram, installDebianPackage, runStep, stop } from "./programs.mjs";

const OLDEST_NODE = "22.19.0";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/opt/google/chrome/chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/** @param {string} folder */
function prependToPath(folder) {
  process.env.PATH = `${folder}${path.delimiter}${process.env.PATH}`;
}

/**
 * Installs a conda-forge package in a folder of its own, unless the program is there already.
 * @param {string} program
 * @param {string} spec
 * @param {string} problem why it is needed
 * @param {string} advice what to do without conda
 * @returns {string} the program's path
 */
function fromCondaForge(program, spec, problem, advice) {
  const prefix = path.join(localDir, program);
  const executable = path.join(prefix, "bin", program);
  if (fs.existsSync(executable)) return executable;
  const conda =
    findProgram("micromamba", "mamba", "conda") ??
    stop(`${problem}. ${advice}, or install micromamba and Tiller will fetch its own.`);
  console.error(`tiller: ${problem}; installing ${spec} from conda-forge in ${prefix}`);
  runStep(conda, ["create", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec]);
  return executable;
}

/**
 * Installs what a list names, unless the stamp says that this very list has been installed.
 * @param {string} list
 * @param {string} stamp
 * @param {() => void} install
 */
function installOnce(list, stamp, install) {
  const wanted = createHash("sha256").update(fs.readFileSync(list)).digest("hex");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === wanted) return;
  install();
  fs.writeFileSync(stamp, wanted);
}

function useRecentNode() {
  const version = process.versions.node;
  const advice = `Install Node ${OLDEST_NODE} or later (https://nodejs.org)`;
  const isRecent = version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0;
  const node = isRecent ? process.execPath : fromCondaForge("node", "nodejs=24", `Node ${version} is too old`, advice);
  prependToPath(path.dirname(node));
}

function installDependencies() {
  if (isInstalledPackage) return;
  installOnce(path.join(root, "package-lock.json"), path.join(root, "node_modules/.tiller-lock-hash"), () => {
    console.error("tiller: installing dependencies");
    runStep("npm", ["ci", "--include=dev", "--ignore-scripts"], { cwd: root });
  });
  prependToPath(path.join(root, "node_modules/.bin"));
}

function findRecentPython() {
  // Debian ships Python without ensurepip, which a virtual environment needs.
  const isUsable =
    spawnSync("python3", ["-c", "import ensurepip, sys; assert sys.version_info >= (3, 11)"]).status === 0;
  if (isUsable) return "python3";
  return fromCondaForge(
    "python3",
    "python=3.12",
    "python3 is missing, too old or without venv",
    "Install Python 3.11 or later",
  );
}

/** Leaves a recent Node and the project's tools first on PATH. */
export function prepareTools() {
  process.env.WRANGLER_SEND_METRICS = "false";
  process.env.WRANGLER_SEND_ERROR_REPORTS = "false";
  // The banner is what asks the registry for a newer release.
  process.env.WRANGLER_HIDE_BANNER = "true";
  useRecentNode();
  installDependencies();
}

/** Leaves CHROME_PATH naming a browser, or unset when the simulator has to download its own. */
export function prepareBrowser() {
  const chosen = process.env.CHROME_PATH?.trim();
  const browser = chosen
    ? (findProgram(chosen) ?? stop(`CHROME_PATH is "${chosen}", which is not an executable file.`))
    : (findProgram(...BROWSERS) ?? (installDebianPackage("chromium") ? findProgram("chromium") : undefined));
  if (browser) process.env.CHROME_PATH = browser;
  else
    console.error("tiller: no browser found; the first session will download Chrome. Set CHROME_PATH to avoid that.");
}

/** Leaves ruff, mypy, pytest and the Python SDK's dependencies first on PATH. */
export function preparePython() {
  const list = path.join(root, "sdk/python/requirements-dev.txt");
  installOnce(list, path.join(pythonDir, "requirements-hash"), () => {
    console.error(`tiller: installing the Python tools in ${pythonDir}`);
    runStep(findRecentPython(), ["-m", "venv", "--clear", pythonDir]);
    runStep(path.join(pythonDir, "bin/pip"), ["install", "--no-compile", "--requirement", list]);
  });
  prependToPath(path.join(pythonDir, "bin"));
}

/** Most tests start a browser, and Chromium's headless shell starts in a fraction of the time. */
function prepareHeadlessShell() {
  const name = "chromium-headless-shell";
  const shell = findProgram(name) ?? (installDebianPackage(name) ? findProgram(name) : undefined);
  if (shell) process.env.HEADLESS_SHELL_PATH ??= shell;
}

export function prepareTestTools() {
  preparePython();
  prepareHeadlessShell();
  // Each test file starts several Node programs.
  process.env.NODE_COMPILE_CACHE ??= path.join(localDir, "compile-cache");
  if (!findProgram("redis-server") && !installDebianPackage("redis-server")) {
    stop("the tests start their own Redis. Install it so that redis-server is on PATH.");
  }
}
