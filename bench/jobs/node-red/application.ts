import fs from "node:fs";
import path from "node:path";
import { addFacts, freePort, madeOnce, run, serve, workFolder } from "../hosting.ts";
import { type Application, type Facts, PASSWORD, signInJob, USERS } from "../job.ts";
import { FLOWS, type FlowNode } from "./flows.ts";
import { jobs } from "./jobs.ts";

const PACKAGE = "node-red@5.0.7";
const JUDGE = "judge";

function settings(port: number): string {
  return `const users = ${JSON.stringify([...USERS, JUDGE])};
const find = async (username) => (users.includes(username) ? { username, permissions: "*" } : null);
module.exports = {
  uiHost: "127.0.0.1",
  uiPort: ${port},
  flowFile: "flows.json",
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
  adminAuth: {
    type: "credentials",
    users: find,
    async authenticate(username, password) {
      const user = password === ${JSON.stringify(PASSWORD)} ? await find(username) : null;
      if (user) require("node:fs").appendFileSync("sign-ins", username + "\\n");
      return user;
    },
  },
};`;
}

function factsOf(nodes: FlowNode[]): Facts {
  const nameOf = (id?: string): string | undefined => {
    const node = nodes.find((each) => each.id === id);
    return node?.label ?? (node?.name || node?.type);
  };
  const facts: Facts = {};
  for (const { id, type, z, wires, disabled, payload, topic, func, url } of nodes) {
    const fields = { type, flow: nameOf(z), disabled, payload, topic, func, url };
    addFacts(facts, `node/${nameOf(id)}`, { ...fields, wires: wires?.flat().map(nameOf).sort().join(", ") });
  }
  return facts;
}

export const nodeRed: Application = {
  name: "node-red",
  async start() {
    const prefix = await madeOnce("node-red", PACKAGE, (folder) =>
      run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", PACKAGE]),
    );
    const [cwd, port] = [workFolder(), await freePort()];
    const [origin, signIns] = [`http://127.0.0.1:${port}`, path.join(cwd, "sign-ins")];
    fs.writeFileSync(path.join(cwd, "settings.js"), settings(port));
    const program = path.join(prefix, "node_modules/node-red/red.js");
    const stop = await serve(origin, process.execPath, [program, "--userDir", cwd, "--no-telemetry"], { cwd });

    let token = "";
    async function api(route: string, body?: unknown): Promise<Response> {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const response = await fetch(origin + route, {
        method: body ? "POST" : "GET",
        headers,
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`Node-RED answered ${route} with ${response.status}.`);
      return response;
    }
    const grant = { client_id: "node-red-admin", grant_type: "password", scope: "*" };
    const answer = await api("/auth/token", { ...grant, username: JUDGE, password: PASSWORD });
    token = ((await answer.json()) as { access_token: string }).access_token;

    return {
      origin,
      async facts() {
        const facts = factsOf((await (await api("/flows")).json()) as FlowNode[]);
        for (const user of fs.readFileSync(signIns, "utf8").match(/\w+/g) ?? []) facts[`user/${user}/signed_in`] = "1";
        return facts;
      },
      async reset() {
        await api("/flows", FLOWS);
        fs.writeFileSync(signIns, "");
      },
      async stop() {
        await stop();
        fs.rmSync(cwd, { recursive: true });
      },
    };
  },
  signIn: signInJob("/", ["Username:", "Password:", "Login"]),
  jobs,
};
