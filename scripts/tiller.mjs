#!/usr/bin/env node
// `npm start` and `npx tiller` set up what is missing, then serve. With a command, this is a client of that service.
import path from "node:path";
import { loadCommandLine } from "./lib/command-line.mjs";
import { root } from "./lib/paths.mjs";
import { handOver } from "./lib/programs.mjs";
import { prepareBrowser, prepareTools } from "./lib/setup.mjs";

function serve() {
  const parent = process.ppid;
  prepareTools();
  prepareBrowser();
  // npx passes a signal only to the shell between us, which dies of it and says nothing.
  if (process.env.npm_lifecycle_event === "npx") {
    setInterval(() => process.ppid === parent || process.kill(process.pid, "SIGTERM"), 250).unref();
  }
  handOver("node", [path.join(root, "scripts/serve.mjs")]);
}

const words = process.argv.slice(2);
if (words.length === 0) serve();
else await (await loadCommandLine()).main(words, { serve, root });
