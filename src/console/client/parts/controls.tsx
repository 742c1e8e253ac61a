// Forms and buttons that call the service. Each shows its own failure, and only until that may have stopped being true.
import type { ComponentChildren, ComponentProps } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { messageOf } from "../api.ts";

const COPIED_MS = 1500;

export const Problem = ({ text }: { text: string | undefined }) =>
  text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;

/** What a task has said is forgotten when any other starts, since that one may make it untrue. */
const endedTasks = new Set<() => void>();

function useTask() {
  const [state, setState] = useState<{ isBusy?: boolean; problem?: string; isDone?: boolean }>({});
  const isRunning = useRef(false);
  const forget = (): void => setState(({ isBusy }) => ({ isBusy }));
  async function run(work: () => unknown): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    for (const forgetOther of endedTasks) forgetOther();
    endedTasks.clear();
    setState({ isBusy: true });
    try {
      await work();
      setState({ isDone: true });
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
    endedTasks.add(forget);
    isRunning.current = false;
  }
  return { ...state, run, forget };
}

type ButtonProps = Omit<ComponentProps<"button">, "onClick"> & { onClick(): unknown; question?: string };

/** It stays enabled while it works, so that it keeps the focus. With `question` it asks first. */
export function Button({ onClick, question, ...props }: ButtonProps) {
  const { isBusy, problem, run } = useTask();
  return (
    <>
      <button
        type="button"
        {...props}
        aria-busy={isBusy}
        onClick={() => (!question || confirm(question)) && run(onClick)}
      />
      <Problem text={problem} />
    </>
  );
}

export interface Entries {
  /** Without stray spaces; undefined if it is blank. */
  text(name: string): string | undefined;
  has(name: string): boolean;
  all(name: string): string[];
  data: FormData;
  form: HTMLFormElement;
}

export function entriesOf(form: HTMLFormElement): Entries {
  const data = new FormData(form);
  return {
    text: (name) => String(data.get(name) ?? "").trim() || undefined,
    has: (name) => data.has(name),
    all: (name) => data.getAll(name).map(String),
    data,
    form,
  };
}

interface FormProps {
  /** The label of its button. */
  action: string;
  onSubmit(entries: Entries): unknown;
  onInput?(entries: Entries): void;
  /** Shown after a success, until the next edit or task. */
  done?: string;
  class?: string;
  /** Further buttons. */
  beside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Form({ action, onSubmit, onInput, done, class: className = "stack", beside, children }: FormProps) {
  const { isBusy, isDone, problem, run, forget } = useTask();
  return (
    <form
      class={className}
      onInput={({ currentTarget }) => {
        forget();
        onInput?.(entriesOf(currentTarget));
      }}
      onSubmit={(event) => {
        event.preventDefault();
        const entries = entriesOf(event.currentTarget);
        void run(() => onSubmit(entries));
      }}
    >
      {children}
      <div class="row">
        <button type="submit" class="primary" aria-busy={isBusy}>
          {action}
        </button>
        {beside}
        {done && <small role="status">{isDone && done}</small>}
      </div>
      <Problem text={problem} />
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: string;
}

function useLabel({ label, hint }: Labelled, control: (link: { id: string }) => ComponentChildren) {
  const id = useId();
  const link = { id, "aria-describedby": hint && `${id}-hint` };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control(link)}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export type InputProps = ComponentProps<"input">;

export const Field = ({ label, hint, ...props }: Labelled & InputProps) =>
  useLabel({ label, hint }, (link) => <input autocomplete="off" autocapitalize="off" {...link} {...props} />);

export const Lines = ({ label, hint, ...props }: Labelled & ComponentProps<"textarea">) =>
  useLabel({ label, hint }, (link) => <textarea rows={3} spellcheck={false} {...link} {...props} />);

interface ChoiceProps<Value extends string> extends Labelled {
  options: Record<Value, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export const Choice = <Value extends string>({ options, value, onChange, ...words }: ChoiceProps<Value>) =>
  useLabel(words, (link) => (
    <select {...link} value={value} onInput={({ currentTarget }) => onChange(currentTarget.value as Value)}>
      {Object.entries<string>(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  ));

interface ToggleProps {
  label: ComponentChildren;
  name?: string;
  value?: string;
  checked?: boolean;
  defaultChecked?: boolean;
  onChange?(isOn: boolean): void;
}

/** It listens for `input`, like `Choice`: a form draws itself again on that, and would undo it before `change` came. */
export const Toggle = ({ label, onChange, ...props }: ToggleProps) => (
  <label class="toggle">
    <input type="checkbox" {...props} onInput={({ currentTarget }) => onChange?.(currentTarget.checked)} />
    <span>{label}</span>
  </label>
);

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setCopied(undefined), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  async function copy(): Promise<void> {
    if (!navigator.clipboard) throw new Error("This browser copies only on https. Select the text instead.");
    await navigator.clipboard.writeText(text);
    setCopied(text);
  }
  return (
    <Button class="small" onClick={copy} aria-label={`Copy ${what}`}>
      {copied === text ? "Copied" : "Copy"}
    </Button>
  );
}
