export const clockTime = (moment: string): string => new Date(moment).toLocaleTimeString([], { timeStyle: "short" });

export const dateTime = (moment: string): string =>
  new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, "");

export const count = (amount: number, thing: string): string => `${amount} ${thing}${amount === 1 ? "" : "s"}`;

export function byteSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** "Order no." gives `order_no`, or `order_no_2` if that is taken. */
export function toName(label: string, taken: readonly string[] = []): string {
  const words = label.toLowerCase().match(/\p{L}[\p{L}\p{N}]*/gu) ?? ["value"];
  const name = words.slice(0, 3).join("_");
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return free;
}

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`${what} is not valid JSON: ${(error as Error).message}`);
  }
}
