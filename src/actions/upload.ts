import { Buffer } from "node:buffer";
import { z } from "zod";
import type { PageDocument } from "../browser/page-document.ts";
import type { Located } from "../browser/tab-access.ts";
import { describeFile, openFile } from "../files/files.ts";
import { TillerError } from "../protocol/errors.ts";
import { identifier } from "../protocol/input.ts";
import { elementRef } from "../protocol/observation.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { clickElement, locate } from "./pointer.ts";

const CHOOSER_WAIT_MS = 1500;
/** Large files get more time than a call has. */
const SLOWEST_BYTES_PER_MS = 1024;
const PIECE_BYTES = 512 * 1024;

/** The document whose file input is now waiting for files. */
async function openFileInput(context: ActionContext, located: Located): Promise<PageDocument> {
  const { access } = context;
  const { tab } = access;
  if (await access.ask(located.document, "beginUpload", located.id)) return located.document;
  tab.fileChooser = undefined;
  await clickElement(context, located);
  await access.until(() => tab.fileChooser !== undefined, CHOOSER_WAIT_MS);
  const { frameId = "", backendNodeId } = (tab.fileChooser ?? {}) as Partial<NonNullable<typeof tab.fileChooser>>;
  const document = tab.frames.get(frameId)?.document;
  if (!document)
    throw new TillerError("not_actionable", "The element was clicked, but opened no file input. Nothing was uploaded.");
  // A call of showOpenFilePicker() has no input.
  if (backendNodeId) await access.deadline.race(document.passNode("useFileInput", backendNodeId));
  return document;
}

export const upload = defineAction({
  name: "upload",
  description: "Give staged Workspace files to a file input, its label, the button that opens it, or a drop area",
  params: z.strictObject({ ref: elementRef, file_ids: z.array(identifier).min(1).max(100) }),
  async run(context, { ref, file_ids: ids }) {
    const { access, state, caller, asker } = context;
    const staged = [...state.options.file_ids, ...(asker.fileIds ?? [])];
    if (!ids.every((id) => staged.includes(id))) {
      throw new TillerError(
        "forbidden",
        "Only staged files can be uploaded. Name them in file_ids when you create the browser or the run.",
      );
    }
    const files = await Promise.all(ids.map((id) => describeFile(state.env, caller.accountId, id)));
    for (const { bytes } of files) access.deadline.extend(bytes / SLOWEST_BYTES_PER_MS);
    const document = await openFileInput(context, await locate(context, ref));
    for (const id of ids) {
      const { info, body } = await openFile(state.env, caller.accountId, id);
      await access.ask(document, "stageFile", { name: info.filename, type: info.content_type });
      const reader = body.getReader({ mode: "byob" });
      for (let isDone = false; !isDone; ) {
        const { value, done } = await reader.readAtLeast(PIECE_BYTES, new Uint8Array(PIECE_BYTES));
        if (value?.length) await access.ask(document, "stageBytes", Buffer.from(value).toString("base64"));
        isDone = done;
      }
    }
    await access.ask(document, "finishUpload", undefined);
  },
});
