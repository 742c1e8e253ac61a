import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

/** R2's smallest part. Every part but the last must have the same size. */
const PART_BYTES = 5 * 1024 * 1024;

export function fileTooLarge(): TillerError {
  return new TillerError("too_large", "The file is larger than 50 MiB, the most that a Workspace file may hold.");
}

/** Full parts, then the rest, which may be empty. Leaving the loop cancels the stream. */
async function* partsOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<Blob> {
  let held: Uint8Array[] = [];
  let bytes = 0;
  for await (let chunk of body) {
    if (bytes + chunk.length > LIMITS.fileBytes) throw fileTooLarge();
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, PART_BYTES - (bytes % PART_BYTES));
      held.push(piece);
      bytes += piece.length;
      chunk = chunk.subarray(piece.length);
      if (bytes % PART_BYTES > 0) continue;
      const part = new Blob(held);
      held = [];
      yield part;
    }
  }
  yield new Blob(held);
}

/** Stores a stream of unknown length, which R2's `put` refuses, holding one part at a time. Returns its size. */
export async function putStream(bucket: R2Bucket, key: string, body: AsyncIterable<Uint8Array>): Promise<number> {
  let upload: R2MultipartUpload | undefined;
  const uploaded: R2UploadedPart[] = [];
  try {
    for await (const part of partsOf(body)) {
      if (!upload && part.size < PART_BYTES) {
        await bucket.put(key, part);
        return part.size;
      }
      upload ??= await bucket.createMultipartUpload(key);
      if (part.size > 0) uploaded.push(await upload.uploadPart(uploaded.length + 1, part));
    }
    return (await upload?.complete(uploaded))?.size ?? 0;
  } catch (error) {
    await upload?.abort();
    throw error;
  }
}
