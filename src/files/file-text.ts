import { isPdf, LARGEST_PDF_BYTES, oversized, type PdfText, readPdf, unreadable } from "../pdf/read-pdf.ts";
import { TillerError } from "../protocol/errors.ts";
import type { FileInfo } from "../protocol/files.ts";
import type { Deadline } from "../runtime/deadline.ts";
import { takeRoom } from "../runtime/room.ts";
import { type FilesEnv, openFile } from "./files.ts";

const MOST_TEXT_BYTES = 4_000_000;
/** The bytes, and the text or the unpacked pages that come of them. */
const HEAP_BYTES_PER_BYTE = 6;
const BYTE_ORDER_MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export interface FileText extends PdfText {
  info: FileInfo;
  isPdf: boolean;
}

function decode(bytes: Uint8Array): string {
  const encoding = BYTE_ORDER_MARKS[bytes.subarray(0, 2).join()] ?? "utf-8";
  const start = bytes.subarray(0, MOST_TEXT_BYTES);
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: false }).decode(start, { stream: true });
  } catch {
    return new TextDecoder("windows-1252").decode(start);
  }
}

/** The text of a PDF or a text file, told apart by their bytes, since servers label them carelessly. Not redacted. */
export async function readFileText(
  env: FilesEnv,
  accountId: string,
  id: string,
  deadline: Deadline,
): Promise<FileText> {
  const { info, body } = await openFile(env, accountId, id);
  const claimsToBePdf = info.content_type === "application/pdf" || /\.pdf$/i.test(info.filename);
  if (info.bytes > LARGEST_PDF_BYTES) {
    await body.cancel();
    throw claimsToBePdf ? oversized() : new TillerError("too_large", "A file past 20 MiB cannot be read. Split it.");
  }
  await takeRoom(deadline, info.bytes * HEAP_BYTES_PER_BYTE);
  const bytes = new Uint8Array(await new Response(body).arrayBuffer());
  if (claimsToBePdf || isPdf(bytes)) {
    const pdf = await readPdf(bytes, deadline.signal);
    return { ...pdf, title: pdf.title || info.filename, info, isPdf: true };
  }
  const text = decode(bytes);
  if (text.includes("\0"))
    throw unreadable("type", `Only PDFs and text can be read, and this is ${info.content_type}.`);
  return {
    title: info.filename,
    text: text.replaceAll("\r\n", "\n"),
    truncated: info.bytes > MOST_TEXT_BYTES,
    info,
    isPdf: false,
  };
}
