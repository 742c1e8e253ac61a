// What the page did that no picture shows: dialogs, downloads and refusals.
import type { DialogInfo, Download } from "../../../protocol/observation.ts";
import { Button, Field, Form, Problem } from "../parts/controls.tsx";
import { Warnings } from "../parts/display.tsx";
import { SaveFile } from "../parts/stored-file.tsx";
import type { LivePage } from "./live-page.ts";

const DOWNLOADS_SHOWN = 5;

export function dialogText({ type, message, handled }: DialogInfo): string {
  if (type === "alert") return `The page said “${message}”.`;
  const question = type === "beforeunload" ? "whether to leave it" : `“${message}”`;
  return `The page asked ${question}, and was answered ${handled === "accept" ? "OK" : "Cancel"}.`;
}

function DownloadLine({ download: { id, filename, state, error } }: { download: Download }) {
  if (state === "failed") return <p class="warning">{`The download of ${filename} failed. ${error ?? ""}`}</p>;
  return (
    <p class="row">
      {state === "completed" ? `Downloaded ${filename}` : `Downloading ${filename}…`}
      {state === "completed" && <SaveFile id={id} filename={filename} isShort />}
    </p>
  );
}

export function Happenings({ page }: { page: LivePage }) {
  const { shown, problems } = page;
  const dialogs = [...page.dialogs, ...(shown?.dialogs ?? [])];
  const declined = dialogs.findLast(({ type, handled }) => type !== "alert" && handled === "dismiss");
  const isAccepting = shown?.dialog_policy === "accept";
  const answer = (policy: string, prompt_text?: string): Promise<void> =>
    page.command({ type: "dialog_policy", policy, prompt_text });
  return (
    <>
      <Problem text={problems.picture ?? problems.input} />
      <div class="stack" aria-live="polite">
        {shown?.challenge && (
          <p class="warning">The page shows a challenge ({shown.challenge.vendor}). Take over to answer it.</p>
        )}
        <Warnings texts={page.remarks} />
        {dialogs.length > 0 && (
          <div class="stack notable">
            {dialogs.map((dialog, index) => (
              <p key={index}>{dialogText(dialog)}</p>
            ))}
            {declined && !isAccepting && (
              <Form class="row" action="Answer OK from now on" onSubmit={({ text }) => answer("accept", text("reply"))}>
                {declined.type === "prompt" && <Field label="Reply" name="reply" />}
              </Form>
            )}
            {page.dialogs.length > 0 && (
              <Button class="small" onClick={() => page.forgetDialogs()}>
                Dismiss
              </Button>
            )}
          </div>
        )}
        {isAccepting && (
          <div class="row">
            The page's questions are now answered OK. Repeat a click that was answered Cancel.
            <Button class="small" onClick={() => answer("dismiss")}>
              Answer Cancel again
            </Button>
          </div>
        )}
        {shown?.downloads.slice(-DOWNLOADS_SHOWN).map((download) => (
          <DownloadLine key={download.id} download={download} />
        ))}
      </div>
    </>
  );
}
