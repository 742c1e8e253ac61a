// The fields of a form, URL-encoded or multipart. They stay bytes until the form has said which charset it is in.
import { Buffer } from "node:buffer";
import { Dicer } from "@fastify/busboy";
import { parse as parseDisposition } from "content-disposition";
import { TillerError } from "../../protocol/errors.ts";
import { decodeStrictly, isKnownCharset, mediaTypeOf } from "./charsets.ts";

/** The name and the value hold one byte in each character. */
export interface RawField {
  name: string;
  value: string;
  charset?: string;
}

function percentDecode(text: string): string {
  return text
    .replaceAll("+", " ")
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function urlEncodedFields(body: Uint8Array): RawField[] {
  // Unlike `trim`, this leaves the byte A0, which ends many UTF-8 characters.
  const text: string = Buffer.from(body)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf|^[ \r\n]+|(?<![ \r\n])[ \r\n]+$/g, "");
  return text
    .split("&")
    .filter(Boolean)
    .map((pair) => {
      const [name = "", ...value] = pair.split("=");
      return { name: percentDecode(name), value: percentDecode(value.join("=")) };
    });
}

/** Attached files are left out, as no variable could hold one. JSON that a browser sent as a Blob is a field. */
function fieldOfPart(headers: Record<string, string[]>, chunks: Uint8Array[]): RawField[] {
  const { name, filename } = parseDisposition(headers["content-disposition"]?.[0] ?? "", {
    multipart: true,
  }).parameters;
  const { essence, charset } = mediaTypeOf(headers["content-type"]?.[0]);
  if (name === undefined || (filename !== undefined && essence !== "application/json")) return [];
  return [{ name, value: Buffer.concat(chunks).toString("latin1"), charset }];
}

export async function multipartFields(body: Uint8Array, boundary: string | undefined): Promise<RawField[]> {
  try {
    const parts: { headers: Record<string, string[]>; chunks: Uint8Array[] }[] = [];
    const parser = new Dicer({ boundary });
    await new Promise((resolve, reject) => {
      parser.on("part", (stream) => {
        const part: (typeof parts)[number] = { headers: {}, chunks: [] };
        parts.push(part);
        stream.on("header", (headers) => Object.assign(part.headers, headers));
        stream.on("data", (chunk) => part.chunks.push(chunk as Buffer)).on("error", reject);
      });
      parser
        .on("finish", () => resolve(undefined))
        .on("error", reject)
        .end(Buffer.from(body));
    });
    return parts.flatMap(({ headers, chunks }) => fieldOfPart(headers, chunks));
  } catch {
    throw new TillerError("invalid_request", "The multipart body is malformed or was cut short. Check its boundary.");
  }
}

/** Browsers name the charset in a field `_charset_`, and PayPal in `charset`. */
export function decodeFields(fields: RawField[], labelled: string | undefined): [string, string][] {
  const declared = fields.find(({ name, value }) => /^(_charset_|charset)$/.test(name) && isKnownCharset(value));
  const ofForm = labelled ?? declared?.value;
  return fields.map(({ name, value, charset = ofForm }) => [
    decodeStrictly(Buffer.from(name, "latin1"), ofForm),
    decodeStrictly(Buffer.from(value, "latin1"), charset),
  ]);
}
