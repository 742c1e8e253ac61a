// What a step leaves for the run's trace: the change to the page, and a picture with secrets masked.
import { decodeInPieces } from "../../files/base64-pieces.ts";
import { saveFile } from "../../files/files.ts";
import type { Observation } from "../../protocol/observation.ts";
import type { StepTrace } from "../../protocol/runs.ts";
import { cutText } from "../../protocol/tree.ts";
import { attempt } from "../../runtime/outcome.ts";
import type { OperationContext } from "../../session/operation.ts";
import { diffTrees } from "../../text/diff.ts";

const LONGEST_DIFF = 20_000;

export type PageTrace = Pick<StepTrace, "tree_diff" | "screenshot">;

/** Null if the page cannot be drawn or the account has no room, neither of which is a reason to fail the step. */
export async function saveScreenshot({ env, caller, driver }: OperationContext): Promise<string | null> {
  const saved = await attempt(async () => {
    const { image } = await driver.preview({ peek: true, max_chars: 1000 });
    const body = decodeInPieces(image.data);
    const file = { filename: `trace-${caller.runId}.jpg`, contentType: image.mime_type, body };
    return saveFile(env, caller.accountId, { ...file, credentialIds: driver.state.credentialIds });
  }, caller.requestId);
  return saved.ok ? saved.value.id : null;
}

/** `before` is the tree that the step began with. A new page shows as all its lines added. */
export async function traceStep(
  context: OperationContext,
  before: string | undefined,
  after: Observation | undefined,
  wantsPicture: boolean,
): Promise<PageTrace> {
  const tree = after?.tree;
  const diff = tree === undefined ? "" : before ? diffTrees(before, tree) : tree.replace(/^/gm, "+ ");
  return { tree_diff: cutText(diff, LONGEST_DIFF), screenshot: wantsPicture ? await saveScreenshot(context) : null };
}
