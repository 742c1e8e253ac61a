// Waiting for a run, and saying what came of it.
import type { Command } from "commander";
import { type RunAccepted, type RunInfo, type RunStep, type Tiller, TillerError } from "../sdk/typescript/src/index.ts";
import { joinLines } from "../src/api/mcp/answers.ts";
import { EXIT } from "./exit-codes.ts";
import { saveIn } from "./files.ts";
import { note, show, showsProgress } from "./output.ts";

const STEP_POLL_SECONDS = 0.5;

export const addDownloadOption = (command: Command): Command =>
  command.option("--download <folder>", "Save the run's files there");

export function stepLine({ index, type, description, status }: RunStep): string {
  return `${String(index + 1).padStart(3)} ${status} ${description ?? type}`;
}

async function watchSteps(client: Tiller, id: string): Promise<RunInfo> {
  for (let shown = 0; ; ) {
    const run = await client.request<RunInfo>("GET", `/v1/runs/${id}`, { query: { wait: STEP_POLL_SECONDS } });
    for (const step of run.steps.slice(shown)) {
      if (step.status === "running") break;
      note(stepLine(step));
      shown++;
    }
    if (run.status !== "queued" && run.status !== "running") return run;
  }
}

/** Ctrl+C cancels the run, also while the call that starts it is on its way. */
async function awaitRun(client: Tiller, start: () => Promise<RunAccepted>): Promise<RunInfo> {
  process.once("SIGINT", () => {
    starting
      .then(({ id }) => client.runs.cancel(id))
      .then(({ status, id }) => note(`${status} ${id}`))
      .catch(() => note("The run may be going on. Run: tiller runs"))
      .finally(() => process.exit(EXIT.interrupted));
    // The wait below ends as soon as the run is cancelled, and must not report that as a failure.
    isInterrupted = true;
  });
  let isInterrupted = false;
  const starting = start();
  const { id } = await starting;
  try {
    const run = await (showsProgress() ? watchSteps(client, id) : client.runs.wait(id));
    return isInterrupted ? new Promise(() => {}) : run;
  } catch (error) {
    if (!(error instanceof TillerError)) throw error;
    // To start it again would do the job twice.
    const message = `${error.message} The run may be going on. Run: tiller runs ${id}`;
    throw new TillerError(error.code, message, { details: { effect: "unknown", run_id: id } });
  }
}

const valueText = (value: unknown): string =>
  typeof value === "string" && !value.includes("\n") ? value : JSON.stringify(value);

/** After an action, `output` is merely the page. */
function resultsOf({ outputs, output }: RunInfo): [string, unknown][] {
  const isPage = typeof output === "object" && output !== null && "frame_id" in output;
  const named = Object.entries(outputs);
  return named.length > 0 || isPage || output === null || output === undefined ? named : [["output", output]];
}

export function runText(run: RunInfo, saved: string[] = []): string {
  const { id, status, steps, error, waiting, files, warnings } = run;
  const failed = error && steps.findLast(({ ok }) => !ok);
  const answer = waiting?.reason === "ask" ? "VALUE" : "--approve";
  return joinLines(
    `${status} ${id}`,
    failed && `at step ${failed.index + 1}: ${failed.description ?? failed.type}`,
    error && `${error.code}: ${error.message}`,
    waiting?.prompt,
    ...(waiting?.values ?? []).map(({ label, value }) => `  ${label}: ${value}`),
    waiting && `Answer with: tiller resume ${id} ${answer}${waiting.resume_url ? `\nor at ${waiting.resume_url}` : ""}`,
    ...resultsOf(run).map(([name, value]) => `${name}: ${valueText(value)}`),
    ...files.map((file, at) => `file ${file.id} ${saved[at] ?? file.filename}`),
    ...warnings.map((warning) => `warning: ${warning}`),
    ...steps.flatMap((step) => step.warnings ?? []).map(({ path, reason }) => `warning: ${path}: ${reason}`),
  );
}

export async function saveFiles(command: Command, client: Tiller, { files }: RunInfo): Promise<string[]> {
  const folder: string | undefined = command.opts().download;
  const saved: string[] = [];
  if (folder)
    for (const { id, filename } of files) saved.push(saveIn(folder, filename, await client.files.content(id)));
  return saved;
}

function exitCodeOfRun({ status, error }: RunInfo): number {
  if (status === "succeeded") return 0;
  if (status === "waiting") return EXIT.waiting;
  const mayHaveActed = error?.code === "outcome_unknown" || error?.details?.effect === "unknown";
  return mayHaveActed ? EXIT.unknown : EXIT.failed;
}

export async function followRun(command: Command, client: Tiller, start: () => Promise<RunAccepted>): Promise<void> {
  const run = await awaitRun(client, start);
  const saved = await saveFiles(command, client, run).catch((error: Error) => {
    note(`The files were not saved: ${error.message} Try: tiller runs ${run.id} --download FOLDER`);
    return undefined;
  });
  show(command, run, () => runText(run, saved));
  process.exitCode = exitCodeOfRun(run) || (saved ? 0 : EXIT.failed);
}
