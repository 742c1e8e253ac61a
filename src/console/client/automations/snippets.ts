// The call of an automation, as code to paste. Values are quoted for each language, and the key is never in it.
import { shellWord } from "../../../text/shell-word.ts";

export interface Call {
  origin: string;
  id: string;
  variables: Record<string, unknown>;
}

function pythonValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(pythonValue).join(", ")}]`;
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, inner]) => `${JSON.stringify(name)}: ${pythonValue(inner)}`)
    .join(", ")}}`;
}

export const SNIPPETS: Record<string, (call: Call) => string> = {
  curl: ({ origin, id, variables }) => `curl ${shellWord(`${origin}/v1/automations/${id}/runs?wait=60`)} \\
  -H "Authorization: Bearer $TILLER_API_KEY" \\
  -d ${shellWord(JSON.stringify({ variables }))}`,

  TypeScript: ({ origin, id, variables }) => `import { Tiller } from "@tiller/sdk";

const client = new Tiller({ baseUrl: "${origin}" });
const run = await client.automations.run("${id}", ${JSON.stringify(variables, null, 2)});
console.log(run.status, run.error ?? run.output);`,

  Python: ({ origin, id, variables }) => `from tiller import Tiller

with Tiller(base_url="${origin}") as client:
    run = client.automations.run("${id}", ${pythonValue(variables)})
    print(run["status"], run["error"] or run["output"])`,
};
