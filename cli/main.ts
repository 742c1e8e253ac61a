import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { TillerError } from "../sdk/typescript/src/index.ts";
import { joinLines } from "../src/api/mcp/answers.ts";
import { addAccountCommands } from "./commands/account.ts";
import { addActionCommands } from "./commands/actions.ts";
import { addAutomationCommands } from "./commands/automations.ts";
import { addBrowserCommands } from "./commands/browser.ts";
import { addReadingCommands } from "./commands/reading.ts";
import { addRunCommands } from "./commands/runs.ts";
import { addDoctor } from "./doctor/doctor.ts";
import { EXIT, EXIT_HELP, exitCodeOf, usageError } from "./exit-codes.ts";
import { kebabCase } from "./options.ts";
import { note, print, startProgress, stopProgress, toJson } from "./output.ts";
import { setPackageRoot } from "./service.ts";

const AFTER_HELP = `
Examples:
  tiller open https://example.com
  tiller type e4 'green tea' --submit
  tiller script --input item='green tea' --save Search
  tiller run Search --var item=coffee

Commands go to TILLER_BASE_URL with TILLER_API_KEY, or else to the local service.

${EXIT_HELP}`;

function programWith(serve: () => void): Command {
  const program = new Command("tiller")
    .description("A browser for agents and scripts. With no command, it serves.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", AFTER_HELP)
    .hook("preAction", (_, command) => void (command.name() === "serve" || startProgress()));
  addBrowserCommands(program.commandsGroup("A browser:"));
  addActionCommands(program.commandsGroup("Actions, which print what changed:"));
  addReadingCommands(program.commandsGroup("Reading:"));
  addAutomationCommands(program.commandsGroup("Jobs:"));
  addRunCommands(program);
  addAccountCommands(program.commandsGroup("The service:"));
  addDoctor(program);
  program.command("serve").description("Serve on this machine, as with no command").action(serve);
  return program.helpCommand(true);
}

const ADVICE: Partial<Record<TillerError["code"], string>> = {
  session_closed: "Run: tiller open URL",
  connection_failed: "Is it running? `npm start` serves; TILLER_BASE_URL names another service.",
};

function adviceFor({ code, details, cause }: TillerError): string | undefined {
  if (details.effect === "done") return "The step was done, so do not repeat it.";
  if (details.effect === "unknown") return "It may have had its effect. Look before you repeat it.";
  return code === "connection_failed" && !cause ? undefined : ADVICE[code];
}

function asFailure(error: unknown, command: string | undefined): TillerError {
  if (error instanceof TillerError) return error;
  const { message } = error as Error;
  if (!(error instanceof CommanderError)) return new TillerError("internal", message);
  const help = error.code === "commander.unknownCommand" || command?.startsWith("-") ? "" : `${command} `;
  return usageError(`${message.replace(/^error: /, "")}\nSee: tiller ${help}--help`);
}

export async function main(words: string[], { serve, root }: { serve(): void; root: string }): Promise<void> {
  setPackageRoot(root);
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => process.exit());
  // The command may come after --json, and may be spelled as in the API.
  const [first = "", ...rest] = words[0] === "--json" && words[1] ? [words[1], "--json", ...words.slice(2)] : words;
  const command = first.startsWith("-") ? first : kebabCase(first.toLowerCase());
  try {
    await programWith(serve).parseAsync([command, ...rest], { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError && /^commander\.(help|version)/.test(thrown.code)) {
      process.exitCode = thrown.exitCode && EXIT.usage;
      return;
    }
    const error = asFailure(thrown, command);
    const { code, message, requestId: request_id, details } = error;
    if (rest.includes("--json")) print(toJson({ error: { code, message, request_id, details } }));
    else note(joinLines(`tiller: ${code}: ${message}`, adviceFor(error)));
    process.exitCode = exitCodeOf(error);
  } finally {
    stopProgress();
  }
}
