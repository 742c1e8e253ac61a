// A file's bytes are in R2. Its entry in the account's Workspace object is what makes it exist.
import { create as contentDisposition } from "content-disposition";
import { mayReach, type Viewer } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import type { FileInfo } from "../protocol/files.ts";
import { cutText } from "../protocol/tree.ts";
import type { EnvWith } from "../runtime/env.ts";
import { newId } from "../runtime/ids.ts";
import { unwrap } from "../runtime/outcome.ts";
import { fileIndexOf } from "./file-index.ts";
import { putStream } from "./put-stream.ts";

export type FilesEnv = EnvWith<"FILES" | "WORKSPACES">;

export interface NewFile {
  id?: string;
  filename: string;
  contentType: string;
  body: AsyncIterable<Uint8Array>;
  /** Those behind the session that it comes from, asked once it has arrived. Only a key that has them all reaches it. */
  credentialIds(): readonly string[] | undefined;
  isRedacted?(): boolean;
}

export interface OpenFile {
  info: FileInfo;
  body: ReadableStream<Uint8Array>;
}

const NAME_CHARS = 255;

export function fileKey(accountId: string, id: string): string {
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

/** Keeps nothing, and throws, if the file is too large or the account has no room for it. */
export async function saveFile(env: FilesEnv, accountId: string, file: NewFile): Promise<FileInfo> {
  const id = file.id ?? newId("file");
  const info = {
    id,
    filename: cleanFilename(file.filename),
    bytes: await putStream(env.FILES, fileKey(accountId, id), file.body),
    content_type: cleanContentType(file.contentType),
    created_at: new Date().toISOString(),
    redacted: file.isRedacted?.() || undefined,
    credential_ids: file.credentialIds()?.slice(),
  };
  const added = await fileIndexOf(env, accountId).addFile(info);
  if (!added.ok) await env.FILES.delete(fileKey(accountId, id));
  unwrap(added);
  return info;
}

/** An account's id serves for a file that was checked when it was staged. */
function viewerOf(asker: Viewer | string): Viewer {
  return typeof asker === "string" ? { accountId: asker, credentialIds: null } : asker;
}

export async function describeFile(env: FilesEnv, asker: Viewer | string, id: string): Promise<FileInfo> {
  const viewer = viewerOf(asker);
  const info = await fileIndexOf(env, viewer.accountId).getFile(id);
  if (!info || !mayReach(viewer.credentialIds, info.credential_ids)) throw unknownFile();
  return info;
}

export async function openFile(env: FilesEnv, asker: Viewer | string, id: string): Promise<OpenFile> {
  const viewer = viewerOf(asker);
  const info = await describeFile(env, viewer, id);
  const object = await env.FILES.get(fileKey(viewer.accountId, id));
  if (!object) throw unknownFile();
  return { info, body: object.body };
}

/** The bytes go first, so that a deletion cut short can be repeated. */
export async function deleteFile(env: FilesEnv, viewer: Viewer, id: string): Promise<void> {
  await describeFile(env, viewer, id);
  await env.FILES.delete(fileKey(viewer.accountId, id));
  await fileIndexOf(env, viewer.accountId).removeFile(id);
}

/** The bytes of all the account's files, with or without an entry. */
export async function deleteAllBytes(env: FilesEnv, accountId: string): Promise<void> {
  for (;;) {
    const { objects, truncated } = await env.FILES.list({ prefix: fileKey(accountId, "") });
    if (objects.length > 0) await env.FILES.delete(objects.map(({ key }) => key));
    if (!truncated) return;
  }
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
