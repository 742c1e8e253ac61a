import { createHash, randomBytes } from "node:crypto";
import http from "node:http";
import { json } from "node:stream/consumers";
import { parse as parseDisposition } from "content-disposition";
import { afterAll, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { deliver, signed } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";
import { restoreSample } from "../support/stored-state.ts";

const sample = restoreSample("workspace-v1");
afterAll(sample.remove);
const stack = useStack({ env: sample.env });
const MIB = 1024 * 1024;
const FORM_TYPE = { "content-type": "multipart/form-data; boundary=edge" };
const head = (field = "file") => `--edge\r\ncontent-disposition: form-data; name="${field}"; filename="a.bin"\r\n\r\n`;
const TAIL = "\r\n--edge--\r\n";

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");
const fileIds = async () => ok(await stack.service.get("/v1/files")).files.map(({ id }) => id);

function upload(content, name, type) {
  const form = new FormData();
  form.set("file", new File([content], name, { type }));
  return stack.service.post("/v1/files", form);
}

/** Chunked, unless the headers give a length. Without `end` the request stays open. */
function send(pieces, { headers, end = true } = {}) {
  const request = http.request(`${stack.service.url}/v1/files`, {
    method: "POST",
    agent: false,
    headers: { authorization: `Bearer ${stack.service.key}`, ...FORM_TYPE, ...headers },
  });
  for (const piece of pieces) request.write(piece);
  if (end) request.end();
  return new Promise((resolve, reject) => {
    request.on("error", reject).on("response", async (response) => {
      resolve({ status: response.statusCode, body: await json(response) });
      request.destroy();
    });
  });
}

test("a Workspace stored in format 1 opens: its file, its run, its automation and the deliveries that it took", async () => {
  const { file, run, automation } = sample.notes;
  expect(ok(await stack.service.get("/v1/files")).files).toEqual([file]);
  expect(ok(await stack.service.get(`/v1/files/${file.id}/content`))).toBe("number,total\nINV-1,12.50\n");
  expect(ok(await stack.service.get(`/v1/runs/${run.id}`))).toMatchObject(run);
  expect(ok(await stack.service.get(`/v1/automations/${automation.id}`)).run).toEqual(automation.run);
  const repeat = await deliver(stack.service, automation, "{}", signed(automation.secret, "{}", { id: "first" }));
  expect(repeat.body).toEqual({ run_id: run.id });
});

test("a file is stored, listed, fetched and deleted", async () => {
  const content = randomBytes(70_000);
  const created = await upload(content, "report.pdf", "application/pdf");
  expect(created.status).toBe(201);
  expect(created.body).toMatchObject({ filename: "report.pdf", bytes: 70_000, content_type: "application/pdf" });
  const path = `/v1/files/${created.body.id}`;
  expect(ok(await stack.service.get(path))).toEqual(created.body);
  expect(await fileIds()).toContain(created.body.id);
  expect(digest((await stack.service.get(`${path}/content`)).bytes)).toBe(digest(content));

  ok(await stack.service.delete(path));
  expect((await stack.service.get(path)).status).toBe(404);
  expect((await stack.service.get(`${path}/content`)).status).toBe(404);
  expect(await fileIds()).not.toContain(created.body.id);
});

test("the list is read in pages, newest first", async () => {
  const ids = [];
  for (const name of ["a", "b", "c"]) ids.unshift(ok(await upload("", name)).id);
  const first = ok(await stack.service.get("/v1/files?limit=2"));
  expect(first).toMatchObject({ files: [{ id: ids[0], bytes: 0 }, { id: ids[1] }], has_more: true });
  expect(ok(await stack.service.get(`/v1/files?before=${ids[1]}`)).files[0].id).toBe(ids[2]);
  ok(await stack.service.delete(`/v1/files/${ids[1]}`));
  expect(ok(await stack.service.get(`/v1/files?before=${ids[1]}`)).files[0].id).toBe(ids[2]);
  expect((await stack.service.get("/v1/files?before=file_none")).status).toBe(400);
});

test.each([
  ['say "hi"; x=1.txt', 'say "hi"; x=1.txt'],
  ["Rechnung März 請求書 🧾.pdf", "Rechnung März 請求書 🧾.pdf"],
  ["a\r\nset-cookie: b=1.html", "a set-cookie: b=1.html"],
  ["../../notes.txt", "notes.txt"],
  ["100%25 sure.txt", "100%25 sure.txt"],
  [`${"n".repeat(300)}.csv`, `${"n".repeat(251)}.csv`],
])("the name %j stays text in the header", async (name, kept) => {
  const { id, filename } = ok(await upload("<script>1</script>", name, "text/html"));
  expect(filename).toBe(kept);
  const { headers } = await stack.service.get(`/v1/files/${id}/content`);
  expect(parseDisposition(headers.get("content-disposition"))).toMatchObject({
    type: "attachment",
    parameters: { filename: kept },
  });
  expect(headers.get("set-cookie")).toBeNull();
  expect(headers.get("content-security-policy")).toBe("sandbox");
});

test.each([
  ["JSON", "{}", { "content-type": "application/json" }, /Content-Type/],
  ["no boundary", "x", { "content-type": "multipart/form-data" }, /boundary/],
  ["no parts", "--edge--\r\n", FORM_TYPE, /missing|malformed/],
  ["no form", "plain text", FORM_TYPE, /malformed/],
  ["another field", `${head("document")}x${TAIL}`, FORM_TYPE, /"document" is unknown/],
  ["text", `--edge\r\ncontent-disposition: form-data; name="file"\r\n\r\nx${TAIL}`, FORM_TYPE, /no filename/],
  ["two files", `${head()}x\r\n${head()}y${TAIL}`, FORM_TYPE, /more than one/],
  ["half a form", `${head()}half`, FORM_TYPE, /cut short/],
])("an upload of %s is refused and nothing is kept", async (_, body, headers, message) => {
  const before = await fileIds();
  const answer = await stack.service.post("/v1/files", body, headers);
  expect(answer.body.error).toMatchObject({ code: "invalid_request", message: expect.stringMatching(message) });
  expect(await fileIds()).toEqual(before);
});

const largest = randomBytes(50 * MIB);

test.each([
  ["with a length", (pieces) => ({ "content-length": pieces.reduce((sum, piece) => sum + piece.length, 0) })],
  ["chunked", () => ({})],
])("50 MiB is kept whole and one byte more is refused, %s", async (_, headersFor) => {
  const fitting = [head(), largest, TAIL];
  const { id, bytes } = ok(await send(fitting, { headers: headersFor(fitting) }));
  expect(bytes).toBe(50 * MIB);
  expect(digest((await stack.service.get(`/v1/files/${id}/content`)).bytes)).toBe(digest(largest));

  const over = [head(), largest, "!", TAIL];
  expect(await send(over, { headers: headersFor(over) })).toMatchObject({
    status: 413,
    body: { error: { code: "too_large" } },
  });
  expect((await fileIds())[0]).toBe(id);
});

test("a length past the limit is refused before the file is sent", async () => {
  expect((await send([head()], { headers: { "content-length": 51 * MIB }, end: false })).status).toBe(413);
});
