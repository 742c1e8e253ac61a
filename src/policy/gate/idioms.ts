// Turns of phrase that word-for-word translation misses, for a few languages. They are kept in words/idioms.json.
import type { Vocabulary } from "./vocabulary.ts";
import idioms from "./words/idioms.json" with { type: "json" };

/** An expression, or `[verbs, objects]` to be put in the language's word order. */
type Idiom = string | string[];
type Idioms = (typeof idioms)[keyof typeof idioms];

function vocabularyOf({ wordOrder, commands, mentions, ...others }: Idioms): Vocabulary {
  const sourceOf = (idiom: Idiom): string => {
    if (typeof idiom === "string") return idiom;
    const [verbs = "", objects] = idiom;
    const order = !objects && "verb" in wordOrder ? wordOrder.verb : wordOrder.verbAndObject;
    return order.replace("<verbs>", () => verbs).replace("<objects>", () => objects ?? "");
  };
  const compile = <Kind extends string>(lists: Record<Kind, Idiom[]>) =>
    Object.fromEntries(
      Object.entries<Idiom[]>(lists).map(([kind, list]) => [kind, new RegExp(list.map(sourceOf).join("|"))]),
    ) as Record<Kind, RegExp>;
  return { ...compile(others), commands: compile(commands), mentions: compile(mentions) };
}

export const IDIOMS = new Map(Object.entries(idioms).map(([language, lists]) => [language, vocabularyOf(lists)]));
