// Taking text, data and files from a page.
import type { Command } from "commander";
import type { ExtractAnswer, Tiller } from "../../sdk/typescript/src/index.ts";
import { addBrowserCommand, CurrentBrowser } from "../current-browser.ts";
import { type Field, requests, without } from "../declarations.ts";
import { usageError } from "../exit-codes.ts";
import { saveIn, writeTo } from "../files.ts";
import { withCredentialIds } from "../names.ts";
import { addCommand, addFields, kebabCase } from "../options.ts";
import { note, show, toJson } from "../output.ts";
import { findService } from "../service.ts";
import type { Values } from "../values.ts";

const BROWSER_HEADING = "Its browser:";
const creationFields = without(requests.browserOptions, "url");
const ownFields = (fields: Field[]): Field[] => without(fields, ...creationFields.map(({ name }) => name));

async function download(client: Tiller, id: string, out: string | undefined): Promise<string> {
  const [{ filename }, bytes] = await Promise.all([client.files.get(id), client.files.content(id)]);
  return out ? writeTo(out, bytes) : saveIn(".", filename, bytes);
}

function addRead(program: Command): void {
  const command = addCommand(
    program,
    "read [url]",
    "Print a page or a PDF as Markdown, in a browser of its own",
    "read https://example.com --main-only",
    "read https://example.com --format screenshot --out page.jpg",
  ).option("--out <file>", "Write it to this file");
  const fields = addFields(command, without(ownFields(requests.readRequest), "url"));
  const creation = addFields(command, creationFields, BROWSER_HEADING);
  command.action(async (url: string | undefined, { out }: { out?: string }) => {
    const request: Values = { ...fields(), url };
    if (!url && !request.file_id) throw usageError("Give a URL. For the current browser's page, run: tiller text");
    const { client } = findService();
    const answer = await client.read({ ...request, ...(await withCredentialIds(client, creation())) });
    const { file, content = "", truncated } = answer;
    const saved = file ? await download(client, file.id, out) : out && writeTo(out, Buffer.from(content));
    show(command, { ...answer, saved }, () => saved ?? content);
    if (truncated && !file)
      note(`There is more. Read on with --offset ${Number(request.offset ?? 0) + content.length}.`);
  });
}

function extractInPlace(browser: CurrentBrowser, fields: Values): Promise<ExtractAnswer> {
  const spelling = (name: string): string => {
    const field = requests.extractRequest.find((known) => kebabCase(known.name) === kebabCase(name));
    if (field) return field.name;
    throw usageError(`--${kebabCase(name)} is for a browser of its own. Give --url too.`);
  };
  const request = Object.fromEntries(Object.entries(fields).map(([name, value]) => [spelling(name), value]));
  return browser.client.sessions.attach(browser.id).extract(request);
}

function addExtract(program: Command): void {
  const command = addBrowserCommand(
    program,
    "extract [instruction]",
    "Print data from the current page, or from --url, as JSON; needs a model or an extractor",
    "extract 'each product with its price'",
    "extract --url https://example.com --schema product.json",
  );
  const source = requests.extractRequest.filter(({ name }) => name === "source");
  const fields = addFields(command, [...without(ownFields(requests.extractOnceRequest), "instruction"), ...source]);
  const creation = addFields(command, creationFields, "With --url, its browser:");
  command.action(async (instruction: string | undefined) => {
    const request: Values = { ...fields(), ...creation(), instruction };
    const { client } = findService();
    const answer =
      "url" in request || "file_id" in request
        ? await client.extract(await withCredentialIds(client, request))
        : await extractInPlace(await CurrentBrowser.inUse(command), request);
    show(command, answer, () => toJson(answer.data));
    for (const { path, reason } of answer.warnings ?? []) note(`warning: ${path}: ${reason}`);
    if (answer.truncated) note("warning: part of the page went unread.");
  });
}

export function addReadingCommands(program: Command): void {
  addRead(program);
  addExtract(program);
  addCommand(
    program,
    "download <id> [file]",
    "Save a download or another file",
    "download file_1a2b report.csv",
  ).action(async (id: string, out: string | undefined, _, command: Command) => {
    const file = await download(findService().client, id, out);
    show(command, { file }, () => file);
  });
}
