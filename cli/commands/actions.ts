// A command for each of the service's actions, and `act`.
import type { Command } from "commander";
import type { FindResult, Outcome, TextResult } from "../../sdk/typescript/src/index.ts";
import { actText, matchesText, pageText } from "../../src/api/mcp/answers.ts";
import { addBrowserCommand, CurrentBrowser } from "../current-browser.ts";
import { type ActionDeclaration, actions, type Field, requests, without } from "../declarations.ts";
import { EXIT, usageError } from "../exit-codes.ts";
import { fileIdOf } from "../files.ts";
import { addFields, helpOf, kebabCase, repeatable } from "../options.ts";
import { note, show } from "../output.ts";
import { parsePair, parsePairs, parseTwo, parseValue, type Values } from "../values.ts";

/** An action that is not listed gets an example made of its arguments' names. */
const EXAMPLES: Record<string, string[]> = {
  click: ["e12", "e12 --count 2", "e12 --modifiers Control"],
  hover: ["e12"],
  type: ["e4 'green tea' --submit", "e5 '{{secret:shop_login}}'", "e6 -- -5"],
  select: ["e7 Germany"],
  press: ["Escape", "Enter --ref e4"],
  scroll: ["600", "-600 --ref e9"],
  click_at: ["320 240"],
  insert_text: ["'more words'"],
  wait: ["--text 'Order placed'", "--ms 500"],
  navigate: ["https://example.com/orders"],
  dialog_policy: ["accept"],
  find: ["--role link --name invoice"],
  text: ["--format markdown"],
  upload: ["e8 report.pdf"],
  drag: ["e3 e9 --position after"],
  drag_at: ["100,200 300,200"],
  check: ["e6", "e6 false"],
  fill: ["e4='Alder Ltd' e7=Germany e6=true --submit"],
};

/** Arguments that are written otherwise than their schema suggests. */
const SPELLINGS: Record<string, { usage: string; help: string; parse(words: string[]): unknown }> = {
  checked: {
    usage: "[checked]",
    help: "true by default",
    parse: ([word = "true"]) => parseValue({ type: "boolean" }, word, "checked"),
  },
  fields: {
    usage: "<ref=value...>",
    help: `Several options of one list are written ref:='["a", "b"]'`,
    parse: (words) => words.map(parsePair).map(([ref, value]) => ({ ref, value })),
  },
  points: {
    usage: "<x,y...>",
    help: "In the viewport",
    parse: (words) => words.map((word) => parseTwo(word, ["x", "y"], "100,200")),
  },
  file_ids: { usage: "<file...>", help: "Local files, or ids of files on the service", parse: (words) => words },
};

function usageOf({ name, schema, isRequired }: Field): string {
  const word = kebabCase(name) + (schema.type === "array" ? "..." : "");
  return SPELLINGS[name]?.usage ?? (isRequired ? `<${word}>` : `[${word}]`);
}

function parseArgument({ name, schema }: Field, given: string | string[] | undefined): unknown {
  const words = given === undefined ? [] : [given].flat();
  if (SPELLINGS[name]) return SPELLINGS[name].parse(words);
  const values = words.map((word) => parseValue(schema.items ?? schema, word, kebabCase(name)));
  return schema.type === "array" ? values : values[0];
}

function exitAfter(outcome: Outcome | undefined): void {
  if (outcome) process.exitCode = outcome.verdict === "unknown" ? EXIT.unknown : EXIT.failed;
}

async function stageFiles({ client, id }: CurrentBrowser, files: string[]): Promise<string[]> {
  const file_ids: string[] = [];
  for (const file of files) file_ids.push(await fileIdOf(client, file));
  await client.browsers.attach(id).update({ file_ids });
  return file_ids;
}

function showReading(command: Command, result: FindResult | TextResult, offset = 0): void {
  show(command, result, () => ("matches" in result ? matchesText(result) : result.text));
  if ("matches" in result && result.total === 0) process.exitCode = EXIT.element;
  if ("text" in result && result.truncated)
    note(`${result.total} characters in all. Read on with --offset ${offset + result.text.length}.`);
}

function addAction(program: Command, { name, description, readOnly, positional, options }: ActionDeclaration): void {
  const word = kebabCase(name);
  const plainExample = positional.map((field) => field.name.toUpperCase()).join(" ");
  const examples = (EXAMPLES[name] ?? [plainExample]).map((rest) => `${word} ${rest}`.trim());
  const command = addBrowserCommand(program, word, description, ...examples);
  for (const field of positional) command.argument(usageOf(field), SPELLINGS[field.name]?.help ?? helpOf(field.schema));
  const fields = addFields(command, options);
  const view = addFields(command, readOnly ? [] : requests.observeFields, "The page afterwards:");
  command.action(async () => {
    const given = positional.map((field, at) => [field.name, parseArgument(field, command.processedArgs[at])]);
    const action: Values & { type: string } = { ...Object.fromEntries(given), ...fields(), type: name };
    const browser = await CurrentBrowser.inUse(command);
    if (readOnly) return showReading(command, await browser.read(action), action.offset as number | undefined);
    if (action.file_ids) action.file_ids = await stageFiles(browser, action.file_ids as string[]);
    const page = await browser.act({ diff: command.opts().json ? undefined : true, ...view(), ...action });
    show(command, page, () => pageText(page));
    exitAfter(page.outcome);
  });
}

function addAct(program: Command): void {
  const command = addBrowserCommand(
    program,
    "act [instruction]",
    "Carry out an instruction in plain words; needs a model",
    "act 'open the newest invoice'",
    "act 'search for {{item}}' --var item=tea",
  ).option("--var <name=value>", "A value for {{name}}", repeatable);
  const fields = addFields(command, without(requests.actRequest, "instruction", "variables"));
  command.action(async (instruction: string | undefined) => {
    const request = { ...fields(), instruction, variables: parsePairs(command.opts().var) };
    if (!instruction && !("steps" in request)) throw usageError("Give an instruction, or --steps.");
    const browser = await CurrentBrowser.inUse(command);
    const answer = await browser.client.sessions.attach(browser.id).act(request);
    // What the steps did must be shown even if the page cannot be read afterwards.
    const observation = command.opts().json ? undefined : await browser.observe().catch(() => undefined);
    show(command, answer, () => actText({ ...answer, observation }));
    const { withheld, details } = answer.steps.at(-1) ?? {};
    if (withheld?.approval) note(`To let this one step through, repeat with --approve ${withheld.approval}`);
    if (answer.steps.some(({ outcome }) => outcome?.verdict === "unknown") || details?.effect === "unknown")
      process.exitCode = EXIT.unknown;
    else if (!answer.ok) process.exitCode = withheld ? EXIT.refused : EXIT.failed;
  });
}

export function addActionCommands(program: Command): void {
  for (const action of actions) addAction(program, action);
  addAct(program);
}
