// A file never replaces a tab's page, so what reads the tab has to ask whether a file stands in front of it.

import type { Tab } from "../browser/tab.ts";
import { type FileText, readFileText } from "../files/file-text.ts";
import type { FilesEnv } from "../files/files.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Download } from "../protocol/observation.ts";
import type { Deadline } from "../runtime/deadline.ts";

/** The file that the tab was sent to. With `orLinked`, also a PDF that a browser would show in place of the page. */
export function openedFile({ download }: Tab, orLinked: boolean): Download | undefined {
  return download?.wasAskedFor || (orLinked && download?.isInlinePdf) ? download?.saved : undefined;
}

export function readDownload(env: FilesEnv, accountId: string, file: Download, deadline: Deadline): Promise<FileText> {
  if (file.state === "completed") return readFileText(env, accountId, file.id, deadline);
  throw new TillerError("navigation_failed", `The file could not be fetched. ${file.error ?? ""}`.trim());
}
