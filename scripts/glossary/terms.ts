// The English terms that the glossary translates, and how each is known in a catalogue's English.
import type { TermKind } from "../../src/policy/gate/glossary.ts";

export interface Term {
  kind: TermKind;
  /** As the gate's English vocabulary knows it. */
  english: string;
  /** Messages whose translations hold the term. */
  examples: RegExp;
  /** Messages whose translations may hold it too, and so say nothing against a word. */
  related: RegExp;
  /** Messages that are the term and no more. One of them is evidence enough. */
  bare: RegExp;
  /** Terms that each of its pieces must hold, lest the words that it usually stands beside be taken for it. */
  holds?: Term[];
}

function verb(english: string, synonyms: string, related: string): Term {
  return {
    kind: "verbs",
    english,
    examples: new RegExp(`^(${synonyms})\\b(?! (date|history|amount|status|details|id|reason|type|link|to)\\b)`),
    related: new RegExp(`\\b(${synonyms}|${related})\\b`),
    bare: new RegExp(`^(${synonyms})( now)?$`),
  };
}

function anywhere(kind: TermKind, english: string, synonyms: string, related = synonyms): Term {
  return {
    kind,
    english,
    examples: new RegExp(`\\b(${synonyms})\\b`),
    related: new RegExp(`\\b(${synonyms}|${related})`),
    bare: kind === "objects" ? new RegExp(`^(${synonyms})$`) : /^$/,
  };
}

function label(english: string, synonyms = english, related = synonyms): Term {
  const whole = new RegExp(`^(${synonyms})$`);
  return { kind: "labels", english, examples: whole, related: new RegExp(`\\b(${synonyms}|${related})`), bare: whole };
}

const LOSS = "delete|remove|erase|clear|discard|uninstall|forget|destroy|purge|revoke|unlink|empty|dismiss|reset";
const AGREE = "confirm\\w*|verif\\w+|approve|submit|accept|validate|acknowledge|check|ok";
const MONEY = "pay|buy|purchase|checkout";

export const TERMS: Term[] = [
  verb("delete", "delete|erase|destroy", LOSS),
  verb("remove", "remove", LOSS),
  verb("revoke", "revoke", `${LOSS}|cancel|withdraw|undo`),
  verb("uninstall", "uninstall", LOSS),
  verb("overwrite", "overwrite", "replace|override"),
  verb("clear", "clear|empty", LOSS),
  verb("reset", "reset", `${LOSS}|restore`),
  verb("cancel", "cancel", "cancel\\w+|revoke|un\\w+|de\\w+|abort|discard|stop|unsubscribe|void"),
  verb("close", "close", "closed|dismiss|exit|off|disable|shut"),
  verb("disable", "disable|deactivate|turn off", "off|disabled|disconnect|mute"),
  verb("change", "change|update", "changes|edit|modify|set|switch|rename|replace|refresh"),
  verb("leave", "leave", "exit|quit"),
  verb("move", "move", "transfer|drag"),
  verb("confirm", "confirm|complete|finish", `${AGREE}|done|completed|finished|end`),
  verb("send", "send|submit", "resend|post|email|upload|forward"),
  verb("pay", "pay", MONEY),
  verb("buy", "buy", MONEY),
  verb("subscribe", "subscribe", "sign up|subscription|follow|register|listen"),
  verb("transfer", "transfer", "move|send"),
  verb("refund", "refund", "return"),
  verb("donate", "donate", "donation"),
  verb("add", "add", "create|new|insert"),
  verb("keep", "keep", "retain|stay|preserve|remain"),
  verb("view", "view|show", "see|display|preview|open"),

  anywhere("objects", "account", "account", "profile|user|invoice|bill"),
  anywhere("objects", "subscription", "subscription|membership", "subscri|plan|member"),
  anywhere("objects", "order", "orders?", "purchase|checkout"),
  anywhere("objects", "booking", "bookings?|reservations?", "book|reserv"),
  anywhere("objects", "payment", "payments?", "pa[yi]|checkout|billing"),
  anywhere("objects", "purchase", "purchase", "buy|bought|shop|order"),
  anywhere("objects", "transfer", "transfers?|transactions?"),
  anywhere("objects", "ownership", "ownership|owner", "own"),
  anywhere("objects", "money", "money|funds", "coins|cash|balance"),
  anywhere("objects", "password", "password", "passphrase|passcode"),
  anywhere("objects", "2fa", "two factor|two step|multi factor", "2fa|mfa|2 step|2 factor|second factor"),
  anywhere("objects", "team", "team|organi[sz]ation", "organi"),
  anywhere("objects", "trash", "trash", "bin|cart|basket|waste"),
  anywhere("objects", "data", "data|database", "information|details|credentials|metadata"),
  anywhere("objects", "history", "history", "log|timeline"),
  anywhere("objects", "filter", "filters?"),
  anywhere("objects", "search", "search", "find|look|quer"),
  anywhere("objects", "cart", "cart|basket", "trash|bin"),
  anywhere("objects", "favourites", "favou?rites|wish ?lists?", "favou?rite|prefer"),

  label("yes", "yes|yes i m sure|ok|i understand"),
  label("confirm", "confirm", AGREE),
  label("continue", "continue|proceed", "next|resume"),
  label("apply"),
  label("accept", "accept|approve", AGREE),
  label("no", "no|no take me back|not now|back|go back|skip|undo|dismiss"),
  label("place order", "place order|complete order|confirm order|confirm purchase"),
  label("cancel subscription", "cancel subscription|confirm cancellation"),
  label("move to trash", "move to trash|empty trash"),
  label("sign out of all devices", "sign out (of )?(all|other) (devices|sessions)"),

  anywhere("prose", "are you sure", "are you sure|do you (really )?want", "sure|want|would you|really|confirm|0"),
  {
    ...anywhere(
      "prose",
      "cannot be undone",
      "(cannot|can t|can not) be (undone|recovered|reversed)",
      "undo|revers|recover|restor",
    ),
    holds: [
      anywhere("objects", "cannot", "cannot|can t|not", "n t|no\\b|never|without|un|in|fail"),
      anywhere("objects", "undo", "undo|undone|recovered|reversed", "revers|rever|recover|restor|cancel|back|return"),
    ],
  },
  anywhere("prose", "permanently", "permanently", "permanent|forever|irrevers|persist|always"),
  anywhere("prose", "successfully", "successfully", "succe|has been|have been|was|were|complete"),
  anywhere("prose", "delete", "delet\\w+|remov\\w+", `${LOSS}|eras|lost`),
  anywhere("prose", "cancel", "cancel\\w*", "revok|undo|abort|void|unsubscri"),
  anywhere("prose", "pay", "pay|be charged", "pa[yi]|charge|bill|fee|checkout"),
  anywhere("prose", "buy", "buy|purchase", "bought|shop|order"),
  anywhere("prose", "send", "send|transfer", "sent|submit|resend|mov|forward|ship"),
  anywhere("prose", "refund", "refund\\w*", "return"),
];
