// `Request.formData()` would hold the whole file in memory, so the form is parsed as it arrives.
import { Busboy, type BusboyFileStream, type BusboyInstance } from "@fastify/busboy";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { NewFile } from "./files.ts";
import { fileTooLarge } from "./put-stream.ts";

/** The largest file, with room for the form around it. */
const FORM_BYTES = LIMITS.fileBytes + 16 * 1024;

function badForm(problem: string): TillerError {
  const advice = 'Send multipart/form-data with one file in the field "file", as curl -F file=@report.pdf does.';
  return new TillerError("invalid_request", `${problem} ${advice}`);
}

function createParser(contentType: string): BusboyInstance {
  try {
    if (!/^multipart\//i.test(contentType)) throw new TypeError("Not multipart");
    return new Busboy({ headers: { "content-type": contentType }, preservePath: true, isPartAFile: () => true });
  } catch {
    throw badForm("The Content-Type is not multipart/form-data with a boundary.");
  }
}

async function feed(parser: BusboyInstance, body: ReadableStream<Uint8Array>): Promise<void> {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > FORM_BYTES) throw fileTooLarge();
    await new Promise((written) => parser.write(chunk, written));
  }
  parser.end();
}

/** The file in a form. Its stream ends only once the rest of the form has proved sound, and fails otherwise. */
export async function readUpload(request: Request): Promise<NewFile> {
  if (Number(request.headers.get("content-length")) > FORM_BYTES) throw fileTooLarge();
  const parser = createParser(request.headers.get("content-type") ?? "");
  if (!request.body) throw badForm("The body is empty.");

  const file = Promise.withResolvers<NewFile>();
  const form = Promise.withResolvers<unknown>();
  let content: BusboyFileStream | undefined;
  const fail = (error: unknown): void =>
    form.reject(error instanceof TillerError ? error : badForm("The form is malformed or was cut short."));

  async function* chunks(stream: BusboyFileStream): AsyncGenerator<Uint8Array> {
    try {
      yield* stream;
    } catch (error) {
      fail(error);
    }
    await form.promise;
  }

  parser.on("file", (field, stream, filename: string | undefined, _encoding, contentType) => {
    stream.on("error", fail);
    if (field !== "file") return fail(badForm(`The field ${JSON.stringify(field?.slice(0, 80))} is unknown.`));
    if (content) return fail(badForm("The form holds more than one file."));
    if (filename === undefined) return fail(badForm('The field "file" holds text with no filename.'));
    content = stream;
    // Form encoders write these three characters of a name as escapes, and no others.
    const name = filename.replace(/%(22|0D|0A)/g, (escaped) => decodeURIComponent(escaped));
    file.resolve({ filename: name, contentType, body: chunks(stream), credentialIds: () => undefined });
  });
  parser.on("error", fail).on("finish", () => form.resolve(undefined));
  feed(parser, request.body).catch(fail);
  form.promise.then(
    () => file.reject(badForm('The field "file" is missing.')),
    (error: TillerError) => {
      file.reject(error);
      content?.destroy(error);
    },
  );
  return file.promise;
}
