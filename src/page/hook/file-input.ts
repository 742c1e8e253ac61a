// The ways in which a page takes files without a file input.
import { channel, send } from "./line.ts";
import { MESSAGE } from "./messages.ts";
import { apply, wrap } from "./wrap.ts";

function handleFor(file: File): FileSystemFileHandle {
  const own = {
    kind: "file",
    name: file.name,
    getFile: async (): Promise<File> => file,
    queryPermission: async (): Promise<string> => "granted",
    requestPermission: async (): Promise<string> => "granted",
  };
  return Object.create(FileSystemFileHandle.prototype, Object.getOwnPropertyDescriptors(own));
}

export function answerFilePickers(): void {
  let isExpected = false;
  let answer: ((handles: FileSystemFileHandle[]) => void) | undefined;
  channel.addEventListener(MESSAGE.uploadBegun, () => {
    isExpected = true;
  });
  channel.addEventListener(MESSAGE.actionEnded, () => {
    isExpected = false;
  });
  channel.addEventListener(MESSAGE.filesPicked, (event) => {
    answer?.([...((event as DragEvent).dataTransfer?.files ?? [])].map(handleFor));
    answer = undefined;
  });
  wrap(window, "showOpenFilePicker", (native, self, parameters) => {
    // The browser tells the session object of the picker, and then cancels it.
    const cancelled = apply(native, self, parameters) as Promise<unknown>;
    if (!isExpected) return cancelled;
    isExpected = false;
    cancelled.catch(() => {});
    send(MESSAGE.pickerOpened, Boolean(Object(parameters[0]).multiple));
    return new Promise((resolve) => {
      answer = resolve;
    });
  });
}

/** Many pages cancel every drop, so only reading the files shows that one was taken. */
export function reportDroppedFiles(): void {
  for (const name of ["files", "items"]) {
    wrap(DataTransfer.prototype, name, (native, self, parameters) => {
      send(MESSAGE.filesRead, true);
      return apply(native, self, parameters);
    });
  }
}
