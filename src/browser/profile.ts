// Cookies, local storage and IndexedDB, out of a browser and into another.

import storageSource from "../generated/storage.txt";
import { checkDestination } from "../policy/destination.ts";
import { TillerError } from "../protocol/errors.ts";
import type { OriginStorage, ProfileState } from "../protocol/stored-secrets.ts";
import { within } from "../runtime/deadline.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import type { RemoteBrowser } from "./remote-browser.ts";
import { openSparePage, SPARE_MARK } from "./spare-page.ts";

const STORAGE = { name: "tiller.storage", source: storageSource };
const READ_WAIT_MS = 4000;
/** Leaves time to save the cookies and the rest when the spare page hangs. */
const SPARE_WAIT_MS = 10_000;

export interface Capture {
  state: ProfileState;
  /** What could not be read, and so stands as it was known before. */
  gaps: string[];
}

type AskStorage = (method: "read" | "fill", argument: unknown) => Promise<OriginStorage>;
type Storages = Map<string, OriginStorage | undefined>;

/** The page is Tiller's own and empty, so it needs neither an isolated world nor the agent. */
async function askSparePage(cdp: Cdp, method: string, argument: unknown): Promise<OriginStorage> {
  const expression = `${STORAGE.source};globalThis[Symbol.for("${STORAGE.name}")]`;
  const { objectId } = (await cdp.send("Runtime.evaluate", { expression })).result;
  const { result, exceptionDetails } = await cdp.send("Runtime.callFunctionOn", {
    objectId,
    functionDeclaration: "function(method,argument){return this[method](argument)}",
    arguments: [{ value: method }, { value: argument }],
    awaitPromise: true,
    returnByValue: true,
  });
  if (!exceptionDetails) return result.value;
  const [cause] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split("\n");
  throw new TillerError("not_actionable", `The profile's storage could not be reached: ${cause}`);
}

/** Storage is reached only from a page of its origin. A spare page is given empty ones, so that no request is sent. */
async function atEachOrigin(
  browser: RemoteBrowser,
  origins: string[],
  work: (ask: AskStorage, origin: string) => Promise<OriginStorage | undefined>,
): Promise<Storages> {
  const storages: Storages = new Map();
  if (origins.length === 0) return storages;
  using page = await openSparePage(browser);
  const { cdp } = page;
  cdp.on("Fetch.requestPaused", ({ requestId }) => {
    const responseHeaders = [{ name: "content-type", value: "text/html" }];
    const body = btoa('<link rel="icon" href="data:,">');
    void ignoreFailure(cdp.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body }));
  });
  await cdp.send("Fetch.enable");
  for (const origin of origins) {
    await cdp.send("Page.navigate", { url: `${origin}/${SPARE_MARK}` });
    storages.set(origin, await work((method, argument) => askSparePage(cdp, method, argument), origin));
  }
  return storages;
}

/** Undefined if the page hangs or has moved on. */
function readStorage(ask: AskStorage, origin: string): Promise<OriginStorage | undefined> {
  return within(READ_WAIT_MS, ask("read", origin)).catch(() => undefined);
}

function toCookieParam({
  session,
  expires,
  size: _size,
  partitionKeyOpaque: _opaque,
  ...cookie
}: Protocol.Network.Cookie): ProfileState["cookies"][number] {
  return session ? cookie : Object.assign(cookie, { expires });
}

async function readCookies(browser: RemoteBrowser): Promise<ProfileState["cookies"]> {
  return (await browser.cdp.send("Storage.getCookies", {})).cookies.map(toCookieParam);
}

function combine(known: ProfileState, cookies: ProfileState["cookies"], storages: Storages): Capture {
  const [localStorage, indexedDB, gaps] = [{ ...known.localStorage }, { ...known.indexedDB }, [] as string[]];
  for (const [origin, storage] of storages) {
    if (!storage) {
      gaps.push(`The storage of ${origin} was not saved: its page did not answer.`);
      continue;
    }
    const unread = new Set(storage.unread.map(({ database }) => database));
    const kept = (indexedDB[origin] ?? []).filter(([key]) => unread.has(JSON.parse(key)[0]));
    localStorage[origin] = storage.localStorage;
    indexedDB[origin] = [...kept, ...storage.indexedDB];
    for (const { database, reason } of storage.unread)
      gaps.push(`The IndexedDB database ${JSON.stringify(database)} of ${origin} was not saved: ${reason}.`);
  }
  return { state: { cookies, localStorage, indexedDB }, gaps };
}

/** Returns what the browser then holds. What it has refused or reshaped is thus never taken for a change. */
export async function restoreProfile(browser: RemoteBrowser, profile: ProfileState): Promise<ProfileState> {
  const { cookies, localStorage, indexedDB = {} } = profile;
  // One cookie that the browser no longer accepts would fail a whole batch.
  await Promise.all(
    cookies.map((cookie) =>
      ignoreFailure(browser.cdp.send("Storage.setCookies", { cookies: [cookie as Protocol.Network.CookieParam] })),
    ),
  );
  const origins = Object.keys({ ...localStorage, ...indexedDB }).filter(
    (origin) =>
      (localStorage[origin]?.length || indexedDB[origin]?.length) &&
      !checkDestination(new URL(origin), browser.host.policy),
  );
  const storages = await atEachOrigin(browser, origins, (ask, origin) =>
    ask("fill", {
      origin,
      localStorage: localStorage[origin] ?? [],
      indexedDB: indexedDB[origin] ?? [],
    }),
  );
  return combine({ cookies, localStorage: {} }, await readCookies(browser), storages).state;
}

/** Reads the cookies, and the storage of these origins. The other origins keep what `known` holds for them. */
export async function captureProfile(browser: RemoteBrowser, known: ProfileState, origins: string[]): Promise<Capture> {
  const cookies = await readCookies(browser);
  const inTabs = origins.map(async (origin) => {
    const tab = browser.tabs.find(({ url }) => URL.parse(url)?.origin === origin);
    const ask: AskStorage | undefined = tab && ((...call) => tab.top.document.callPlugin(STORAGE, ...call));
    return [origin, ask && (await readStorage(ask, origin))] as const;
  });
  const storages: Storages = new Map(await Promise.all(inTabs));
  const left = origins.filter((origin) => !storages.get(origin));
  const elsewhere = await within(SPARE_WAIT_MS, atEachOrigin(browser, left, readStorage));
  return combine(known, cookies, new Map([...storages, ...(elsewhere ?? [])]));
}
