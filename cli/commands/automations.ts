// From a job done once to one that is saved and scheduled.
import { type Command, Option } from "commander";
import type { AutomationSummary, RunRequest, Tiller } from "../../sdk/typescript/src/index.ts";
import { joinLines } from "../../src/api/mcp/answers.ts";
import { addBrowserCommand, CurrentBrowser } from "../current-browser.ts";
import { usageError } from "../exit-codes.ts";
import { allAutomations, automationNamed, oneNamed } from "../names.ts";
import { addCommand, repeatable } from "../options.ts";
import { note, show, table, toJson } from "../output.ts";
import { findService } from "../service.ts";
import { parsePairs } from "../values.ts";

const shellWord = (text: string): string => (/^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function scheduleText({ schedule, paused, next_run_at }: AutomationSummary): string {
  if (!schedule) return "";
  return `${schedule.cron} ${schedule.timezone ?? "UTC"}, ${paused ? "paused" : `next at ${next_run_at}`}`;
}

function savedText({
  id,
  name,
  version,
  inputs,
  trigger_url,
  secret,
}: AutomationSummary & { secret?: string }): string {
  const values = inputs.filter(({ required }) => required).map((input) => ` --var ${shellWord(input.name)}=...`);
  return joinLines(
    `saved ${id} "${name}", version ${version}`,
    `Run it with: tiller run ${shellWord(name)}${values.join("")}`,
    secret && `Its webhook: ${trigger_url}\nThe webhook's secret, shown only now: ${secret}`,
  );
}

async function save(client: Tiller, name: string, run: RunRequest, replace = false): Promise<AutomationSummary> {
  const taken = oneNamed(await allAutomations(client), name, "automation");
  if (!taken) return client.automations.create({ name, run });
  if (replace) return client.automations.update(taken.id, { run, version: taken.version });
  throw usageError(`An automation is named "${taken.name}" already. Add --replace to make this its next version.`);
}

function addScript(program: Command): void {
  const command = addBrowserCommand(
    program,
    "script",
    "Print what the browser has done as a script for `run`, or save it as an automation",
    "script --input customer='Alder Ltd' > job.json",
    "script --input month=May --save 'Monthly invoices'",
  )
    .option("--input <name=value>", "A value of this example that is to vary; it becomes {{name}}", repeatable)
    .option("--save <name>", "Save it as an automation")
    .option("--replace", "With --save: as the next version of the automation that has this name")
    .addOption(new Option("--run <id>", "Record a run that succeeded, and not a browser").conflicts("session"));
  command.action(async (options: { input?: string[]; save?: string; replace?: boolean; run?: string }) => {
    const { client } = findService();
    const body = { inputs: parsePairs(options.input) };
    const recorded = await (options.run === undefined
      ? client.browsers.attach(CurrentBrowser.of(command).id).script(body)
      : client.runs.script(options.run, body));
    for (const warning of recorded.warnings) note(`warning: ${warning}`);
    if (options.save === undefined) return show(command, recorded, () => toJson(recorded.run));
    const saved = await save(client, options.save, recorded.run, options.replace);
    show(command, { ...saved, warnings: recorded.warnings }, () => savedText(saved));
  });
}

function addSchedule(program: Command): void {
  const command = addCommand(
    program,
    "schedule <automation> <cron>",
    'Start an automation by itself at these times; "off" ends that',
    "schedule 'Monthly invoices' '0 7 1 * *' --timezone Europe/Berlin --var month=last",
    "schedule 'Tea price' '0 * * * *' --callback-url https://example.com/hook --notify price",
    "schedule 'Tea price' off",
  )
    .option("--timezone <name>", "UTC by default")
    .option("--var <name=value>", "Save a value for an input", repeatable)
    .option("--callback-url <url>", "Post each finished run there")
    .option("--notify <output>", "Call back only when this output has changed, or the run failed");
  command.action(async (name: string, cron: string, { timezone, var: pairs, callbackUrl, notify }) => {
    const { client } = findService();
    const { id, version, run, inputs } = await client.automations.get((await automationNamed(client, name)).id);
    const given = parsePairs(pairs);
    const stray = Object.keys(given).find((key) => !inputs.some((input) => input.name.split(/[.[]/)[0] === key));
    if (stray) throw usageError(`The automation has no input "${stray}". Run: tiller automations`);
    const variables = { ...(run.variables as object), ...given };
    const changed = await client.automations.update(id, {
      version,
      ...(/^\s*off\s*$/i.test(cron) ? { schedule: null } : { schedule: { cron, timezone }, paused: false }),
      ...((pairs || callbackUrl) && { run: { ...run, variables, callback_url: callbackUrl ?? run.callback_url } }),
      ...(notify && { notify: { on: "change", output: notify } }),
    });
    show(command, changed, () => `"${changed.name}": ${scheduleText(changed) || "no schedule"}`);
  });
}

export function addAutomationCommands(program: Command): void {
  addScript(program);
  addSchedule(program);
  addCommand(program, "automations", "List automations, with their inputs and schedules", "automations").action(
    async (_, command: Command) => {
      const automations = await allAutomations(findService().client);
      const inputsOf = ({ inputs }: AutomationSummary): string => inputs.map(({ name }) => name).join(",");
      show(command, { automations }, () =>
        table(automations.map((one) => [one.id, one.name, inputsOf(one), scheduleText(one)])),
      );
    },
  );
}
