import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

/** Settings arrive as text. Under `npm start`, every environment variable with one of these names is passed on. */
type SettingName =
  | `TILLER_${string}`
  | `MODEL_${string}`
  | `SOVEREIGN_MODEL_${string}`
  | `UPSTASH_REDIS_REST_${string}`
  | "ALLOW_PRIVATE_NETWORK";

export type Settings = { readonly [Name in SettingName]?: string };

/** The objects' methods are declared beside the code that calls them, so that this file imports none of their classes. */
interface Bindings {
  BROWSER: Fetcher;
  /** Absent locally. */
  AI?: Ai;
  SESSIONS: DurableObjectNamespace;
  ACCOUNTS: DurableObjectNamespace;
  WORKSPACES: DurableObjectNamespace;
  FILES: R2Bucket;
  RUNS: Workflow;
}

/** The settings, and only the bindings that a part needs. */
export type EnvWith<Name extends keyof Bindings> = Settings & Pick<Bindings, Name>;

export type Env = EnvWith<keyof Bindings>;

/** An object's methods as its callers see them. The runtime's own stub type drops answers that hold `unknown`. */
export type Stub<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...input: infer Input) => infer Output
    ? (...input: Input) => Promise<Awaited<Output>>
    : never;
};

/** A setting without stray spaces; undefined when it is unset or blank. */
export function setting(env: Settings, name: SettingName): string | undefined {
  return String(env[name] ?? "").trim() || undefined;
}

export function flagSetting(env: Settings, name: SettingName): boolean {
  const value = setting(env, name)?.toLowerCase() ?? "false";
  if (["true", "1", "yes"].includes(value)) return true;
  if (["false", "0", "no"].includes(value)) return false;
  throw new TillerError("unavailable", `The setting ${name} must be "true" or "false".`);
}

/** The deadline of a call that names none. It ends a little early, so that the answer arrives within the limit. */
export function callTimeoutMs(env: Settings): number {
  const milliseconds = Number(setting(env, "TILLER_CALL_TIMEOUT_MS") ?? LIMITS.callMs - 500);
  if (milliseconds >= 1000 && milliseconds <= LIMITS.callMs) return milliseconds;
  throw new TillerError("unavailable", "The setting TILLER_CALL_TIMEOUT_MS must be a number from 1000 to 30000.");
}
