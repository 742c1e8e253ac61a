// Installs each package outside the checkout as docs/sdks.md says, and runs the docs' examples on what was installed.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { root } from "../../scripts/lib/paths.mjs";
import { EXAMPLE_SITE } from "../support/example-site.ts";
import { examplesIn, localized, outputPattern, SITE_IN_DOCS } from "../support/examples.ts";
import { startModel } from "../support/model.ts";
import { expectSignalToEndAll } from "../support/processes.ts";
import { pythonTool, run } from "../support/programs.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";

const INSTALL_MS = 300_000;
const PAGES = ["README.md", "docs/sdks.md", "sdk/typescript/README.md", "sdk/python/README.md"];
const examples = PAGES.filter((page) => fs.existsSync(path.join(root, page))).flatMap((page) => examplesIn(page));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tiller-install-")));
const clone = path.join(scratch, "clone");
const at = (...parts) => path.join(scratch, ...parts);

/** A user's shell: the machine's own Node, however old, and none of what set-up and npm added for this checkout. */
const userEnv = {
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^npm_/.test(name))
      .map((name) => [name, undefined]),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.startsWith(root))
    .join(path.delimiter),
};
const asUser = (program, args, cwd, env) => run(program, args, { cwd, env: { ...userEnv, ...env } });

/** The working tree as a repository, so that changes not yet committed are tested too. */
async function cloneWorkingTree() {
  const listed = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  for (const file of listed.split("\0").filter((name) => name && fs.existsSync(path.join(root, name)))) {
    fs.cpSync(path.join(root, file), path.join(clone, file));
  }
  const commit = "git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test";
  await run("sh", ["-c", `git init -q && git add -A && ${commit}`], { cwd: clone });
}

async function npmInstall(folder, ...packages) {
  fs.mkdirSync(at(folder));
  await asUser("npm", ["install", "--prefix", ".", "--prefer-offline", "--no-audit", ...packages], at(folder));
}

async function npmPack(folder, cwd) {
  const printed = await asUser("npm", ["pack", folder, "--pack-destination", scratch], cwd);
  return at(printed.trim().split("\n").at(-1));
}

async function pipInstall(folder, ...requirements) {
  await run(pythonTool("python"), ["-m", "venv", "--without-pip", at(folder)]);
  await run(pythonTool("pip"), ["--python", at(folder, "bin/python"), "install", "--no-compile", ...requirements]);
}

/** With no state folder given, as a newcomer starts it. */
const npxTiller = (folder, env) =>
  startService({
    command: ["env", "-u", "TILLER_STATE_DIR", "npx", "--no", "tiller"],
    cwd: at(folder),
    env: { ...userEnv, TILLER_STATE_DIR: at(folder, ".tiller/state"), ...env },
  });

/** npx ends before the service does. */
async function stopNpx(started) {
  await expectSignalToEndAll(started.pid, "SIGTERM");
  await started.stop();
}

let site;
let model;
let service;

beforeAll(async () => {
  [site, model] = await Promise.all([startSite(EXAMPLE_SITE), startModel(), cloneWorkingTree()]);
  model.reply({ title: "Example Domain" });
  const zod = `zod@${JSON.parse(fs.readFileSync(path.join(root, "node_modules/zod/package.json"))).version}`;
  const installs = await Promise.allSettled([
    npmPack(".", clone).then(async (tarball) => {
      await npmInstall("service-tarball", tarball);
      service = await npxTiller("service-tarball", model.env);
    }),
    npmPack("./sdk/typescript", clone).then((tarball) => npmInstall("ts", tarball, zod)),
    run(pythonTool("pip"), ["wheel", "--no-deps", "./sdk/python"], { cwd: clone }).then(() =>
      pipInstall("py", `${clone}/tiller_sdk-0.1.0-py3-none-any.whl[pydantic]`),
    ),
  ]);
  expect(installs.map(({ reason }) => reason).filter(Boolean)).toEqual([]);
  fs.mkdirSync(at("sh"));
  for (const example of examples) {
    fs.writeFileSync(at(example.language, example.file), localized(example, service.url, site.origin));
  }
}, INSTALL_MS);

afterAll(async () => {
  await Promise.all([service && stopNpx(service), site?.stop(), model?.stop()]);
  fs.rmSync(scratch, { recursive: true, force: true });
});

const filesIn = (language) => examples.filter((example) => example.language === language).map(({ file }) => file);
const serviceEnv = () => ({ TILLER_API_KEY: service.key, TILLER_BASE_URL: service.url });

describe("the examples", () => {
  // The mistakes are there to prove that the packed types are more than `any`.
  beforeAll(async () => {
    fs.writeFileSync(
      at("ts/mistakes.ts"),
      `import { Tiller } from "@tiller/sdk";
      import { z } from "zod";
      const session = new Tiller().sessions.attach("id");
      const { data } = await session.extract({ schema: z.object({ price: z.number() }) });
      data.price satisfies number;
      // @ts-expect-error
      data.price satisfies string;
      // @ts-expect-error
      await session.browser.act("click", { selector: "a" });
      // @ts-expect-error
      await session.browser.text({ format: "html" });
      (await session.browser.act("find", { name: "a" })).matches satisfies unknown[];`,
    );
    fs.writeFileSync(
      at("py/mistakes.py"),
      [
        "from typing import assert_type",
        "from tiller import Tiller",
        'session = Tiller().sessions.attach("id")',
        'assert_type(session.extract(schema=list[int])["data"], list[int])',
        'session.browser.text(format="html")  # type: ignore[arg-type]',
      ].join("\n"),
    );
    await asUser("npm", ["pkg", "set", "type=module"], at("ts"));
    const tsc = ["--strict", "--target", "es2022", "--module", "nodenext", "mistakes.ts", ...filesIn("ts")];
    const nodeTypes = ["--types", "node", "--typeRoots", path.join(root, "node_modules/@types")];
    const mypy = ["--strict", "--python-executable", "bin/python", "mistakes.py", ...filesIn("py")];
    await Promise.all([
      run(path.join(root, "node_modules/.bin/tsc"), [...tsc, ...nodeTypes], { cwd: at("ts") }),
      run(pythonTool("mypy"), mypy, { cwd: at("py") }),
    ]);
  });

  test.each(examples.map((example) => [example.name, example]))("%s runs", async (_, { language, file, output }) => {
    const [program, ...args] = {
      ts: ["node", file.replace(/ts$/, "js")],
      py: [at("py/bin/python"), file],
      sh: ["bash", "-euo", "pipefail", file],
    }[language];
    const printed = (await asUser(program, args, at(language), serviceEnv())).replaceAll(site.origin, SITE_IN_DOCS);
    expect(printed).not.toMatch(/^\{"error":/m);
    expect(printed).toMatch(outputPattern(output));
  });
});

test("packing installs none of the service's dependencies in the clone", () => {
  expect(["node_modules", ".tiller"].filter((name) => fs.existsSync(path.join(clone, name)))).toEqual([]);
});

test("the installed command line finds the service from a folder below, on the machine's own Node", async () => {
  const below = at("service-tarball/below");
  fs.mkdirSync(below);
  const env = { XDG_CACHE_HOME: at("cache"), TILLER_API_KEY: undefined, TILLER_BASE_URL: undefined };
  const printed = await asUser("../node_modules/.bin/tiller", ["api", "GET", "/v1/account"], below, env);
  expect([JSON.parse(printed).id, fs.readdirSync(below)]).toEqual(["default", []]);
});

test("the Python SDK installs from a git URL, and works without Pydantic", { timeout: INSTALL_MS }, async () => {
  await pipInstall("py-git", `git+file://${clone}#subdirectory=sdk/python`);
  const program = `import importlib.util, tiller
print(importlib.util.find_spec("pydantic"), tiller.Tiller().keys.create(name="Git", scopes=["read"])["name"])`;
  expect(await asUser(at("py-git/bin/python"), ["-c", program], scratch, serviceEnv())).toBe("None Git\n");
});

test("the installed service keeps its data where it is run", () => {
  expect(fs.readFileSync(at("service-tarball/.tiller/state/api-key"), "utf8").trim()).toBe(service.key);
});

// To install from git, npm packs the repository and installs that tarball.
test("a git URL gives the very package that was installed", async () => {
  const integrityOf = async (source) =>
    JSON.parse(await asUser("npm", ["pack", source, "--dry-run", "--json"], scratch))[0].integrity;
  expect(await integrityOf(`git+file://${clone}`)).toBe(await integrityOf(at("tiller-0.1.0.tgz")));
});
