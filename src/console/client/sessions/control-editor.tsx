// Sets one field of the page. The browser's own lists, calendars and file choosers cannot be worked through a picture.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileInfo } from "../../../protocol/files.ts";
import { api } from "../api.ts";
import { Button, type Entries, Field, Form, type InputProps, Toggle } from "../parts/controls.tsx";
import { uploadFile } from "../parts/stored-file.tsx";
import type { LivePage } from "./live-page.ts";
import type { ShownLine } from "./page-lines.ts";

const PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "file"];

const pickerOf = ({ states }: ShownLine): string | undefined => states?.find((state) => PICKERS.includes(state));

export const needsEditor = (line: ShownLine): boolean =>
  !line.states?.includes("disabled") && (pickerOf(line) !== undefined || line.options !== undefined);

export const takesText = ({ role }: ShownLine): boolean =>
  /^(textbox|searchbox|combobox|spinbutton|slider)$/.test(role);

interface EditorProps {
  page: LivePage;
  line: ShownLine;
  onClose(): void;
}

function Options({ line, choose }: { line: ShownLine; choose(values: string[]): Promise<void> }) {
  const { options = [], value = "", moreOptions, states } = line;
  if (states?.includes("multiple"))
    return (
      <Form action="Set" onSubmit={({ all }) => choose(all("values"))}>
        {options.map((option) => (
          <Toggle
            key={option}
            label={option}
            name="values"
            value={option}
            defaultChecked={`, ${value}, `.includes(`, ${option}, `)}
          />
        ))}
      </Form>
    );
  return (
    <>
      {moreOptions > 0 && (
        <Form action="Set" onSubmit={({ text }) => choose([text("value") ?? ""])}>
          <Field
            label="Option"
            name="value"
            hint={`The list has ${moreOptions} more than those below. Type one as the page spells it.`}
            required
          />
        </Form>
      )}
      {options.map((option) => (
        <Button key={option} aria-pressed={option === value} onClick={() => choose([option])}>
          {option || "(blank)"}
        </Button>
      ))}
    </>
  );
}

export function ControlEditor({ page, line, onClose }: EditorProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { ref, name, role, value, options, states = [] } = line;
  const picker = pickerOf(line);
  const close = (): void => dialog.current?.close();
  const act = (type: string, fields: object): Promise<void> => page.command({ type, ref, ...fields }).then(close);

  async function upload({ data }: Entries): Promise<void> {
    const files: FileInfo[] = await Promise.all((data.getAll("value") as File[]).map(uploadFile));
    const file_ids = files.map(({ id }) => id);
    await api("PATCH", page.path, { file_ids });
    await act("upload", { file_ids });
  }
  const type = ({ data }: Entries): Promise<void> => act("type", { text: data.get("value") });
  const isSecret = /pass(word|code|phrase)/i.test(name) || states.includes("filled");
  const field = {
    type: picker ?? (isSecret ? "password" : "text"),
    multiple: states.includes("multiple"),
  } as InputProps;

  return (
    <dialog ref={dialog} onClose={onClose} aria-label={name || role}>
      <div class="stack">
        <h2>{name || role}</h2>
        {options ? (
          <Options line={line} choose={(values) => act("select", { values })} />
        ) : (
          <Form action="Set" onSubmit={picker === "file" ? upload : type}>
            <Field
              label="Value"
              name="value"
              {...field}
              defaultValue={picker === "file" ? undefined : value}
              required={picker === "file"}
            />
          </Form>
        )}
        {!options &&
          !picker &&
          page.shown?.secrets.map((secret) => (
            <Button key={secret} onClick={() => act("type", { text: `{{secret:${secret}}}` })}>
              Type the credential {secret}
            </Button>
          ))}
        <button type="button" class="quiet" onClick={close}>
          Cancel
        </button>
      </div>
    </dialog>
  );
}
