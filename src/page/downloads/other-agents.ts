// Documents of one origin share the isolated world, so their agents can call each other.

export interface Neighbour {
  printableCopy(): string;
  keepBlob(url: string, blob: Blob): void;
  saveBlob(blob: Blob, filename: string): void;
}

/** Undefined for a window of another origin. */
export function agentOf(other: Window | null): Neighbour | undefined {
  try {
    return (other as unknown as Record<symbol, Neighbour> | null)?.[Symbol.for("tiller.agent")];
  } catch {
    return undefined;
  }
}

/** The agent of the page that made this frame or popup, which is likely to outlast it. */
export function outerAgent(): Neighbour | undefined {
  return agentOf(parent === window ? opener : parent);
}
