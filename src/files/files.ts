// A file's bytes are in R2. Its entry in the account's Workspace object is what makes it exist.
import { create as contentDisposition } from "content-disposition";
import { TillerError } from "../protocol/errors.ts";
import type { FileInfo } from "../protocol/files.ts";
import { cutText } from "../protocol/tree.ts";
import type { EnvWith } from "../runtime/env.ts";
import { newId } from "../runtime/ids.ts";
import { fileIndexOf } from "./file-index.ts";
import { putStream } from "./put-stream.ts";

export type FilesEnv = EnvWith<"FILES" | "WORKSPACES">;

export interface NewFile {
  id?: string;
  filename: string;
  contentType: string;
  body: AsyncIterable<Uint8Array>;
}

export interface OpenFile {
  info: FileInfo;
  body: ReadableStream<Uint8Array>;
}

const NAME_CHARS = 255;

function fileKey(accountId: string, id: string): string {
  return `${accountId}/files/${id}`;
}

function unknownFile(): TillerError {
  return new TillerError("not_found", "There is no file with this id. List yours at GET /v1/files.");
}

/** A name and never a path, since clients write files under it. A long one keeps its extension. */
export function cleanFilename(filename: string): string {
  const base = filename.toWellFormed().split(/[\\/]/).at(-1) ?? "";
  const name = base.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
  if (/^\.*$/.test(name)) return "file";
  const extension = /\.\w{1,10}$/.exec(name)?.[0] ?? "";
  return name.length > NAME_CHARS ? cutText(name, NAME_CHARS - extension.length) + extension : name;
}

function cleanContentType(contentType: string): string {
  const essence = /^\s*([\w.+-]{1,100}\/[\w.+-]{1,100})\s*(;|$)/.exec(contentType)?.[1];
  return essence?.toLowerCase() ?? "application/octet-stream";
}

/** Past the size limit it cancels the stream, keeps nothing and throws `too_large`. */
export async function saveFile(env: FilesEnv, accountId: string, file: NewFile): Promise<FileInfo> {
  const id = file.id ?? newId("file");
  const info = {
    id,
    filename: cleanFilename(file.filename),
    bytes: await putStream(env.FILES, fileKey(accountId, id), file.body),
    content_type: cleanContentType(file.contentType),
    created_at: new Date().toISOString(),
  };
  await fileIndexOf(env, accountId).addFile(info);
  return info;
}

export async function describeFile(env: FilesEnv, accountId: string, id: string): Promise<FileInfo> {
  const info = await fileIndexOf(env, accountId).getFile(id);
  if (!info) throw unknownFile();
  return info;
}

export async function openFile(env: FilesEnv, accountId: string, id: string): Promise<OpenFile> {
  const info = await describeFile(env, accountId, id);
  const object = await env.FILES.get(fileKey(accountId, id));
  if (!object) throw unknownFile();
  return { info, body: object.body };
}

/** The bytes go first, so that a deletion cut short can be repeated. */
export async function deleteFile(env: FilesEnv, accountId: string, id: string): Promise<void> {
  await describeFile(env, accountId, id);
  await env.FILES.delete(fileKey(accountId, id));
  await fileIndexOf(env, accountId).removeFile(id);
}

/** Always an attachment: the bytes may come from any site, and must not run on this origin. */
export function fileResponse({ info, body }: OpenFile): Response {
  return new Response(body, {
    headers: {
      "content-type": info.content_type,
      "content-length": String(info.bytes),
      "content-disposition": contentDisposition(info.filename),
      "x-content-type-options": "nosniff",
      "content-security-policy": "sandbox",
    },
  });
}
