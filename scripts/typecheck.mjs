// Checks each part of the source under its own tsconfig: Worker, page, scripts and the rest have different globals.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { root } from "./lib/paths.mjs";

const projects = fs.globSync(["tsconfig.json", "{src,cli,scripts,bench,sdk}/**/tsconfig.json"], {
  cwd: root,
  exclude: (name) => name.endsWith("node_modules"),
});
for (const project of projects) {
  const { status } = spawnSync("tsc", ["--noEmit", "--project", project], { cwd: root, stdio: "inherit" });
  console.log(`${status === 0 ? "ok    " : "FAILED"} ${project}`);
  if (status !== 0) process.exitCode = 1;
}
