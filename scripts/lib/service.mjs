import fs from "node:fs";
import path from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { useBrowser } from "./browser-shim.mjs";
import { bundleWorker, readWorkerOptions } from "./bundle.mjs";
import { stop } from "./programs.mjs";
import { readSettings } from "./settings.mjs";

const HOST = "127.0.0.1";

/**
 * @param {string} url
 * @param {string | undefined} key
 */
const greeting = (url, key) => `Tiller is listening on ${url}
API key: ${key}

Open a browser, then observe it at ${url}/v1/browsers/ID/observe:

  curl ${url}/v1/browsers -H 'Authorization: Bearer ${key}' -d '{"url": "${url}/docs"}'

Or use the console at ${url}/`;

/**
 * Serves the Worker in workerd until a signal ends the process.
 * @param {{ wrapper?: string, inspectorPort?: number }} [options] For tests and benchmarks: the source of a module
 * that stands in front of the Worker and imports it as "./index.js", and a port for profiling.
 */
export async function serve({ wrapper, inspectorPort } = {}) {
  const { port, stateDir, variables, bucketName } = readSettings();
  const build = bundleWorker();
  if (process.env.CHROME_PATH) useBrowser(process.env.CHROME_PATH, path.join(stateDir, "cache"));

  // Workers AI has no local mode: it would call, and bill, a real account.
  const { ai: _ai, modulesRules: _rules, ...config } = await readWorkerOptions(build);
  const textModules = fs.readdirSync(build).filter((name) => /\.(txt|html)$/.test(name));

  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      host: HOST,
      port: 0,
      cf: false,
      inspectorPort,
      resourcePersistencePath: path.join(stateDir, "data"),
      handleStructuredLogs: ({ message }) => console.log(message),
      workers: [
        {
          ...config,
          name: "tiller",
          modulesRoot: build,
          modules: [
            ...(wrapper
              ? [/** @type {const} */ ({ type: "ESModule", path: `${build}/main.js`, contents: wrapper })]
              : []),
            { type: "ESModule", path: `${build}/index.js` },
            ...textModules.map((name) => /** @type {const} */ ({ type: "Text", path: `${build}/${name}` })),
          ],
          bindings: Object.assign({}, config.bindings, variables),
          r2Buckets: { FILES: bucketName },
          // Straight to the Worker: the simulator's own entry point adds a hop and routes that need no key.
          unsafeDirectSockets: [{ host: HOST, port }],
        },
      ],
    }),
  );

  const url = await runtime.unsafeGetDirectURL("tiller").catch((/** @type {Error} */ error) => {
    const isTaken = /already in use/i.test(error.message);
    return stop(isTaken ? `port ${port} is in use. Set PORT to another one.` : `could not start: ${error.message}`);
  });
  // The simulator's own handlers exit at once, before workerd and the browsers are gone.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.removeAllListeners(signal);
    process.on(signal, () => void runtime.dispose().finally(() => process.exit(0)));
  }
  // Where the command line finds this copy.
  fs.writeFileSync(path.join(stateDir, "port"), `${url.port}\n`);
  process.on("exit", () => fs.rmSync(path.join(stateDir, "port"), { force: true }));
  console.log(greeting(url.origin, variables.TILLER_API_KEY));
}
