import { MIMEType } from "node:util";
import { TillerError } from "../../protocol/errors.ts";

export interface MediaType {
  essence: string;
  charset?: string;
  boundary?: string;
}

export function mediaTypeOf(contentType: string | null | undefined): MediaType {
  try {
    const { essence, params } = new MIMEType(contentType ?? "");
    return { essence, charset: params.get("charset") || undefined, boundary: params.get("boundary") ?? undefined };
  } catch {
    return { essence: "" };
  }
}

export function isKnownCharset(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== "";
  } catch {
    return false;
  }
}

/** A byte order mark outweighs the label, as in a browser. */
export function charsetByMark(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, 3).toHex();
  return start === "efbbbf" ? "utf-8" : { fffe: "utf-16le", feff: "utf-16be" }[start.slice(0, 4)];
}

/** Refuses what would become a replacement character, which a run would go on to type into a site. */
export function decodeStrictly(bytes: Uint8Array, charset = "utf-8"): string {
  const name = JSON.stringify(charset.slice(0, 40));
  if (!isKnownCharset(charset)) throw new TillerError("invalid_request", `The charset ${name} is unknown. Send UTF-8.`);
  try {
    return new TextDecoder(charset, { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    const advice = "Name its charset in Content-Type, as in charset=windows-1252.";
    throw new TillerError("invalid_request", `The payload holds bytes that are not valid in ${name}. ${advice}`);
  }
}
