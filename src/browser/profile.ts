// Cookies and local storage, out of a browser and into another.
import { checkDestination } from "../policy/destination.ts";
import type { ProfileState } from "../protocol/stored-secrets.ts";
import { ignoreFailure, type Protocol } from "./cdp.ts";
import type { RemoteBrowser } from "./remote-browser.ts";
import type { Tab } from "./tab.ts";

const COMMIT_WAIT_MS = 5000;

/** Storage is reached only from a page of its origin. A spare tab is given empty ones, so that no request is sent. */
async function atEachOrigin(
  browser: RemoteBrowser,
  origins: string[],
  work: (tab: Tab, origin: string) => Promise<void>,
): Promise<void> {
  const allowed = origins.filter((origin) => !checkDestination(new URL(origin), browser.host.policy));
  if (allowed.length === 0) return;
  const tab = await browser.openTab();
  const { cdp } = tab;
  tab.isSpare = true;
  cdp.on("Fetch.requestPaused", ({ requestId }) => {
    const responseHeaders = [{ name: "content-type", value: "text/html" }];
    void ignoreFailure(
      cdp.send("Fetch.fulfillRequest", {
        requestId,
        responseCode: 200,
        responseHeaders,
        body: btoa('<link rel="icon" href="data:,">'),
      }),
    );
  });
  await Promise.all([cdp.send("Fetch.enable"), cdp.send("Network.setBypassServiceWorker", { bypass: true })]);
  for (const origin of allowed) {
    await cdp.send("Page.navigate", { url: `${origin}/` });
    if (await browser.changes.until(() => tab.url === `${origin}/`, COMMIT_WAIT_MS)) await work(tab, origin);
  }
  await browser.closeTab(tab);
}

export async function restoreProfile(browser: RemoteBrowser, { cookies, localStorage }: ProfileState): Promise<void> {
  // One cookie that the browser no longer accepts would fail a whole batch.
  await Promise.all(
    cookies.map((cookie) =>
      ignoreFailure(browser.cdp.send("Storage.setCookies", { cookies: [cookie as Protocol.Network.CookieParam] })),
    ),
  );
  await atEachOrigin(browser, Object.keys(localStorage), (tab, origin) =>
    tab.top.document.call("fillLocalStorage", localStorage[origin] ?? []),
  );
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

/** Origins that this session never visited keep what `saved` holds for them. */
export async function captureProfile(browser: RemoteBrowser, saved: ProfileState | undefined): Promise<ProfileState> {
  const { cookies } = await browser.cdp.send("Storage.getCookies", {});
  const localStorage = { ...saved?.localStorage };
  await atEachOrigin(browser, browser.host.memory.origins, async (tab, origin) => {
    const entries = await tab.top.document.call("localStorage", undefined);
    if (entries.length > 0) localStorage[origin] = entries;
    else delete localStorage[origin];
  });
  return { cookies: cookies.map(toCookieParam), localStorage };
}
