// Stands in front of the real Worker and does what production does but the simulator never would.
// Locally the Worker and all its objects share one isolate, and so this state.
import * as tiller from "./index.js";

const state = {
  launches: [],
  connects: [],
  closes: [],
  requests: [],
  lookups: [],
  latencyMs: 0,
  commands: [],
  depth: 0,
  alarms: 0,
};

// `set {clockAheadMs}` moves Date.now, but no timer or alarm. `set {settings}` overrides the Worker's own.
const realNow = Date.now;
Date.now = () => realNow() + (state.clockAheadMs ?? 0);

/** `set {writeMs}`: as behind the platform's output gate, nothing leaves an object until its last write is that old. */
function gateOutput(storage) {
  let opensAt = 0;
  const noteWrite = (owner, name, writes = () => true) => {
    const native = owner[name].bind(owner);
    owner[name] = (...input) => {
      if (state.writeMs && writes(...input)) opensAt = realNow() + state.writeMs;
      return native(...input);
    };
  };
  const gate = {
    waitMs: () => Math.max(0, opensAt - realNow()),
    opened: async () => gate.waitMs() && scheduler.wait(gate.waitMs()),
  };
  noteWrite(storage.kv, "put");
  noteWrite(storage.sql, "exec", (query) => /^\s*(INSERT|UPDATE|DELETE)/.test(query));
  const sync = storage.sync.bind(storage);
  storage.sync = () => sync().then(gate.opened);
  return gate;
}

/** Passes CDP through, with latency, noting how many sequential round trips deep each command is. */
function relay(upstream, sockets, gate) {
  const [client, server] = Object.values(new WebSocketPair());
  const depths = new Map();
  const later = (send, heldMs = 0) => (state.latencyMs ? setTimeout(send, heldMs + state.latencyMs / 2) : send());
  let sent = Promise.resolve();
  const forward = (socket, data) => socket.readyState === WebSocket.OPEN && socket.send(data);
  upstream.accept();
  server.accept();
  server.addEventListener("message", ({ data }) => {
    const { id, method, sessionId } = JSON.parse(data);
    const command = { method, depth: state.depth + 1 };
    if (state.commands.length < 5000) state.commands.push(command);
    depths.set(`${sessionId}/${id}`, { command, counted: state.commands });
    if (state.dropAt?.[0] === method) {
      state.dropAt.shift();
      return close();
    }
    if (state.refuseAt?.[0] === method) {
      state.refuseAt.shift();
      return forward(server, JSON.stringify({ id, sessionId, error: { code: -32000, message: "Refused by a test" } }));
    }
    if (!state.writeMs) return later(() => forward(upstream, data));
    // In order, however long each is held.
    const released = new Promise((resolve) => later(resolve, gate.waitMs()));
    sent = Promise.all([sent, released]).then(() => forward(upstream, data));
  });
  upstream.addEventListener("message", ({ data }) =>
    later(() => {
      const id = /^\{"id":(\d+)/.exec(data)?.[1];
      const key = `${/"sessionId":"(\w+)"\}$/.exec(data.slice(-64))?.[1]}/${id}`;
      const asked = depths.get(key);
      depths.delete(key);
      if (asked?.counted === state.commands) state.depth = Math.max(state.depth, asked.command.depth);
      forward(server, data);
    }),
  );
  const close = () => {
    for (const socket of [server, upstream]) if (socket.readyState === WebSocket.OPEN) socket.close();
  };
  server.addEventListener("close", close);
  upstream.addEventListener("close", close);
  sockets.push(close);
  return new Response(null, { status: 101, webSocket: client });
}

function faultyBrowser(binding, sockets, gate) {
  return {
    async fetch(input, init) {
      const request = new Request(input, init);
      const isConnect = request.headers.has("upgrade");
      const { pathname, search } = new URL(request.url);
      state.requests.push({ method: request.method, path: pathname + search });
      if (pathname === "/v1/history" && state.history) return Response.json({ history: state.history });
      const scripted = (
        isConnect ? state.connects : { POST: state.launches, DELETE: state.closes }[request.method]
      )?.shift();
      if (scripted?.hangs) await scheduler.wait(600_000);
      if (scripted?.throws) throw new Error("Network connection lost.");
      if (scripted) return new Response(scripted.body ?? "", scripted);
      const response = await binding.fetch(request);
      return response.webSocket ? relay(response.webSocket, sockets, gate) : response;
    },
  };
}

async function crash(binding, browserId, url) {
  const { webSocket } = await binding.fetch(`https://fake.host/v1/devtools/browser/${browserId}`, {
    headers: { upgrade: "websocket" },
  });
  webSocket.accept();
  const send = (command, isAwaited = ({ id }) => id === command.id) =>
    new Promise((resolve) => {
      webSocket.addEventListener(
        "message",
        ({ data }) => isAwaited(JSON.parse(data)) && resolve(JSON.parse(data).result),
      );
      webSocket.send(JSON.stringify(command));
    });
  const { targetInfos } = await send({ id: 1, method: "Target.getTargets" });
  const { targetId } = targetInfos.find((target) => target.url === url);
  const { sessionId } = await send({ id: 2, method: "Target.attachToTarget", params: { targetId, flatten: true } });
  await send({ id: 3, method: "Page.crash", sessionId }, ({ method }) => method === "Inspector.targetCrashed");
  webSocket.close();
}

/** Notes each use of a binding other than the browser. */
function watched(env, sockets = [], gate = undefined) {
  return new Proxy(env, {
    get(target, name) {
      if (name === "BROWSER") return faultyBrowser(target.BROWSER, sockets, gate);
      if (["SESSIONS", "ACCOUNTS", "WORKSPACES", "FILES", "RUNS"].includes(name) && state.lookups.length < 5000) {
        state.lookups.push(name);
      }
      return state.settings?.[name] ?? target[name];
    },
  });
}

const resettable = (Base) =>
  class extends Base {
    #sockets;
    constructor(ctx, env) {
      const sockets = [];
      const gate = gateOutput(ctx.storage);
      super(ctx, watched(env, sockets, gate));
      this.gate = gate;
      this.#sockets = sockets;
    }
    faultReset() {
      this.ctx.abort("reset by a test");
    }
    faultDropSockets() {
      for (const close of this.#sockets.splice(0)) close();
    }
    async faultStorage() {
      const { kv, sql } = this.ctx.storage;
      const tables = sql.exec("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*'").toArray();
      return {
        keys: [...kv.list()].map(([key]) => key),
        tables: tables.map(({ name }) => name),
        alarm: await this.ctx.storage.getAlarm(),
        browserId: kv.get("session")?.browserId,
      };
    }
    async alarm(info) {
      while (info && state.holdsAlarms) await scheduler.wait(50);
      state.alarms++;
      return super.alarm(info);
    }
    faultAlarm() {
      return this.alarm();
    }
  };

export class Session extends resettable(tiller.Session) {
  // `set {losesAnswer: true}`: the next call is done and stored, but the object is reset before the answer leaves.
  async call(...input) {
    const outcome = await super.call(...input);
    await this.gate.opened();
    if (!state.losesAnswer) return outcome;
    state.losesAnswer = false;
    await this.ctx.storage.sync();
    this.faultReset();
  }
}
export const Account = resettable(tiller.Account);
export class Workspace extends resettable(tiller.Workspace) {}
for (const name of ["acceptRun", "recordProgress", "finishRun"]) {
  Workspace.prototype[name] = async function (...input) {
    const outcome = await tiller.Workspace.prototype[name].apply(this, input);
    await this.gate.opened();
    return outcome;
  };
}
export class RunWorkflow extends tiller.RunWorkflow {
  // The engine stores each step's result before the next begins.
  run(event, step) {
    if (!state.writeMs) return super.run(event, step);
    const stored = (result) => scheduler.wait(state.writeMs).then(() => result);
    return super.run(event, { do: (...input) => step.do(...input).then(stored) });
  }
}

const objectOf = (env, { session, account = "default", binding = "ACCOUNTS", name = account }) =>
  session ? env.SESSIONS.getByName(`${account}/${session}`) : env[binding].getByName(name);

// Objects are named by `{session, account?}` or `{binding?, name?}`.
const controls = {
  reset: (env, body) =>
    objectOf(env, body)
      .faultReset()
      .catch(() => {}),
  "drop-socket": (env, body) => objectOf(env, body).faultDropSockets(),
  alarm: (env, body) => objectOf(env, body).faultAlarm(),
  /** What the object has stored, by name, with its alarm and its browser's id. */
  storage: (env, body) => objectOf(env, body).faultStorage(),
  /** `{method, args}`: calls the object as a Worker in another isolate would. */
  call: (env, body) => objectOf(env, body)[body.method](...body.args),
  /**
   * `{launches?, connects?, closes?}`: lists of `{status, body, headers}`, `{hangs}` or `{throws}` for the binding to
   * answer next. `{dropAt?, refuseAt?}`: the commands that drop the socket, or fail, next. `{latencyMs?}`.
   * `{history?}`: the platform's list of closed browsers. `{holdsAlarms?}`: alarms that fall due wait until it is unset.
   */
  set: (_, body) => void Object.assign(state, body),
  /** What happened since the last take: binding requests, uses of other bindings, CDP commands and their depth. */
  take() {
    const { requests, lookups, commands, depth, alarms } = state;
    Object.assign(state, { requests: [], lookups: [], commands: [], depth: 0, alarms: 0 });
    return { requests, lookups, commands, depth, alarms };
  },
  /** Every method and path that the router knows. */
  routes: () => tiller.default.routes.map(({ method, path }) => `${method} ${path}`),
  /** The browsers that are running. */
  browsers: async (env) => (await env.BROWSER.fetch("https://fake.host/v1/sessions")).json(),
  /** `{id, url}`: crashes the process of the page or frame at this address. */
  crash: (env, { id, url }) => crash(env.BROWSER, id, url),
  "kill-browser": (env, { id }) =>
    env.BROWSER.fetch(`https://fake.host/v1/devtools/browser/${id}`, { method: "DELETE" }),
};

export default {
  async fetch(request, env, ctx) {
    const control = controls[/^\/__faults\/(.+)/.exec(new URL(request.url).pathname)?.[1]];
    if (!control) return tiller.default.fetch(request, watched(env), ctx);
    return Response.json((await control(env, await request.json())) ?? {});
  },
};
