// Rewrites the gate's glossary from the catalogues in sources.ts: `npm run glossary`.
import fs from "node:fs";
import path from "node:path";
import type { Glossary } from "../../src/policy/gate/glossary.ts";
import { localDir, root } from "../lib/paths.mjs";
import { type Pair, readPairs } from "./catalogues.ts";
import { Corpus, isCommand, learn } from "./learn.ts";
import { LANGUAGES, SOURCES } from "./sources.ts";
import { TERMS } from "./terms.ts";

const distinct = new Map<string, Pair>();
for (const source of SOURCES) {
  const pairs = await readPairs(source, path.join(localDir, "catalogues"), LANGUAGES);
  if (pairs.length === 0) throw new Error(`${source.name} has no catalogue where sources.ts expects one.`);
  console.log(`${source.name}: ${pairs.length} translations`);
  for (const pair of pairs.filter(({ language }) => language !== "en")) {
    const original = { language: "en", english: pair.english, translation: `^ ${pair.english} $` };
    // A translation that several applications agree on counts once for each.
    for (const each of [pair, original]) distinct.set([source.name, ...Object.values(each)].join("\n"), each);
  }
}

const corpora = [...Map.groupBy(distinct.values(), ({ language }) => language)].map(([language, pairs]) => ({
  language,
  all: new Corpus(pairs),
  commands: new Corpus(pairs.filter(isCommand)),
}));

const glossary: Glossary = {};
for (const language of LANGUAGES) {
  const own = corpora.find((corpus) => corpus.language === language);
  if (!own) throw new Error(`No source has a catalogue for "${language}".`);
  const words: Glossary[string] = {};
  for (const term of TERMS) {
    const part = term.kind === "verbs" ? "commands" : "all";
    const others = corpora.filter((corpus) => corpus !== own).map((corpus) => corpus[part]);
    const pieces = learn(term, own[part], others);
    if (pieces.length > 0) words[term.kind] = { ...words[term.kind], [term.english]: pieces.join("|") };
  }
  glossary[language] = words;
  console.log(`${language}: ${own.all.pairs.length} messages`);
}
fs.writeFileSync(path.join(root, "src/policy/gate/words/glossary.json"), `${JSON.stringify(glossary, null, 2)}\n`);
