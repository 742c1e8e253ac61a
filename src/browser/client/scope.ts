/** A page's or a worker's. */
export const scope = globalThis as unknown as Record<string, unknown>;

export const baseUrl = (): string => globalThis.document?.baseURI ?? location.href;
