import fs from "node:fs";
import path from "node:path";
import { root } from "../../scripts/lib/paths.mjs";

export const SERVICE_IN_DOCS = "http://127.0.0.1:8787";
export const SITE_IN_DOCS = "https://example.com";

const FENCED = /^```(\w*)\n([\s\S]*?)^```$/gm;
const LANGUAGES = { ts: "ts", typescript: "ts", python: "py", sh: "sh", bash: "sh" };

/** A page's programs, and its commands that match. A text or json block right after one is what it must print. */
export function examplesIn(page, commands = /\bcurl\b/) {
  const markdown = fs.readFileSync(path.join(root, page), "utf8");
  const blocks = [...markdown.matchAll(FENCED)];
  return blocks.flatMap(({ 0: whole, 1: tag, 2: code, index }, position) => {
    const language = LANGUAGES[tag];
    if (!language || (language === "sh" && !commands.test(code))) return [];
    const next = blocks[position + 1];
    const between = markdown.slice(index + whole.length, next?.index).trim();
    const hasOutput = ["text", "json"].includes(next?.[1]) && !between.includes("\n");
    const name = `${page}:${markdown.slice(0, index).split("\n").length}`;
    return { name, language, code, file: `${name.replace(/\W/g, "_")}.${language}`, output: hasOutput ? next[2] : "" };
  });
}

/** The example, aimed at the test's own servers. It may name no others. */
export function localized({ name, code }, serviceUrl, siteUrl) {
  const local = code.replaceAll(SERVICE_IN_DOCS, serviceUrl).replaceAll(SITE_IN_DOCS, siteUrl);
  const stray = local.match(/https?:\/\/[\w.:-]+/g)?.find((origin) => origin !== serviceUrl && origin !== siteUrl);
  if (stray) throw new Error(`${name} names ${stray}. An example may use ${SERVICE_IN_DOCS} and ${SITE_IN_DOCS}.`);
  return local;
}

/** Matches output that has these lines in this order, where … stands for anything. */
export function outputPattern(output) {
  const parts = output.split(/[\n…]/).map((part) => part.trim().replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(parts.filter(Boolean).join("[^]*?"));
}
