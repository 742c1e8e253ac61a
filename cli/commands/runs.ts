import fs from "node:fs";
import { type Command, Option } from "commander";
import type { RunAccepted, Tiller } from "../../sdk/typescript/src/index.ts";
import { joinLines } from "../../src/api/mcp/answers.ts";
import { requests, without } from "../declarations.ts";
import { usageError } from "../exit-codes.ts";
import { fileIdOf } from "../files.ts";
import { addDownloadOption, followRun, runText, saveFiles, stepLine } from "../follow-run.ts";
import { allAutomations, automationNamed, withCredentialIds } from "../names.ts";
import { addCommand, addFields, kebabCase, repeatable } from "../options.ts";
import { note, show, table } from "../output.ts";
import { readSecret } from "../secret-input.ts";
import { findService } from "../service.ts";
import { parseJson, parsePair, parsePairs, readText, type Values } from "../values.ts";

/** A run's body; or a script alone; or what `script --json` printed. */
function bodyIn(file: string): Values {
  const content = parseJson(readText(file), file);
  if (Array.isArray(content)) return { script: content };
  if (typeof content !== "object" || content === null) throw usageError(`${file} holds neither a run nor a script.`);
  return ("run" in content ? content.run : content) as Values;
}

const isFile = (job: string): boolean => job === "-" || (fs.existsSync(job) && !fs.statSync(job).isDirectory());

/** Each `--file name=path` is uploaded, and its id is the variable's value. */
async function inputsOf(client: Tiller, command: Command): Promise<{ variables: Values; fileIds: string[] }> {
  const { var: pairs, file: files = [] } = command.opts<{ var?: string[]; file?: string[] }>();
  const [variables, fileIds] = [parsePairs([...(pairs ?? []), ...files]), [] as string[]];
  for (const [name, file] of files.map(parsePair)) {
    fileIds.push(await fileIdOf(client, String(file)));
    variables[name] = fileIds.at(-1);
  }
  return { variables, fileIds };
}

async function prepareRun(
  client: Tiller,
  command: Command,
  job: string | undefined,
  fields: Values,
): Promise<{ path: string; body: Values }> {
  if (job === undefined && !fields.goal) throw usageError("Name a file or an automation, or give --goal.");
  if (job === undefined || isFile(job)) {
    const body = { ...(job && bodyIn(job)), ...(await withCredentialIds(client, fields)) } as Values;
    const { variables, fileIds } = await inputsOf(client, command);
    if (fileIds.length > 0) body.file_ids = [...((body.file_ids ?? []) as string[]), ...fileIds];
    return { path: "/v1/runs", body: { ...body, variables: { ...(body.variables as Values), ...variables } } };
  }
  const { file_ids = [], ...others } = fields;
  const { id } = await automationNamed(client, job, "file or automation");
  const [stray] = Object.keys(others);
  if (stray) throw usageError(`An automation runs with its saved options, so it takes no --${kebabCase(stray)}.`);
  const { variables, fileIds } = await inputsOf(client, command);
  const body = { variables, file_ids: [...(file_ids as string[]), ...fileIds] };
  return { path: `/v1/automations/${id}/runs`, body };
}

function addRun(program: Command): void {
  const command = addCommand(
    program,
    "run [file|automation]",
    "Run a script's file, an automation or a goal; wait, and print the result",
    "run 'Monthly invoices' --var month=May --download invoices",
    "run job.json --var item=tea --json",
    "run --url https://example.com --goal 'find the cheapest tea'",
  )
    .option("--var <name=value>", `An input; a list is name:='["a", "b"]'`, repeatable)
    .option("--file <name=path>", "An input that is a local file to upload", repeatable)
    .option("--no-wait", "Print the run's id as soon as it is queued");
  addDownloadOption(command);
  const fields = addFields(command, without(requests.runRequest, "script", "variables"), "For a file or a goal:");
  command.action(async (job: string | undefined) => {
    const { client } = findService();
    const request = await prepareRun(client, command, job, fields());
    const start = async (): Promise<RunAccepted> => {
      const accepted = await client.request<RunAccepted>("POST", request.path, { body: request.body });
      if (accepted.callback_secret) note(`The callback's secret, shown only now: ${accepted.callback_secret}`);
      return accepted;
    };
    if (command.opts().wait) return followRun(command, client, start);
    const accepted = await start();
    show(command, accepted, () => accepted.id);
  });
}

function addRuns(program: Command): void {
  const description = "List runs, newest first, or show one with its steps";
  const command = addCommand(program, "runs [id]", description, "runs --status failed", "runs run_1a2b --wait");
  addDownloadOption(command).option("--wait", "Wait for it as `run` does");
  const fields = addFields(command, requests.runListQuery);
  command.action(async (id: string | undefined) => {
    const { client } = findService();
    if (id !== undefined) {
      if (command.opts().wait) return followRun(command, client, () => client.runs.get(id));
      const run = await client.runs.get(id);
      const saved = await saveFiles(command, client, run);
      return show(command, run, () => joinLines(runText(run, saved), ...run.steps.map(stepLine)));
    }
    const [list, automations] = await Promise.all([client.runs.list(fields()), allAutomations(client)]);
    const names = new Map(automations.map(({ id, name }) => [id, name]));
    const rows = list.runs.map(({ id, status, created_at, automation_id, error }) => [
      id,
      status,
      created_at.replace(/\.\d+/, ""),
      names.get(automation_id ?? "") ?? "",
      error?.code ?? "",
    ]);
    show(command, list, () => table(rows));
    if (list.has_more) note(`There are more. Go on with --before ${list.runs.at(-1)?.id}`);
  });
}

function addResume(program: Command): void {
  const command = addCommand(
    program,
    "resume <id> [value]",
    "Answer a run that is waiting, and wait for its result. With no answer given, it is read from standard input",
    "resume run_1a2b 481516",
    "resume run_1a2b --approve",
  )
    .option("--approve", "Let the withheld step through, or hand a challenge back")
    .addOption(new Option("--decline", "End the run").conflicts("approve"));
  addDownloadOption(command).action(async (id: string, value: string | undefined, { approve, decline }) => {
    const { client } = findService();
    const body = approve || decline ? { approve: !decline, value } : { value: value ?? (await readSecret("Answer")) };
    await followRun(command, client, () => client.runs.resume(id, body));
  });
}

export function addRunCommands(program: Command): void {
  addRun(program);
  addRuns(program);
  addResume(program);
  addCommand(program, "cancel <id>", "Stop a run", "cancel run_1a2b").action(
    async (id: string, _, command: Command) => {
      const run = await findService().client.runs.cancel(id);
      show(command, run, () => `${run.status} ${run.id}`);
    },
  );
}
