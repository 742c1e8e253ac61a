import type { Command } from "commander";
import { usageError } from "../exit-codes.ts";
import { oneNamed } from "../names.ts";
import { addCommand, repeatable } from "../options.ts";
import { print, show, toJson } from "../output.ts";
import { readSecret } from "../secret-input.ts";
import { findService } from "../service.ts";
import { jsonOrFile } from "../values.ts";

function addCredential(program: Command): void {
  const command = addCommand(
    program,
    "credential <name>",
    "Save or change a password, read from standard input, and print its placeholder",
    "credential 'Shop login' --origin https://example.com",
    "credential 'Shop login' --origin https://example.com < password.txt",
  ).requiredOption("--origin <origin>", "A site on which it may be typed", repeatable);
  command.action(async (name: string, { origin }: { origin: string[] }) => {
    const { credentials } = findService().client;
    const earlier = oneNamed(await credentials.list(), name, "credential");
    const fields = { value: await readSecret("Password"), allowed_origins: origin };
    if (!fields.value) throw usageError("Standard input held no password.");
    const saved = await (earlier ? credentials.update(earlier.id, fields) : credentials.create({ name, ...fields }));
    show(command, saved, () => saved.placeholder);
  });
}

export function addAccountCommands(program: Command): void {
  addCredential(program);
  addCommand(
    program,
    "api <method> <path> [json|file]",
    "Call any JSON route",
    "api GET /v1/usage",
    `api POST /v1/keys '{"name": "Reader", "scopes": ["read"]}'`,
  ).action(async (method: string, path: string, content: string | undefined) => {
    if (!/^(GET|POST|PUT|PATCH|DELETE)$/i.test(method))
      throw usageError("The method is GET, POST, PUT, PATCH or DELETE.");
    if (/^GET$/i.test(method) && content !== undefined) throw usageError("GET takes no body. Put a query in the path.");
    const body = content === undefined ? undefined : (jsonOrFile(content, "The body") as object);
    print(toJson(await findService().client.request(method, path, { body })));
  });
}
