// Usage: private-browser.mjs BROWSER FLAG...   Starts the browser for the simulator, which speaks only WebSocket.
// Chromium's debugging port would let every user of the machine drive it. So it is given a pipe instead, and that is
// served at an address which only the simulator is told.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DebuggingPipe } from "./debugging-pipe.mjs";

const [program = "", ...flags] = process.argv.slice(2);
const withPipe = flags.map((flag) => (flag.startsWith("--remote-debugging-port=") ? "--remote-debugging-pipe" : flag));
const browser = spawn(program, withPipe, { stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"] });
const pipe = new DebuggingPipe(
  /** @type {import("node:stream").Writable} */ (browser.stdio[3]),
  /** @type {import("node:stream").Readable} */ (browser.stdio[4]),
);
const exited = once(browser, "exit");

async function serve() {
  // Loaded while the browser starts.
  const [http, { WebSocketServer }] = await Promise.all([import("node:http"), import("ws")]);
  /** @param {{ type: string }} target */
  const isPage = ({ type }) => type === "page";
  while (!(await pipe.send("Target.getTargets")).targetInfos?.some(isPage)) await sleep(10);
  const path = `/devtools/browser/${randomUUID()}`;
  // The simulator asks for a list with a page in it, to know that the browser is ready.
  const server = http.createServer((_, response) => response.end('[{"type":"page"}]'));
  new WebSocketServer({ server, path }).on("connection", (socket) => pipe.join(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.error(`DevTools listening on ws://127.0.0.1:${port}${path}`);
  return true;
}

// A script that starts its browser elsewhere, as in a container, cannot pass a pipe on. It gets the port.
const isServed = await Promise.race([serve(), exited.then(() => false)]);
await (isServed ? exited : once(spawn(program, flags, { stdio: ["ignore", "ignore", "inherit"] }), "exit"));
process.exit();
