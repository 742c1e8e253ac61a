// One connection to a browser, and its tabs. Puppeteer's own page model is left out: it would cost round trips.

import { Connection } from "@cloudflare/puppeteer/internal/cdp/Connection.js";
import type { ConnectionTransport } from "@cloudflare/puppeteer/internal/common/ConnectionTransport.js";
import { checkDestination, type Refusal } from "../policy/destination.ts";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { within } from "../runtime/deadline.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import { Changes } from "./changes.ts";
import { EndedLinks } from "./downloads/ended-links.ts";
import { capturePageFile } from "./downloads/page-files.ts";
import { captureWorkerFiles } from "./downloads/worker-files.ts";
import { type GuardLine, openGuardLine } from "./guard-line.ts";
import type { BrowserHost } from "./host.ts";
import { intercept } from "./interception.ts";
import type { OpenTabs } from "./open-tabs.ts";
import type { PageFrame } from "./page-frame.ts";
import { renewLoaders } from "./pause-list.ts";
import { SPARE_MARK } from "./spare-page.ts";
import { Tab, type TabOwner } from "./tab.ts";
import { setUpBrowser, setUpWorker } from "./target-setup.ts";

const POPUP_WAIT_MS = 500;
const ATTACH_WAIT_MS = 10_000;
/** A page that hangs never finishes its set-up, and must not keep the session from reconnecting. */
const SETUP_WAIT_MS = 3000;
const MOST_ORIGINS = 50;

type Reach = () => Promise<ConnectionTransport>;

export class RemoteBrowser implements TabOwner, OpenTabs {
  readonly cdp: Cdp;
  readonly host: BrowserHost;
  readonly changes = new Changes();
  /** Grows whenever the active tab navigates or another becomes active. */
  navigationCount = 0;
  /** The last time that a tab was kept from going somewhere. */
  lastRefusal: Refusal | undefined;
  isConnected = true;
  guarded = Promise.resolve();
  readonly spareUrl = `about:blank#${crypto.randomUUID()}`;
  readonly secondRequests: OpenTabs["secondRequests"] = new Map();
  readonly endedLinks = new EndedLinks();
  readonly #reach: Reach;
  #guardLine: GuardLine | undefined;
  /** By session id. */
  readonly #serviceWorkers = new Map<string, Cdp>();
  readonly #connection: Connection;
  readonly #tabs = new Map<string, Tab>();
  /** The most recently active last. */
  readonly #used = new Set<Tab>();
  #popupExpectedUntil = 0;
  #ownTabsOpening = 0;
  #replacement: Promise<unknown> | undefined;

  private constructor(transport: ConnectionTransport, host: BrowserHost, reach: Reach) {
    this.host = host;
    this.#reach = reach;
    // Deadlines belong to calls, so commands have none of their own.
    this.#connection = new Connection("", transport, 0, 0);
    this.cdp = this.#connection as unknown as Cdp;
    transport.onclose = () => this.#drop();
    this.cdp.on("Target.attachedToTarget", (event) => this.#attach(event));
    this.cdp.on("Target.detachedFromTarget", ({ sessionId, targetId = "" }) => {
      this.#serviceWorkers.delete(sessionId);
      this.#forget(this.#tabs.get(targetId));
    });
    this.cdp.on("Browser.downloadWillBegin", ({ frameId, url, suggestedFilename }) => {
      if (!(url.startsWith("http") && this.endedLinks.take(frameId)))
        void capturePageFile(this, frameId, url, suggestedFilename);
    });
  }

  /** The guards are in place before any call is served. `reach` opens one more connection to the same browser. */
  static async connect(transport: ConnectionTransport, host: BrowserHost, reach: Reach): Promise<RemoteBrowser> {
    const browser = new RemoteBrowser(transport, host, reach);
    await Promise.all([browser.#guard(), setUpBrowser(browser.cdp, host)]).catch((error: unknown) => {
      browser.disconnect();
      throw error;
    });
    const isKnown = (tab: Tab): boolean => tab.isClosed || (tab.isSetUp && tab.attaching.size === 0);
    await browser.changes.until(() => browser.tabs.every(isKnown), SETUP_WAIT_MS);
    await browser.#catchUp();
    return browser;
  }

  async #guard(): Promise<void> {
    const line = await openGuardLine(await this.#reach());
    this.#guardLine = line;
    if (!this.isConnected) return line.close();
    await intercept(this, line);
    void line.closed.then(() => this.checkGuard());
  }

  /** Calls wait until the guard line has been found alive, or made again. A browser without one is not used. */
  checkGuard(): Promise<void> {
    const restore = async (): Promise<void> => {
      await this.#guardLine?.check();
      if (!this.isConnected || this.#guardLine?.isOpen !== false) return;
      await this.#guard();
      await this.#catchUp();
    };
    this.guarded = this.guarded.then(restore).catch(() => void (this.isConnected && this.#drop()));
    return this.guarded;
  }

  #drop(): void {
    this.disconnect();
    this.host.disconnected();
  }

  /** Nothing guards a browser between two connections, so its tabs may have closed, and they or their frames strayed. */
  async #catchUp(): Promise<void> {
    const { memory, policy } = this.host;
    const frames = this.tabs.flatMap((tab) => (tab.top.isBlank && !tab.openerId ? [] : [...tab.frames.values()]));
    const alive = frames.filter(({ document }) => !document.isGone);
    const targets = new Set([...alive.map(({ document }) => document.cdp), ...this.#serviceWorkers.values()]);
    await within(SETUP_WAIT_MS, Promise.all([...targets].map(renewLoaders)));
    for (const targetId of Object.keys(memory.tabs)) if (!this.#tabs.has(targetId)) delete memory.tabs[targetId];
    for (const tab of this.tabs) {
      for (const frame of tab.frames.values()) {
        const url = frame.url.startsWith("http") && URL.parse(frame.url);
        const refusal = url && checkDestination(url, policy);
        if (!refusal) continue;
        this.refuse(frame.url, refusal, true);
        await this.replace(tab);
        break;
      }
    }
    this.#used.add(await this.activeTab());
  }

  /** What a call is told when the connection drops under it. */
  get dropped(): TillerError {
    const message =
      "The connection to the browser dropped during the call, which may or may not have taken effect. Observe before you repeat it.";
    return new TillerError("unavailable", message, { retry_after: 1 });
  }

  disconnect(): void {
    if (!this.isConnected) return;
    this.isConnected = false;
    for (const tab of this.#tabs.values()) tab.close(this.dropped);
    this.changes.announce();
    this.#guardLine?.close();
    this.#connection.dispose();
  }

  /** In the order of opening. */
  get tabs(): Tab[] {
    return [...this.#tabs.values()].sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
  }

  get active(): Tab | undefined {
    return this.#tabs.get(this.host.memory.activeTab ?? "");
  }

  /** There is always one. When it closes, the one that was active before takes over, or else a blank one. */
  async activeTab(): Promise<Tab> {
    await this.#replacement;
    if (!this.active) this.activate([...this.#used].at(-1) ?? this.tabs.at(-1) ?? (await this.openTab()));
    return this.active as Tab;
  }

  /** A title changes without an event. The active tab's comes with its reading. */
  async refreshTitles(): Promise<void> {
    if (this.#tabs.size < 2) return;
    const { targetInfos } = await this.cdp.send("Target.getTargets");
    for (const { targetId, title } of targetInfos) Object.assign(this.#tabs.get(targetId) ?? {}, { title });
  }

  activate(tab: Tab): void {
    const { memory } = this.host;
    if (memory.activeTab !== tab.targetId) this.navigationCount++;
    memory.activeTab = tab.targetId;
    this.#used.delete(tab);
    this.#used.add(tab);
    memory.tabs[tab.targetId] = { id: tab.id, isNew: false };
    this.host.memoryChanged();
    if (this.#tabs.size > 1) void ignoreFailure(tab.cdp.send("Page.bringToFront"));
  }

  async openTab(): Promise<Tab> {
    this.#ownTabsOpening++;
    try {
      const { targetId } = await this.cdp
        .send("Target.createTarget", { url: "about:blank" })
        .catch(() => ({ targetId: "" }));
      await this.changes.until(() => !targetId || !this.isConnected || this.#tabs.has(targetId), ATTACH_WAIT_MS);
      const tab = this.#tabs.get(targetId);
      if (!tab) throw new TillerError("unavailable", "The browser did not open a tab. Try again.", { retry_after: 1 });
      await tab.ready;
      return tab;
    } finally {
      this.#ownTabsOpening--;
    }
  }

  async closeTab(tab: Tab, reason?: TillerError): Promise<void> {
    // A browser may exit with its last tab.
    if (this.#tabs.size === 1) await this.openTab();
    await this.#remove(tab, reason);
  }

  async #remove(tab: Tab, reason?: TillerError): Promise<void> {
    this.#forget(tab, reason);
    const close = (): Promise<void> => ignoreFailure(this.cdp.send("Target.closeTarget", { targetId: tab.targetId }));
    // Its page stays, unseen, for as long as a download needs it.
    const { released } = tab.hold;
    if (released) void released.then(close);
    else await close();
  }

  /** Puts a blank tab, under the same id, in the place of one that has crashed or hangs for good. */
  replace(tab: Tab, reason?: TillerError): Promise<unknown> {
    tab.close(reason);
    this.changes.announce();
    const swap = async (): Promise<void> => {
      const fresh = await this.openTab();
      fresh.id = tab.id;
      this.host.memory.tabs[fresh.targetId] = { id: tab.id, isNew: false };
      if (this.active === tab) this.activate(fresh);
      await this.closeTab(tab);
    };
    // Without a successor the tab still has to go, or every call would be given it.
    const abandon = (): unknown => this.isConnected && this.#remove(tab);
    this.#replacement = Promise.resolve(this.#replacement).then(swap).catch(abandon);
    return this.#replacement;
  }

  /** A popup whose only address was refused, or was a file, has nothing to show. */
  closeIfUnused(tab: Tab): void {
    if (tab !== this.active && tab.top.isBlank && this.host.memory.tabs[tab.targetId]?.isNew)
      void ignoreFailure(this.closeTab(tab));
  }

  findFrame(frameId: string): { tab: Tab; frame: PageFrame } | undefined {
    for (const tab of this.#tabs.values()) {
      const frame = tab.frames.get(frameId);
      if (frame) return { tab, frame };
    }
  }

  #attach(attached: Protocol.Target.AttachedToTargetEvent): void {
    const { sessionId, targetInfo } = attached;
    const { memory } = this.host;
    const { targetId } = targetInfo;
    const session = this.sessionFor(sessionId);
    if (!session) return;
    // Attached here as well as by its pages, a service worker stays in reach when they have moved on.
    if (targetInfo.type === "service_worker") this.#serviceWorkers.set(sessionId, session);
    if (targetInfo.type === "shared_worker") return this.workerStarted(session);
    if (targetInfo.type === "service_worker") return captureWorkerFiles(this, session);
    if (targetInfo.url.endsWith(SPARE_MARK))
      return void ignoreFailure(this.cdp.send("Target.closeTarget", { targetId }));
    if (targetInfo.url === this.spareUrl) return void ignoreFailure(session.send("Runtime.runIfWaitingForDebugger"));
    const isOwn = this.#ownTabsOpening > 0 && !targetInfo.openerId;
    // A page that is loaded ahead of time is no tab.
    if (targetInfo.subtype || (this.#tabs.size >= LIMITS.tabs && !isOwn)) {
      if (!targetInfo.subtype)
        this.host.failed({
          kind: "too_many_tabs",
          message: `A popup was closed: a session holds ${LIMITS.tabs} tabs at most.`,
        });
      void ignoreFailure(session.send("Runtime.runIfWaitingForDebugger"));
      return void ignoreFailure(this.cdp.send("Target.closeTarget", { targetId }));
    }
    memory.tabs[targetId] ??= { id: `t${++memory.tabsOpened}`, isNew: !isOwn };
    this.#tabs.set(targetId, new Tab(this, memory.tabs[targetId].id, attached, session));
    this.#popupExpectedUntil = 0;
    this.host.memoryChanged();
    this.changes.announce();
  }

  #forget(tab: Tab | undefined, reason?: TillerError): void {
    if (!tab) return;
    if (tab === this.active) this.navigationCount++;
    tab.close(reason);
    this.#tabs.delete(tab.targetId);
    this.#used.delete(tab);
    delete this.host.memory.tabs[tab.targetId];
    this.host.memoryChanged();
    this.changes.announce();
  }

  /** How long a tab that a page has asked for is still expected to appear. */
  get popupDueInMs(): number {
    return this.#popupExpectedUntil - Date.now();
  }

  showsPdf(tab: Tab, frame: PageFrame): void {
    const [url = ""] = frame.url.split("#");
    void capturePageFile(this, url.startsWith("http") ? frame.id : (frame.parentId ?? ""), url, undefined).then(() => {
      if (frame === tab.top && this.host.memory.tabs[tab.targetId]?.isNew) return ignoreFailure(this.closeTab(tab));
    });
  }

  expectPopup(): void {
    this.#popupExpectedUntil = Date.now() + POPUP_WAIT_MS;
  }

  workerStarted(session: Cdp): void {
    void setUpWorker(session, this.host.policy, (id) => this.sessionFor(id));
  }

  sessionFor(sessionId: string): Cdp | undefined {
    return (this.#connection.session(sessionId) ?? undefined) as Cdp | undefined;
  }

  moved(tab: Tab): void {
    const { memory, options } = this.host;
    if (tab === this.active) this.navigationCount++;
    this.host.navigated(tab.id, tab.url);
    const origin = tab.url.startsWith("http") ? URL.parse(tab.url)?.origin : undefined;
    if (!options.profile || !origin || memory.origins.includes(origin)) return;
    memory.origins = [...memory.origins, origin].slice(-MOST_ORIGINS);
    this.host.memoryChanged();
  }

  refuse(url: string, refusal: Refusal, isTopLevel: boolean): void {
    if (isTopLevel) this.lastRefusal = { ...refusal };
    this.host.refused(url, refusal);
  }

  crashed(tab: Tab): void {
    if (tab.isClosed) return;
    const message = `Tab ${tab.id} crashed, and is now blank. Navigate it again.`;
    this.host.failed({ kind: "tab_crashed", message });
    void this.replace(tab, new TillerError("navigation_failed", message));
  }
}
