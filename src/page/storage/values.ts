// What IndexedDB holds, as text and back.
import { parse, stringify } from "devalue";

/** The two kinds of value whose content can only be had by waiting. They are written beside the rest. */
type Opaque = Blob | CryptoKey;
type WrittenBlob = { blob: FilePropertyBag & { name?: string }; data: ArrayBuffer };
type WrittenKey = Pick<CryptoKey, "algorithm" | "usages"> & { jwk: JsonWebKey };

export interface Encoding {
  /** About how long the text will be. */
  size: number;
  finish(): Promise<string>;
}

async function write(opaque: Opaque): Promise<WrittenBlob | WrittenKey> {
  if (opaque instanceof Blob) {
    const { type, name, lastModified } = opaque as Partial<File> & Blob;
    return { blob: { type, name, lastModified }, data: await opaque.arrayBuffer() };
  }
  if (!opaque.extractable) throw new Error("it holds a key that the browser will not give out");
  return { algorithm: opaque.algorithm, usages: opaque.usages, jwk: await crypto.subtle.exportKey("jwk", opaque) };
}

async function revive(written: WrittenBlob | WrittenKey): Promise<Opaque> {
  if ("jwk" in written) return crypto.subtle.importKey("jwk", written.jwk, written.algorithm, true, written.usages);
  const { blob, data } = written;
  return blob.name === undefined ? new Blob([data], blob) : new File([data], blob.name, blob);
}

/** In two steps, since a transaction ends as soon as anything else is waited for. */
export function encode(value: unknown): Encoding {
  const opaques: Opaque[] = [];
  // A page that is not served over https has no CryptoKey.
  const isOpaque = (item: unknown): item is Opaque =>
    item instanceof Blob || (isSecureContext && item instanceof CryptoKey);
  const text = stringify(value, { Opaque: (item: unknown) => isOpaque(item) && [opaques.push(item) - 1] });
  return {
    size: opaques.reduce((sum, item) => sum + (item instanceof Blob ? item.size : 0), text.length),
    finish: async () => (opaques.length > 0 ? `${text}\n${stringify(await Promise.all(opaques.map(write)))}` : text),
  };
}

export async function decode(encoded: string): Promise<unknown> {
  const [text = "", written] = encoded.split("\n");
  const opaques: Opaque[] = written ? await Promise.all(parse(written).map(revive)) : [];
  return parse(text, { Opaque: ([index]: [number]) => opaques[index] });
}
