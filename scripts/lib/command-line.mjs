// The command line is cli/main.ts, bundled on first use with the service's declarations, and again when a source changes.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { isInstalledPackage, localDir, root } from "./paths.mjs";
import { prepareTools } from "./setup.mjs";

/** An installed package may be read-only, and a client command leaves nothing in the folder where it is run. */
function bundlePath() {
  if (!isInstalledPackage) return path.join(localDir, "cli.mjs");
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  return path.join(cache, "tiller", `cli-${createHash("sha256").update(root).digest("hex").slice(0, 16)}.mjs`);
}

/** @param {string} file */
const changedAt = (file) => fs.statSync(path.resolve(root, file), { throwIfNoEntry: false })?.ctimeMs;

/**
 * A bundle's first line lists its sources.
 * @param {string} bundle
 */
function isFresh(bundle) {
  try {
    const text = fs.readFileSync(bundle, "utf8");
    return Object.entries(JSON.parse(text.slice(2, text.indexOf("\n")))).every(([file, at]) => changedAt(file) === at);
  } catch {
    return false;
  }
}

async function bundleSource() {
  // Only in a fresh clone: to install anew would take the dependencies from under a running service.
  if (!isInstalledPackage && !fs.existsSync(path.join(root, "node_modules/commander"))) prepareTools();
  const [{ build }, { readCommands }] = await Promise.all([import("esbuild"), import("../sdk/contract.mjs")]);
  const { declarations, sources } = await readCommands();
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["cli/main.ts"],
    define: { DECLARATIONS: JSON.stringify(declarations) },
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    platform: "node",
    target: "node20",
  });
  const all = [...sources, ...Object.keys(metafile.inputs), "scripts/sdk/contract.mjs", "package.json"];
  const own = all.filter((file) => !file.includes("node_modules/") && changedAt(file));
  return `//${JSON.stringify(Object.fromEntries(own.map((file) => [file, changedAt(file)])))}\n${outputFiles[0]?.text}`;
}

/** @returns {Promise<{ main(words: string[], host: { serve(): void, root: string }): Promise<void> }>} */
export async function loadCommandLine() {
  const bundle = bundlePath();
  if (!isFresh(bundle)) {
    const source = await bundleSource();
    try {
      fs.mkdirSync(path.dirname(bundle), { recursive: true });
      fs.writeFileSync(`${bundle}.${process.pid}`, source);
      fs.renameSync(`${bundle}.${process.pid}`, bundle);
    } catch {
      // With nowhere to keep it, each command builds it.
      return import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
    }
  }
  return import(pathToFileURL(bundle).href);
}
