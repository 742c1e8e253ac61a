// PDF.js has no limit on what it inflates, and a small file can inflate to gigabytes. The build puts these two in
// place of the globals of the same names, for PDF.js alone.
export const allowance = { bytesLeft: 0 };

// biome-ignore lint/suspicious/noShadowRestrictedNames: it stands in for the global
export const Uint8Array = new Proxy(globalThis.Uint8Array, {
  construct(original, input: [number]): object {
    if (typeof input[0] === "number") allowance.bytesLeft -= input[0];
    if (allowance.bytesLeft < 0) throw new RangeError("The PDF takes too much memory");
    return new original(...input);
  },
});

/** Without it PDF.js uses its own inflater, whose buffers are counted above. */
export const DecompressionStream = undefined;
