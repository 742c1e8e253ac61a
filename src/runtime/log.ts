/** One JSON line. Fields are ids, names and numbers: never page content, URLs of pages, or secrets. */
export function log(event: string, fields: Record<string, string | number | boolean | undefined>): void {
  console.log(JSON.stringify({ event, ...fields }));
}

/** Logs where an unexpected error was thrown. Its message stays out, since it may quote a page or a request. */
export function logFault(event: string, error: unknown, requestId?: string): void {
  const frames = error instanceof Error ? error.stack?.slice(String(error).length).match(/^\s+at .*$/gm) : undefined;
  log(event, {
    request_id: requestId,
    error: error instanceof Error ? error.name : typeof error,
    stack: frames?.map((frame) => frame.trim()).join(" < "),
  });
}
