// What a run's steps have started, and their answers did not wait for. Closing the browser or leaving the page would lose it.
import type { Cause } from "../browser/settling.ts";
import type { Tab } from "../browser/tab.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import type { Reader } from "./reading.ts";

/** For a request that a step sent. One that takes longer is taken for a long poll. */
const STEP_REQUEST_MS = 20_000;
/** For any other, such as one that a page sent as it loaded. */
const OTHER_REQUEST_MS = 3000;
/** For timers, and then for what they send. */
const LATE_TIMERS_MS = 20_000;
/** What follows a timer or a response has this long to show itself. */
const FOLLOW_UP_MS = 250;
/** What a wait leaves of the deadline, for the page to settle and be read. */
const RESERVE_MS = 3000;

/** True if there were any to wait for. */
async function awaitRequests(access: TabAccess, since: number, patienceMs: number): Promise<boolean> {
  const { requests } = access.tab;
  const waitMs = Math.min(requests.lingeringMs(since, patienceMs), access.deadline.remainingMs - RESERVE_MS);
  if (waitMs <= 0) return false;
  const lastActivityAt = requests.lastActivityAt;
  await access.until(() => requests.lingeringMs(since, patienceMs) <= 0, waitMs);
  if (patienceMs === STEP_REQUEST_MS && requests.lastActivityAt === lastActivityAt) requests.noteEndless();
  return true;
}

/** A handler may await one request before it sends the one that matters. A new page's requests are its own. */
export function awaitStepRequests(
  access: TabAccess,
  { requestsBefore }: Cause,
  hasLeftPage: boolean,
): Promise<boolean> {
  return hasLeftPage ? Promise.resolve(false) : awaitRequests(access, requestsBefore, STEP_REQUEST_MS);
}

async function nextLateTimerMs(access: TabAccess): Promise<number> {
  if (access.tab.top.phase === "fetching") return Number.POSITIVE_INFINITY;
  const answers = access.inEveryFrame((document) => access.ask(document, "lateTimerDue", undefined)).values();
  const waits = await Promise.all(answers.map((answer) => answer.catch(() => undefined)));
  return Math.min(...waits.map((wait) => wait ?? Number.POSITIVE_INFINITY));
}

/** Such as the one by which a page saves a field a few seconds after the last key. */
export async function awaitLateTimers(access: TabAccess): Promise<void> {
  const { tab, deadline } = access;
  const since = tab.requests.started;
  const endsAt = Date.now() + Math.min(LATE_TIMERS_MS, deadline.remainingMs - RESERVE_MS);
  while (Date.now() < endsAt && !tab.isClosed) {
    const waitMs = await nextLateTimerMs(access);
    const isDue = Date.now() + waitMs < endsAt;
    if (!isDue && (tab.requests.started === since || !(await awaitRequests(access, since, endsAt - Date.now()))))
      return;
    // In short steps, since a timer may be cancelled.
    await deadline.sleep((isDue ? Math.min(waitMs, 1000) : 0) + FOLLOW_UP_MS);
  }
}

const awaitsResponse = ({ top, frames }: Tab): boolean =>
  frames.values().some((frame) => frame.phase === "fetching" && (frame === top || frame.wasAskedFor));

/** A file is on its way, or a page that may turn out to be one. Only the run's own deadline bounds that. */
export const isTransferring = ({ browser, state }: Reader): boolean =>
  state.downloads.unfinished > 0 || browser.tabs.some(awaitsResponse);

export async function awaitTransfers(reader: Reader): Promise<void> {
  const { browser, deadline } = reader;
  const isOver = (): boolean => !isTransferring(reader) || !browser.isConnected;
  // In steps, since an expected download that never begins is given up on without an event.
  while (!(await deadline.race(browser.changes.until(isOver, 1000))));
}

/** Before a run ends. A page that a download has held up goes on afterwards, and may start the next one. */
export async function finishWork(reader: Reader): Promise<void> {
  const { browser, deadline, state } = reader;
  const countEnded = (): number => state.downloads.list.filter(({ state }) => state !== "in_progress").length;
  await awaitTransfers(reader);
  let ended: number;
  do {
    ended = countEnded();
    const access = await reader.access();
    if (ended > 0) await reader.settle({ tab: access.tab, requestsBefore: 0, frame: access.tab.top });
    await awaitLateTimers(access);
    const endsAt = Date.now() + STEP_REQUEST_MS;
    while (Date.now() < endsAt && (await awaitRequests(access, 0, OTHER_REQUEST_MS)))
      await deadline.sleep(FOLLOW_UP_MS);
    await awaitTransfers(reader);
  } while (browser.isConnected && countEnded() > ended);
  if (!browser.isConnected) throw browser.dropped;
}
