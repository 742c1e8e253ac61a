// npm run widgets [-- --checkout FOLDER] [-- --trees] [PAGE...]
import path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { type Service, startService } from "../support/service.ts";
import { startSite } from "./site.ts";
import { TASKS, type Task } from "./tasks.ts";
import { User } from "./user.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { checkout: { type: "string", default: "." }, trees: { type: "boolean" } },
});
const tasks = TASKS.filter(({ page }) => positionals.length === 0 || positionals.some((part) => page.includes(part)));
if (tasks.length === 0) {
  console.error(`widgets: no page has such a name. They are: ${TASKS.map(({ page }) => page).join(", ")}.`);
  process.exit(2);
}

async function startUser(service: Service): Promise<User> {
  const body = new FormData();
  body.set("file", new File(["12.50"], "receipt.txt"));
  const headers = { authorization: `Bearer ${service.key}` };
  const file = (await (await fetch(`${service.url}/v1/files`, { method: "POST", headers, body })).json()) as {
    id: string;
  };
  const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { ttl_seconds: 3600, file_ids: [file.id] });
  return new User(service, id, file.id);
}

/** Why each way failed; nothing as soon as one works. */
async function faultsOf({ ways, wanted }: Task, user: User, url: string): Promise<string[]> {
  const faults: string[] = [];
  for (const way of ways) {
    await user.open(url);
    try {
      await way(user);
      const state = await user.state();
      if (isDeepStrictEqual(state, wanted)) return [];
      faults.push(`Every call succeeded, but the application holds ${JSON.stringify(state)}.`);
    } catch (error) {
      faults.push((error as Error).message.replace(/^POST \S+ /, "").slice(0, 400));
    }
    if (options.trees) await user.state();
    if (options.trees) console.log(`${user.tree.slice(0, 2500)}\n${faults.at(-1)}`);
  }
  return faults;
}

const site = await startSite(tasks.map(({ page }) => page));
const root = path.resolve(import.meta.dirname, "../..");
const checkout = path.resolve(process.env.INIT_CWD ?? ".", options.checkout);
const service = await startService({ script: path.relative(root, path.join(checkout, "scripts/serve.mjs")) });
try {
  const user = await startUser(service);
  let worked = 0;
  for (const task of tasks) {
    const faults = await faultsOf(task, user, site.urlOf(task.page));
    if (faults.length === 0) worked++;
    console.log(
      [`${faults.length === 0 ? "ok    " : "FAILED"} ${task.page}: ${task.goal}`, ...faults].join("\n       "),
    );
  }
  console.log(`\n${worked} of ${tasks.length} widgets were read and set from the tree alone.`);
} finally {
  await service.stop();
  site.stop();
}
