// Names a download as Chrome would, except after a script.
import { Buffer } from "node:buffer";
import { unescape as percentDecode } from "node:querystring";
import { parse as parseDisposition } from "content-disposition";
import mime from "mime/lite";

const ENCODED_WORD = /=\?([\w-]+)\?([bq])\?([^?]*)\?=(\s+(?==\?))?/gi;
/** These say nothing of what the file is. */
const VAGUE_TYPES = /^(application\/octet-stream|text\/plain)$/;

/** As in mail headers, which Java servers like to write. */
function decodeWord(word: string, charset: string, encoding: string, text: string): string {
  const byte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  const bytes = /b/i.test(encoding)
    ? Buffer.from(text, "base64")
    : Buffer.from(text.replaceAll("_", " ").replace(/=([\da-f]{2})/gi, byte), "latin1");
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return word;
  }
}

function nameInHeader(disposition: string): string | undefined {
  const { filename } = parseDisposition(disposition).parameters;
  if (!filename || /filename\*\s*=/i.test(disposition)) return filename;
  const decoded = percentDecode(filename.replace(ENCODED_WORD, decodeWord));
  return decoded.includes("\ufffd") ? filename : decoded;
}

/** An address often names a script, such as export.php, so the type decides on the extension. */
function nameInUrl(url: string, contentType: string): string {
  const segment = url.startsWith("http") ? URL.parse(url)?.pathname.split("/").at(-1) : undefined;
  const name = percentDecode(segment ?? "") || "download";
  const extension = VAGUE_TYPES.test(contentType) ? null : mime.getExtension(contentType);
  const isScript = /\.(php|aspx?|ashx|jsp|cgi|cfm|do|action|html?)$/i;
  if (!extension || mime.getType(name) === contentType) return name;
  return isScript.test(name) || !mime.getType(name) ? `${name.replace(isScript, "")}.${extension}` : name;
}

interface Naming {
  url: string;
  contentType?: string;
  disposition?: string;
  /** What the page or the browser would call it. */
  suggested?: string;
}

export function downloadName({ url, contentType = "", disposition = "", suggested }: Naming): string {
  return nameInHeader(disposition) || suggested || nameInUrl(url, contentType);
}
