// A file's bytes need the key, so no plain link or image address can fetch them.
import type { FileInfo } from "../../../protocol/files.ts";
import { api, send } from "../api.ts";
import { Button } from "./controls.tsx";
import { Loaded } from "./display.tsx";
import { useLoaded } from "./use-resource.ts";

/** Never under its own type: a downloaded page could then be opened as a page of this origin. */
const fetchAs = async (id: string, type: string): Promise<Blob> =>
  new Blob([await (await send("GET", `/files/${id}/content`)).arrayBuffer()], { type });

export function uploadFile(file: File): Promise<FileInfo> {
  const body = new FormData();
  body.set("file", file);
  return api("POST", "/files", body);
}

export function SaveFile({ id, filename, isShort }: { id: string; filename: string; isShort?: boolean }) {
  async function save(): Promise<void> {
    const href = URL.createObjectURL(await fetchAs(id, "application/octet-stream"));
    Object.assign(document.createElement("a"), { href, download: filename }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Button class="small" onClick={save} aria-label={`Save ${filename}`}>
      Save{isShort ? "" : ` ${filename}`}
    </Button>
  );
}

async function dataUrlOf(id: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await fetchAs(id, "image/jpeg"));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result);
}

export function Screenshot({ id, alt }: { id: string; alt: string }) {
  return (
    <Loaded from={useLoaded(id, () => dataUrlOf(id))}>{(src) => <img class="screenshot" src={src} alt={alt} />}</Loaded>
  );
}
