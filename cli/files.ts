import fs from "node:fs";
import path from "node:path";
import mime from "mime";
import type { Tiller } from "../sdk/typescript/src/index.ts";
import { usageError } from "./exit-codes.ts";
import { readFile } from "./values.ts";

/** A local file is sent to the service; a file's id stays as it is. */
export async function fileIdOf(client: Tiller, file: string): Promise<string> {
  if (/^file_[\da-f]+$/.test(file.trim()) && !fs.existsSync(file)) return file.trim();
  return (await client.files.upload(path.basename(file), readFile(file), mime.getType(file) ?? undefined)).id;
}

export function writeTo(file: string, bytes: Uint8Array): string {
  try {
    fs.writeFileSync(file, bytes);
    return file;
  } catch (error) {
    throw usageError(`Could not write ${file}: ${(error as Error).message}`);
  }
}

/** A site chose the name, so it cannot leave the folder, hide, or replace a file that is there. */
export function saveIn(folder: string, filename: string, bytes: Uint8Array): string {
  const { name, ext } = path.parse(filename.replace(/[/\\\p{Cc}]/gu, "_").replace(/^[.-]/, "_") || "file");
  fs.mkdirSync(folder, { recursive: true });
  for (let copy = 1; ; copy++) {
    const file = path.join(folder, `${name}${copy > 1 ? ` (${copy})` : ""}${ext}`);
    try {
      fs.writeFileSync(file, bytes, { flag: "wx" });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
