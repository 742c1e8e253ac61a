import { fileIndexOf } from "../../files/file-index.ts";
import { deleteFile, describeFile, fileResponse, openFile, saveFile } from "../../files/files.ts";
import { readUpload } from "../../files/upload.ts";
import { fileInfo, fileList } from "../../protocol/files.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route } from "../route.ts";

export const fileRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/files",
    summary: 'Stage a file, sent in the multipart field "file"',
    scope: "execute",
    consumes: "multipart/form-data",
    status: 201,
    answer: fileInfo,
    idempotency: "account",
    handle: async ({ env, caller, context }) => saveFile(env, caller.accountId, await readUpload(context.req.raw)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/files",
    summary: "List files, newest first",
    scope: "read",
    query: listingQuery,
    answer: fileList,
    handle: async ({ env, caller, query }) => {
      const { items, has_more } = unwrap(
        await fileIndexOf(env, caller.accountId).listFiles(query, caller.credentialIds),
      );
      return { files: items, has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/files/:id",
    summary: "Read a file's name, size and type",
    scope: "read",
    answer: fileInfo,
    handle: ({ env, caller, id }) => describeFile(env, caller, id),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/files/:id/content",
    summary: "Fetch a file's bytes",
    scope: "read",
    produces: "application/octet-stream",
    handle: async ({ env, caller, id }) => fileResponse(await openFile(env, caller, id)),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/files/:id",
    summary: "Delete a file",
    scope: "execute",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      await deleteFile(env, caller, id);
      return { id, deleted: true };
    },
  }),
];
