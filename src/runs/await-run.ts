import type { RunInfo } from "../protocol/runs.ts";
import type { Env } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import { schedulerOf } from "./scheduler-stub.ts";

export const isUnderWay = ({ status }: Pick<RunInfo, "status">): boolean => status === "queued" || status === "running";

/** The run as soon as it is no longer under way, or as it is after so long. A reset object needs a second call. */
export async function awaitRun(env: Env, accountId: string, id: string, seconds = 0): Promise<RunInfo> {
  const until = Date.now() + seconds * 1000;
  const ask = async (): ReturnType<ReturnType<typeof schedulerOf>["describeRun"]> =>
    schedulerOf(env, accountId).describeRun(id, until - Date.now());
  return unwrap(await ask().catch(ask));
}
