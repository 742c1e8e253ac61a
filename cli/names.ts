// Things that a person knows by name, and the API by id.
import { type AutomationSummary, type Tiller, TillerError } from "../sdk/typescript/src/index.ts";
import { usageError } from "./exit-codes.ts";
import type { Values } from "./values.ts";

type Named = { id: string; name: string };

const folded = (name: string): string => name.trim().replace(/\s+/g, " ").toLowerCase();

/** Undefined if there is none. */
export function oneNamed<Item extends Named>(items: Item[], wanted: string, kind: string): Item | undefined {
  const matches = items.filter(({ id, name }) => id === wanted.trim() || folded(name) === folded(wanted));
  if (matches.length <= 1) return matches[0];
  throw usageError(`Several ${kind}s are named "${wanted}". Give an id: ${matches.map(({ id }) => id).join(", ")}.`);
}

export async function allAutomations(client: Tiller): Promise<AutomationSummary[]> {
  const all: AutomationSummary[] = [];
  for (;;) {
    const { automations, has_more } = await client.automations.list({ limit: 1000, before: all.at(-1)?.id });
    all.push(...automations);
    if (!has_more) return all;
  }
}

export async function automationNamed(client: Tiller, wanted: string, kind = "automation"): Promise<AutomationSummary> {
  const found = oneNamed(await allAutomations(client), wanted, "automation");
  if (found) return found;
  throw new TillerError("not_found", `There is no ${kind} "${wanted}". Run: tiller automations`);
}

/** `credential_ids` may hold names. */
export async function withCredentialIds(client: Tiller, body: Values): Promise<Values> {
  const given = (body.credential_ids ?? []) as string[];
  if (given.every((id) => id.startsWith("cred_"))) return body;
  const all = await client.credentials.list();
  const byPlaceholder = all.map(({ id, placeholder }) => ({ id, name: placeholder.replace(/^.*:|}+$/g, "") }));
  const idOf = (wanted: string): string => {
    const found = oneNamed(all, wanted, "credential") ?? oneNamed(byPlaceholder, wanted, "credential");
    if (found) return found.id;
    throw new TillerError("not_found", `There is no credential "${wanted}". Save it with: tiller credential`);
  };
  return { ...body, credential_ids: given.map(idOf) };
}
