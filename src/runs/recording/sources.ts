// Fetches the example that a script is to be made of.
import type { Caller } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { RecordedScript } from "../../protocol/runs.ts";
import type { Variables } from "../../protocol/verbs.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt, unwrap } from "../../runtime/outcome.ts";
import { describeSession, sessionStub } from "../../runtime/session-stub.ts";
import { schedulerOf } from "../scheduler-stub.ts";
import { withExtractors } from "./extractions.ts";
import { recordScript } from "./record.ts";

export async function scriptOfSession(
  env: Env,
  caller: Caller,
  id: string,
  inputs?: Variables,
): Promise<RecordedScript> {
  const example = unwrap(await sessionStub(env, caller.accountId, id).example(caller));
  // Another key may have brought a credential meanwhile.
  const session = await describeSession(env, caller, id);
  if ((example.entries[0]?.seq ?? 1) > 1)
    throw new TillerError("too_large", "The session has done too much for one script. Do the job in a new session.");
  return recordScript(
    { ...example, entries: await withExtractors(env, caller, session, example.entries, inputs) },
    inputs,
  );
}

/** The run's variables are its inputs, beside any that are given. */
export async function scriptOfRun(env: Env, caller: Caller, id: string, inputs?: Variables): Promise<RecordedScript> {
  const example = unwrap(await schedulerOf(env, caller.accountId).exampleOfRun(id));
  const given = new Set(Object.values(inputs ?? {}).map(String));
  const variables = Object.entries(example.variables).filter(([, value]) => !given.has(String(value)));
  const all = { ...Object.fromEntries(variables), ...inputs };
  // The pages stay with the run's browser, for a day.
  const { session_id } = unwrap(await schedulerOf(env, caller.accountId).describeRun(id));
  const session = await attempt(() => describeSession(env, caller, session_id ?? ""), caller.requestId);
  const entries = session.ok ? await withExtractors(env, caller, session.value, example.entries, all) : example.entries;
  return recordScript({ ...example, entries }, all);
}
