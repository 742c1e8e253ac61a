/** A `Retry-After` header holds seconds or a date. */
export function retryAfterSeconds(header: string | null | undefined): number | undefined {
  const text = header?.trim() ?? "";
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
