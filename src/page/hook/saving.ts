// Ways to save a file that would open a dialog which nobody can see, or end with their frame.
import { PRINTABLE_TYPE } from "../contract.ts";
import { HANDOVER } from "./messages.ts";
import { apply, wrap } from "./wrap.ts";

const BUCKET = "tiller-saved-files";

interface SaveOptions {
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

type StorageBuckets = { open(name: string): Promise<Pick<StorageManager, "getDirectory">> };

/** Whether the page that made this frame or popup has taken the file. Isolated worlds cannot reach each other. */
export function handOver(detail: unknown): boolean {
  try {
    const outer: Window | null = parent === window ? opener : parent;
    return outer?.dispatchEvent(new CustomEvent(HANDOVER, { detail, cancelable: true })) === false;
  } catch {
    // It is of another origin.
    return false;
  }
}

export function replacePrint(printNow: () => void, view: Window = window): void {
  wrap(view, "print", () => {
    view.dispatchEvent(new Event("beforeprint"));
    printNow();
    view.dispatchEvent(new Event("afterprint"));
  });
}

/** No script of ours runs in a blank popup that its opener writes into, so the opener saves its markup. */
export function replacePopupPrint(save: (file: File) => void): void {
  wrap(window, "open", (native, self, parameters) => {
    const popup = apply(native, self, parameters) as Window | null;
    if (!popup || !/^(about:blank)?$/.test(String(parameters[0] ?? ""))) return popup;
    const printNow = (): void => {
      const { baseURI, documentElement, title } = popup.document;
      const base = Object.assign(document.createElement("base"), { href: baseURI }).outerHTML;
      const markup = `<!doctype html>${base}${documentElement.outerHTML}`;
      save(new File([markup], `${title.trim() || "page"}.pdf`, { type: PRINTABLE_TYPE }));
    };
    try {
      replacePrint(printNow, popup);
    } catch {
      // The name was that of a window of another origin.
    }
    return popup;
  });
}

/** `pipeTo` closes a stream without calling its `close`, so only a stream of our own hears of the end. */
function savedOnClose(file: FileSystemWritableFileStream, save: () => Promise<void>): FileSystemWritableFileStream {
  const stream = new WritableStream({
    write: (chunk) => file.write(chunk),
    close: () => file.close().then(save),
    abort: (reason) => file.abort(reason),
  });
  const write = (chunk: FileSystemWriteChunkType): Promise<void> => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write,
    seek: (position: number) => write({ type: "seek", position }),
    truncate: (size: number) => write({ type: "truncate", size }),
  });
}

/** The page gets a real handle, in storage apart from its own. Each time that it has written the file, that is saved. */
export function replaceSavePicker(save: (file: File) => void): void {
  wrap(window, "showSaveFilePicker", async (_native, _self, [options]) => {
    const { suggestedName, types = [] } = (options ?? {}) as SaveOptions;
    const [extension = ""] = Object.values(types[0]?.accept ?? {}).flat();
    const name = suggestedName?.replace(/[\\/]/g, "_") || "download";
    const bucket = await (navigator as unknown as { storageBuckets: StorageBuckets }).storageBuckets.open(BUCKET);
    const folder = await (await bucket.getDirectory()).getDirectoryHandle(crypto.randomUUID(), { create: true });
    const handle = await folder.getFileHandle(name.includes(".") ? name : name + extension, { create: true });
    const createWritable = handle.createWritable.bind(handle);
    // A file that is read from the handle is spoilt by the next writing.
    const saveCopy = async (): Promise<void> => {
      const file = await handle.getFile();
      save(new File([await file.arrayBuffer()], file.name, { type: file.type }));
    };
    handle.createWritable = async (how) => savedOnClose(await createWritable(how), saveCopy);
    return handle;
  });
}
