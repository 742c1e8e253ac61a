// The simulator has no setting for the browser: it starts whatever sits where it would download its own.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { stop } from "./programs.mjs";

const PRIVATE_BROWSER = path.join(import.meta.dirname, "private-browser.mjs");
const MAC_APP = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing";

/** @type {Record<string, [string, string]>} */
const DOWNLOAD_LAYOUTS = {
  "linux-x64": ["linux", "chrome-linux64/chrome"],
  "linux-arm64": ["linux_arm", "chrome-linux64/chrome"],
  "darwin-x64": ["mac", `chrome-mac-x64/${MAC_APP}`],
  "darwin-arm64": ["mac_arm", `chrome-mac-arm64/${MAC_APP}`],
};

/** Even a headless browser renders its own toolbar's popups, which takes a second of CPU at each launch. */
export const UNSEEN_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup";

/** A headless browser otherwise says that it has none, and pages then show what they would on a phone. */
const HAS_MOUSE =
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";

/** @param {string} text */
const shellQuote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * Makes this process's simulator start the given browser.
 * @param {string} browser
 * @param {string} cacheDir
 */
export function useBrowser(browser, cacheDir) {
  const simulator = fs.readFileSync(createRequire(import.meta.url).resolve("miniflare"), "utf8");
  const version =
    /BROWSER_VERSION = "([\d.]+)"/.exec(simulator)?.[1] ?? stop("this Miniflare names no browser version.");
  const [platform, executable] =
    DOWNLOAD_LAYOUTS[`${process.platform}-${process.arch}`] ?? stop("Tiller runs locally on Linux, macOS and WSL.");
  const shim = path.join(cacheDir, ".wrangler/chrome", `${platform}-${version}`, executable);
  const flags = [
    "--disable-component-update",
    "--disable-quic",
    HAS_MOUSE,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  // Most tests do without the relay that hides the debugging port, which would take a tenth of their time.
  const relay = process.env.TESTS_OPEN_DEBUGGING_PORT ? [] : [process.execPath, PRIVATE_BROWSER];
  const script = `#!/bin/sh
# The browser leads its own process group, so it would outlive a service that is killed outright.
(while kill -0 $PPID && kill -0 $$; do sleep 1; done; kill -KILL -$$) </dev/null >/dev/null 2>&1 &
# Only one list of features counts, so these join the simulator's.
for flag; do
  shift
  case $flag in --disable-features=*) flag=$flag,${UNSEEN_FEATURES} ;; esac
  set -- "$@" "$flag"
done
exec ${[...relay, browser].map(shellQuote).join(" ")} ${flags.join(" ")} "$@"
`;
  fs.mkdirSync(path.dirname(shim), { recursive: true });
  fs.writeFileSync(shim, script, { mode: 0o755 });
  process.env.XDG_CACHE_HOME = cacheDir;
}
