// Fetches the example that a script is to be made of.
import type { Caller } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { RecordedScript } from "../../protocol/runs.ts";
import type { Variables } from "../../protocol/verbs.ts";
import type { Env } from "../../runtime/env.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { describeSession, sessionStub } from "../../runtime/session-stub.ts";
import { schedulerOf } from "../scheduler-stub.ts";
import { recordScript } from "./record.ts";

export async function scriptOfSession(
  env: Env,
  caller: Caller,
  id: string,
  inputs?: Variables,
): Promise<RecordedScript> {
  const example = unwrap(await sessionStub(env, caller.accountId, id).example(caller));
  // Another key may have brought a credential meanwhile.
  await describeSession(env, caller, id);
  if ((example.entries[0]?.seq ?? 1) > 1)
    throw new TillerError("too_large", "The session has done too much for one script. Do the job in a new session.");
  return recordScript(example, inputs);
}

/** The run's variables are its inputs, beside any that are given. */
export async function scriptOfRun(env: Env, caller: Caller, id: string, inputs?: Variables): Promise<RecordedScript> {
  const example = unwrap(await schedulerOf(env, caller.accountId).exampleOfRun(id));
  const given = new Set(Object.values(inputs ?? {}).map(String));
  const variables = Object.entries(example.variables).filter(([, value]) => !given.has(String(value)));
  return recordScript(example, { ...Object.fromEntries(variables), ...inputs });
}
