// What a view shows of the service. A failure is part of that state, so it goes as soon as a load succeeds.
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, messageOf } from "../api.ts";

const AFTER_FAILURE_MS = 3000;

export interface Resource<Value> {
  value: Value | undefined;
  problem: string | undefined;
  reload(): void;
}

/** After how long to load again, or undefined for never. */
type Pause<Value> = (value: Value) => number | undefined;

/** Loads when `key` changes, keeping the last value meanwhile. A hidden tab waits until it is shown. */
export function useLoaded<Value>(key: string, load: () => Promise<Value>, pauseMs?: Pause<Value>): Resource<Value> {
  const [state, setState] = useState<{ value?: Value; problem?: string }>({});
  const [round, setRound] = useState(0);
  const latest = useRef({ load, pauseMs });
  latest.current = { load, pauseMs };
  useEffect(() => {
    const ended = new AbortController();
    const { signal } = ended;
    let timer: number | undefined;
    async function update(): Promise<void> {
      if (document.hidden) return document.addEventListener("visibilitychange", update, { once: true, signal });
      let waitMs: number | undefined;
      try {
        const value = await latest.current.load();
        if (!signal.aborted) setState({ value });
        waitMs = latest.current.pauseMs?.(value);
      } catch (error) {
        if (!signal.aborted) setState(({ value }) => ({ value, problem: messageOf(error) }));
        const refusal = error instanceof ApiError ? error : undefined;
        waitMs = refusal?.isLasting ? undefined : Math.max(AFTER_FAILURE_MS, refusal?.retryAfterMs ?? 0);
      }
      if (waitMs !== undefined && !signal.aborted) timer = setTimeout(update, waitMs);
    }
    void update();
    return () => {
      ended.abort();
      clearTimeout(timer);
    };
  }, [key, round]);
  return { value: state.value, problem: state.problem, reload: () => setRound((last) => last + 1) };
}

export const useResource = <Value>(path: string, pauseMs?: Pause<Value>): Resource<Value> =>
  useLoaded(path, () => api<Value>("GET", path), pauseMs);
