// The session object freezes a page while it takes a file from one of its navigations. No timer runs then.

let isFrozen = false;
const waiting = new Set<() => void>();

export function watchFreezing(): void {
  window.addEventListener("resume", ({ isTrusted }) => (isFrozen &&= !isTrusted), true);
  window.addEventListener(
    "freeze",
    ({ isTrusted }) => {
      isFrozen ||= isTrusted;
      if (isTrusted) for (const stop of waiting) stop();
    },
    true,
  );
}

/** Waits only for as long as the page runs. */
export function unlessFrozen(wait: () => Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    if (isFrozen) return resolve();
    waiting.add(resolve);
    wait()
      .then(resolve, reject)
      .finally(() => waiting.delete(resolve));
  });
}
