import type { z } from "zod";
import type { BrowserHost } from "../browser/host.ts";
import type { PageFrame } from "../browser/page-frame.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import type { PageControls } from "../element/controls.ts";
import type { FilesEnv } from "../files/files.ts";
import type { Intent, Point } from "../page/contract.ts";
import type { Caller } from "../protocol/caller.ts";
import type { BannerResult } from "../protocol/consent.ts";
import type { FindResult, TextResult } from "../protocol/observation.ts";
import type { EnvWith } from "../runtime/env.ts";
import type { Keyring } from "../secrets/keyring.ts";

/** Who asks for a step, from which follows what it may do. */
export interface Asker {
  /** "caller", "mcp" and a "person" at a challenge send one action that they chose; the others' steps are judged. All but "caller" are gated. */
  kind: "caller" | "mcp" | "person" | "script" | "model" | "consent";
  /** Credentials whose placeholders may resolve in this call, beside the session's own. */
  credentialIds?: readonly string[];
  /** Workspace files that may be uploaded in this call, beside the session's own. */
  fileIds?: readonly string[];
  /** Tokens that each let one withheld control through. */
  approve?: readonly string[];
}

/** What actions may use of their session. */
export interface ActionSession extends Pick<BrowserHost, "options" | "policy" | "memory" | "memoryChanged"> {
  env: FilesEnv & EnvWith<"ACCOUNTS">;
  keyring: Keyring;
  noteLogins(credentialIds: readonly string[]): void;
}

/** What an action's handler works with. */
export interface ActionContext {
  access: TabAccess;
  state: ActionSession;
  caller: Caller;
  asker: Asker;
  /** In a gated step, throws unless the live control may be set off. Without an id or a point it is the focused one. */
  screen(frame: PageFrame, control: { id?: number; point?: Point }, intent: Intent): Promise<void>;
  /** The page's controls with their surroundings, freshly read and redacted. */
  controls(): Promise<PageControls>;
  /** Says where the action took place, if not in the top frame. */
  actsIn(frame: PageFrame): void;
}

export type ActionResult = FindResult | TextResult | BannerResult | undefined;

/** REST validation, OpenAPI, the MCP tools and run scripts all derive from these. */
export interface ActionDeclaration<Name extends string = string, Params extends z.ZodObject = z.ZodObject> {
  name: Name;
  description: string;
  /** It answers with its result, and leaves the frame valid. */
  readOnly: boolean;
  params: Params;
  /** It does not need the page to answer, so it still works when the page does not. */
  leavesPage?: boolean;
  timeoutMs?(params: z.output<Params>): number | undefined;
  // biome-ignore lint/suspicious/noConfusingVoidType: a page-changing handler has no return statement
  run(context: ActionContext, params: z.output<Params>): Promise<ActionResult | void>;
}

export function defineAction<const Name extends string, Params extends z.ZodObject>(
  declaration: Omit<ActionDeclaration<Name, Params>, "readOnly"> & { readOnly?: true },
): ActionDeclaration<Name, Params> {
  return { readOnly: false, ...declaration };
}
