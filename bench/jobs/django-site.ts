// Serves a Django project, for Django admin and Wagtail alike.
import fs from "node:fs";
import path from "node:path";
import { copyDatabase, freePort, madeOnce, readFacts, run, serve, workFolder } from "./hosting.ts";
import { PASSWORD, type RunningApplication, USERS } from "./job.ts";

const REQUIREMENTS = path.join(import.meta.dirname, "requirements.txt");
const SHARED_SETTINGS = path.join(import.meta.dirname, "shared_settings.py");
const SIGN_INS = "select username record, last_login is not null signed_in from auth_user";

async function installPython(): Promise<string> {
  const folder = await madeOnce("python", fs.readFileSync(REQUIREMENTS, "utf8"), (venv) => {
    run("python3", ["-m", "venv", venv]);
    run(path.join(venv, "bin/pip"), ["install", "--requirement", REQUIREMENTS]);
  });
  return path.join(folder, "bin/python");
}

/** `source` holds settings.py, seed.py and the package `app`. */
export async function startDjangoSite(source: string, app: string, queries: Record<string, string>) {
  const python = await installPython();
  const env = { ...process.env, DJANGO_SETTINGS_MODULE: "settings", SEED_USERS: USERS.join(), SEED_PASSWORD: PASSWORD };
  const files = [SHARED_SETTINGS, ...fs.globSync(path.join(source, "**/*.py")).sort()];
  const recipe = [python, ...files.map((file) => fs.readFileSync(file, "utf8"))].join();
  const seeded = await madeOnce(app, recipe, (cwd) => {
    fs.cpSync(source, cwd, { recursive: true });
    fs.copyFileSync(SHARED_SETTINGS, path.join(cwd, path.basename(SHARED_SETTINGS)));
    for (const command of [["makemigrations", app], ["migrate"], ["shell", "--command", "import seed"]]) {
      run(python, ["-m", "django", ...command], { cwd, env });
    }
  });

  const cwd = workFolder();
  fs.cpSync(seeded, cwd, { recursive: true });
  const database = path.join(cwd, "site.db");
  const address = `127.0.0.1:${await freePort()}`;
  const command = ["-m", "django", "runserver", "--noreload", "--insecure", "--skip-checks", address];
  const stop = await serve(`http://${address}/admin/login/`, python, command, { cwd, env });
  return {
    origin: `http://${address}`,
    facts: async () => readFacts(database, { user: SIGN_INS, ...queries }),
    async reset() {
      await copyDatabase(path.join(seeded, "site.db"), database);
      fs.rmSync(path.join(cwd, "media"), { recursive: true, force: true });
    },
    async stop() {
      await stop();
      fs.rmSync(cwd, { recursive: true });
    },
  } satisfies RunningApplication;
}
