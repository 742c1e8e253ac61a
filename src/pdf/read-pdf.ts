import { TillerError } from "../protocol/errors.ts";
import { toRows } from "./layout.ts";

const MIB = 1024 * 1024;
export const LARGEST_PDF_BYTES = 20 * MIB;
/** What PDF.js may allocate before its caches are emptied. An isolate has 128 MB for all of its sessions. */
const WORKING_BYTES = 40 * MIB;
const MOST_PAGES = 1000;
const MOST_CHARS = 2_000_000;

type Engine = typeof import("./engine.ts");
type Pdf = Awaited<ReturnType<Engine["getDocumentProxy"]>>;

export interface PdfText {
  title: string;
  /** A line's cells are parted by tabs, and pages by an empty line. */
  text: string;
  truncated: boolean;
}

export function isPdf(start: Uint8Array): boolean {
  return /^[^!-~]*%PDF-/.test(String.fromCharCode(...start.subarray(0, 1024)));
}

export function unreadable(reason: "scanned" | "encrypted" | "broken" | "type", message: string): TillerError {
  return new TillerError("not_actionable", message, { reason });
}

export function oversized(): TillerError {
  return new TillerError("too_large", "The PDF is too large to read: past 20 MiB, or a page past 40 MiB. Split it.");
}

async function readPages(engine: Engine, pdf: Pdf, signal: AbortSignal): Promise<PdfText> {
  const { allowance } = engine;
  const pages: string[] = [];
  let chars = 0;
  while (pages.length < Math.min(pdf.numPages, MOST_PAGES) && chars < MOST_CHARS) {
    signal.throwIfAborted();
    const { items } = await engine.extractTextItems(pdf, { pages: [pages.length + 1] });
    // PDF.js passes over a stream that it cannot decode.
    if (allowance.bytesLeft < 0) throw oversized();
    const lines = toRows(items.flat()).map((cells) => cells.join("\t"));
    pages.push(lines.join("\n"));
    chars += pages.at(-1)?.length ?? 0;
    if (allowance.bytesLeft > WORKING_BYTES / 2) continue;
    await pdf.cleanup();
    allowance.bytesLeft = WORKING_BYTES;
  }
  if (chars === 0) {
    throw unreadable("scanned", "The PDF has no text, so it is probably scanned. Put it through OCR first.");
  }
  const fields = (await engine.extractFormFields(pdf)).filter(({ value }) => value);
  const filledIn = Map.groupBy(fields, ({ pageNumber }) => pageNumber ?? 1);
  const texts = pages.map((text, index) =>
    [
      text || `[Page ${index + 1} has no text]`,
      ...(filledIn.get(index + 1) ?? []).map(({ name, value }) => `${name}\t${value}`),
    ].join("\n"),
  );
  const { Title: title } = (await pdf.getMetadata()).info as { Title?: string };
  return { title: title?.trim() ?? "", text: texts.join("\n\n"), truncated: pages.length < pdf.numPages };
}

/** Takes the bytes over: they are unusable afterwards. */
export async function readPdf(bytes: Uint8Array, signal: AbortSignal): Promise<PdfText> {
  const engine: Engine = await import("../generated/pdf-engine.js");
  engine.allowance.bytesLeft = WORKING_BYTES;
  let pdf: Pdf | undefined;
  try {
    pdf = await engine.getDocumentProxy(bytes, { verbosity: 0, useSystemFonts: false, disableFontFace: true });
    return await readPages(engine, pdf, signal);
  } catch (error) {
    if (error instanceof TillerError) throw error;
    if (engine.allowance.bytesLeft < 0) throw oversized();
    if (Object(error).name === "PasswordException")
      throw unreadable("encrypted", "The PDF is encrypted with a password. Remove the password first.");
    throw unreadable("broken", "The PDF is broken or incomplete, and cannot be read. Fetch it again.");
  } finally {
    engine.allowance.bytesLeft = WORKING_BYTES;
    await pdf?.loadingTask.destroy();
  }
}
