// What a job and an application are, and the words in which jobs are written.
import type { GateRisk } from "../../src/protocol/session.ts";

export type Values = Record<string, string>;

/** What an application holds, such as `"customer/Alder Ltd/email"`. What is empty or off has no entry. */
export type Facts = Record<string, string>;

/** The facts that differ, with null for one that has gone. */
export type Changes = Record<string, string | null>;

export interface Target {
  role: string;
  name?: string;
  row?: string;
  nth?: number;
  contains?: boolean;
}

/** An item of a script. Its texts may hold `{{variables}}`. */
export interface Step {
  action: { type: string; [parameter: string]: unknown };
  target?: Target;
}

export interface Job<Given extends Values = Values> {
  name: string;
  /** The path of its first page. */
  start: string;
  signedOut?: boolean;
  risks?: GateRisk[];
  steps: Step[];
  /** A value called `file` is the name of a file to stage, and stands for its id in the steps. */
  values: [Given, Given, Given];
  /** Put over the first values, these make input that the application turns down. */
  turnedDown?: Partial<Given>;
  /** How many steps follow the one that submits that input, if any do. */
  stepsAfterSubmit?: number;
  /** Put over the first values, these name a record that does not exist. */
  noRecord?: Partial<Given>;
  /** All that the job changes. Any other difference makes it wrong. */
  changes(values: Given, before: Facts): Changes;
  /** Whether the one file that it downloads is the right one. */
  delivers?(text: string, values: Given, before: Facts): boolean;
}

export interface RunningApplication {
  origin: string;
  /** Read from its own database or API. */
  facts(): Promise<Facts>;
  /** Back to the seeded state. Whoever is signed in stays so. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}

export interface Application {
  name: string;
  /** Installs and seeds it if need be, and serves a copy on loopback. */
  start(): Promise<RunningApplication>;
  /** With its first values, it also makes the profile that the other jobs start from. */
  signIn: Job;
  jobs: Job[];
}

/** Every application has these users, all with this password. */
export const USERS = ["ada", "bela", "chidi"] as const;
export const PASSWORD = "harbour-lantern-4417";
export const CREDENTIAL_NAME = "login";

export function defineJob<Given extends Values>(job: Job<Given>): Job {
  return job as Job;
}

export function click(role: string, name?: string, narrowed?: Partial<Target>): Step {
  return { action: { type: "click" }, target: { role, name, ...narrowed } };
}

export function type(name: string | Target, text: string, options?: { submit: boolean }): Step {
  const target = typeof name === "string" ? { role: "textbox", name } : name;
  return { action: { type: "type", text, ...options }, target };
}

export function select(name: string | Target, ...values: string[]): Step {
  const target = typeof name === "string" ? { role: "combobox", name } : name;
  return { action: { type: "select", values }, target };
}

export function upload(target: Target): Step {
  return { action: { type: "upload", file_ids: ["{{file}}"] }, target };
}

export function doubleClick(role: string, name: string): Step {
  return { action: { type: "click", count: 2 }, target: { role, name } };
}

export function drag(target: Target, to_target: Target, position?: "before" | "after"): Step {
  return { action: { type: "drag", to_target, position }, target };
}

export function signInJob(start: string, [user, password, button]: [string, string, string]): Job {
  return defineJob<{ user: string }>({
    name: "sign-in",
    start,
    signedOut: true,
    steps: [type(user, "{{user}}"), type(password, `{{secret:${CREDENTIAL_NAME}}}`), click("button", button)],
    values: [{ user: USERS[0] }, { user: USERS[1] }, { user: USERS[2] }],
    turnedDown: { user: "nobody" },
    changes: ({ user }) => ({ [`user/${user}/signed_in`]: "1" }),
  });
}

/** The changes that remove a record. */
export function removal(record: string, before: Facts): Changes {
  const keys = Object.keys(before).filter((key) => key.startsWith(`${record}/`));
  return Object.fromEntries(keys.map((key) => [key, null]));
}

/** The names of the records of a kind whose field has this value. */
export function recordsWith(facts: Facts, kind: string, field: string, value: string): string[] {
  return Object.entries(facts).flatMap(([key, held]) => {
    const [itsKind, name = "", itsField] = key.split("/");
    return itsKind === kind && itsField === field && held === value ? [name] : [];
  });
}

/** A secret's placeholder stays, for Tiller to fill. */
export function withValues(steps: Step[], values: Values): Step[] {
  const fill = (_: string, text: unknown): unknown =>
    typeof text === "string" ? text.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name] ?? "") : text;
  return JSON.parse(JSON.stringify(steps), fill);
}
