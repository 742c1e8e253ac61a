// Bundles each src/**/NAME.entry.{ts,tsx,css}, which runs in a browser, to the string src/generated/NAME.txt.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { root } from "./lib/paths.mjs";

await build({
  absWorkingDir: root,
  entryPoints: fs
    .globSync("src/**/*.entry.{ts,tsx,css}", { cwd: root })
    .map((file) => ({ in: file, out: path.basename(file).replace(/\.entry\.\w+$/, "") })),
  outdir: "src/generated",
  outExtension: { ".js": ".txt", ".css": ".txt" },
  bundle: true,
  minify: true,
  format: "iife",
  // Said here too, since esbuild reads no tsconfig.json once the package is installed under node_modules.
  jsx: "automatic",
  jsxImportSource: "preact",
  target: "chrome120",
  legalComments: "none",
});

await build({
  absWorkingDir: root,
  entryPoints: ["src/pdf/engine.ts"],
  outfile: "src/generated/pdf-engine.js",
  inject: ["src/pdf/allowance.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  conditions: ["workerd"],
  legalComments: "none",
});
