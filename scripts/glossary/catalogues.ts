// Fetches a package and reads its catalogues as pairs of an English message and its translation.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { po } from "gettext-parser";
import { codeWords, fold, padded } from "../../src/policy/gate/fold.ts";
import type { Source } from "./sources.ts";

export interface Pair {
  language: string;
  /** Folded words, parted by spaces. */
  english: string;
  /** Folded and padded. */
  translation: string;
}

type Messages = Map<string, string>;

function unpack({ registry, name, version, inner }: Source, folder: string): void {
  const partial = `${folder}.partial`;
  fs.rmSync(partial, { recursive: true, force: true });
  fs.mkdirSync(partial, { recursive: true });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: partial, stdio: "pipe" });
  const archive = () => fs.readdirSync(partial)[0] ?? "";
  if (registry === "pypi") {
    run("pip", "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", `${name}==${version}`);
    run("python3", "-m", "zipfile", "--extract", archive(), ".");
  } else if (registry === "npm") {
    run("npm", "pack", "--silent", `${name}@${version}`);
    run("tar", "xzf", archive());
  } else {
    run("apt-get", "download", `${name}=${version}`);
    run("dpkg", "-x", archive(), ".");
  }
  if (inner) run("tar", "xzf", inner);
  fs.renameSync(partial, folder);
}

function flatten(value: unknown, key: string, into: Messages): Messages {
  if (typeof value === "string") into.set(key, value);
  else if (value && typeof value === "object")
    for (const [name, inner] of Object.entries(value)) flatten(inner, key ? `${key}.${name}` : name, into);
  return into;
}

async function readMessages(file: string): Promise<Messages> {
  if (file.endsWith(".json")) return flatten(JSON.parse(fs.readFileSync(file, "utf8")), "", new Map());
  if (file.endsWith(".po")) {
    const entries = Object.values(po.parse(fs.readFileSync(file)).translations).flatMap(Object.values);
    const reviewed = entries.filter(({ comments }) => !comments?.flag?.includes("fuzzy"));
    return new Map(reviewed.map(({ msgid, msgstr }) => [msgid, msgstr[0]]));
  }
  const exported = await import(file);
  const tables = Object.entries(exported).sort(([a], [b]) => b.length - a.length);
  return flatten(tables[0]?.[1], "", new Map());
}

/** A placeholder becomes the word "0". */
function tidy(message: string): string {
  const plain = message.replace(/<[^>]*>|&(?=\p{L})/gu, "").replace(/%?\{+[^}]*\}+|%(\(\w+\))?[sd]/g, " 0 ");
  return padded(fold(plain));
}

const languageOf = (locale: string): string => locale.replace(/^(no|nn)\b/, "nb").match(/^[a-z]+/)?.[0] ?? "";

/** Adyen's catalogues have no English but their keys, such as "payButton". */
const keyAsEnglish = (key: string): string =>
  /^[a-z]+[A-Z]\w+$/.test(key) ? codeWords(key.replace(/Button$/, "")) : key;

export async function readPairs(source: Source, cache: string, languages: string[]): Promise<Pair[]> {
  const folder = path.join(cache, `${source.name}-${source.version}`.replace(/[^\w.-]/g, "_"));
  if (!fs.existsSync(folder)) unpack(source, folder);
  const catalogues = new Map<string, Messages>();
  for (const file of fs.globSync("**/*.{po,json,js,mjs}", { cwd: folder }).sort()) {
    const locale = source.files.exec(file)?.[1];
    if (!locale || !["en", ...languages].includes(languageOf(locale))) continue;
    const messages = await readMessages(path.join(folder, file));
    catalogues.set(locale, new Map([...(catalogues.get(locale) ?? []), ...messages]));
  }
  const originals = catalogues.get("en") ?? catalogues.get("en-US");
  return [...catalogues].flatMap(([locale, messages]) =>
    [...messages].flatMap(([key, message]) => {
      const original = source.english === "key" ? keyAsEnglish(key) : originals?.get(key);
      // One that is far longer than its original is a translator's note.
      if (!original || !message || message.length > Math.min(400, original.length * 3 + 20)) return [];
      const [english, translation] = [tidy(original), tidy(message)];
      return english === translation
        ? []
        : { language: languageOf(locale), english: english.slice(2, -2), translation };
    }),
  );
}
