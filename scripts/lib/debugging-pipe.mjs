// Shares a browser's one debugging pipe among WebSockets. Each gets a session on the browser, which it takes for its own.

/** A Worker takes no larger message, and its socket closes on one. */
const LARGEST_MESSAGE = 32 * 1024 * 1024;
/** The browser writes a message's session last, so that a large one need not be parsed. */
const SESSION_AT_END = /,"sessionId":"(\w+)"}$/;
const SESSION_EVENT = /^{"method":"Target\.(attachedTo|detachedFrom)Target"/;

export class DebuggingPipe {
  #commands;
  #lastId = 0;
  /** @type {Map<number, (result: Record<string, never>) => void>} */
  #awaited = new Map();
  /** @type {Map<string, { socket: import("ws").WebSocket, rootId: string }>} By session id. */
  #clients = new Map();

  /**
   * @param {import("node:stream").Writable} commands
   * @param {import("node:stream").Readable} events
   */
  constructor(commands, events) {
    this.#commands = commands;
    for (const stream of [commands, events]) stream.on("error", () => {});
    /** @type {Buffer[]} */
    let held = [];
    events.on("data", (/** @type {Buffer} */ chunk) => {
      let start = 0;
      for (let end = chunk.indexOf(0); end >= 0; start = end + 1, end = chunk.indexOf(0, start)) {
        this.#route(Buffer.concat([...held, chunk.subarray(start, end)]));
        held = [];
      }
      held.push(chunk.subarray(start));
    });
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<{ sessionId?: string, targetInfos?: { type: string }[] }>}
   */
  send(method, params) {
    const id = ++this.#lastId;
    this.#commands.write(`${JSON.stringify({ id, method, params })}\0`);
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  /** @param {Buffer} message */
  #route(message) {
    const [ending = "", sessionId] = SESSION_AT_END.exec(message.subarray(-64).toString("latin1")) ?? [];
    if (!sessionId) {
      const { id, result = {} } = JSON.parse(message.toString());
      this.#awaited.get(id)?.(result);
      return void this.#awaited.delete(id);
    }
    const client = this.#clients.get(sessionId);
    if (!client) return;
    if (message.length > LARGEST_MESSAGE) return client.socket.close(1009);
    const change = SESSION_EVENT.exec(message.toString("latin1", 0, 64))?.[1];
    const changedId = change && JSON.parse(message.toString()).params.sessionId;
    if (change === "attachedTo") this.#clients.set(changedId, client);
    else if (change) this.#clients.delete(changedId);
    const isRoot = sessionId === client.rootId;
    client.socket.send(isRoot ? `${message.subarray(0, -ending.length)}}` : message, { binary: false });
  }

  /** @param {import("ws").WebSocket} socket */
  async join(socket) {
    socket.on("error", () => socket.terminate());
    socket.pause();
    const { sessionId: rootId = "" } = await this.send("Target.attachToBrowserTarget");
    const client = { socket, rootId };
    this.#clients.set(rootId, client);
    socket.on("message", (data) => {
      this.#commands.write(`${JSON.stringify({ sessionId: rootId, ...JSON.parse(String(data)) })}\0`);
    });
    socket.on("close", () => {
      for (const [sessionId, owner] of this.#clients) if (owner === client) this.#clients.delete(sessionId);
      void this.send("Target.detachFromTarget", { sessionId: rootId });
    });
    socket.resume();
  }
}
