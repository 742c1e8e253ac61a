// The session object is reset, its line drops, its browser dies, its time runs out.
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { credentialBody, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true });
const fault = (name, body) => stack.service.fault(name, body);
const runningBrowsers = async () => (await fault("browsers")).sessions.map(({ sessionId }) => sessionId);
const refsIn = ({ tree }) => tree.match(/(?<=ref=)e\d+/g);
const reasonOf = (answer) => `${verdict(answer)} ${answer.body.error?.details?.reason}`;

async function setUntilTestEnds(state, usual) {
  onTestFinished(() => fault("set", usual));
  await fault("set", state);
}

/** A page whose button counts its clicks, and holds its action open by a request that is answered on `release`. */
function heldButton() {
  const clicked = Promise.withResolvers();
  const released = Promise.withResolvers();
  const url = stack.site.page(() => {
    clicked.resolve();
    return released.promise;
  });
  const html = `<title>0</title><button onclick="document.title++; const request = new XMLHttpRequest();
    request.open('GET', '${url}', false); request.send()">Pay</button>`;
  return { html, clicked: clicked.promise, release: () => released.resolve("") };
}

describe.each(["reset", "drop-socket"])("after a %s", (interruption) => {
  test("an idle session has its browser, tabs, settings, guards, secrets and refs", async () => {
    const { site, service } = stack;
    const credential = ok(
      await service.post("/v1/credentials", credentialBody({ name: interruption, allowed_origins: [site.origin] })),
    );
    const blocked = site.page("Blocked", site.origin.replace("127.0.0.1", "blocked.test"));
    const url =
      site.page(`<title>Form</title><input aria-label=Password oninput="echo.textContent = value"><p id=echo></p>
      <a href="${blocked}">Leave</a><a target=_blank href="${site.page("<title>Help</title>")}">Help</a>
      <iframe src="${site.page(`<button onclick="textContent = 'Pressed'">Framed</button>`, site.otherOrigin)}"></iframe>
      <button onclick="const answer = confirm('Sure?'); setTimeout(() => { document.title =
        [answer, innerWidth, innerHeight, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone] }, 200)">Report</button>`);
    const browser = await service.open({
      viewport: { width: 900, height: 500 },
      locale: "de-DE",
      timezone: "Asia/Tokyo",
      blocked_domains: ["blocked.test"],
      credential_ids: [credential.id],
    });
    onTestFinished(browser.close);
    await browser.act("new_tab", { url });
    await browser.act("wait", { state: "load" });
    await browser.act("dialog_policy", { policy: "accept" });
    await browser.type("Password", credential.placeholder);
    await browser.click("Help");
    const before = await browser.observe();
    const browsers = await runningBrowsers();

    await fault(interruption, { session: browser.id });
    expect(verdict(await browser.attempt("click", { ref: browser.ref("Report") }))).toBe("409 stale_frame");
    const after = await browser.observe();
    expect(after).toMatchObject({
      tree: before.tree,
      tabs: before.tabs.map(({ title, ...tab }) => tab),
      secrets: before.secrets,
      errors: [],
    });
    expect(after.tree.split(credential.placeholder)).toHaveLength(3);
    expect(await runningBrowsers()).toEqual(browsers);
    expect((await browser.click("Report")).title).toBe("true,900,500,de-DE,Asia/Tokyo");
    expect((await browser.click("Framed")).tree).toContain("Pressed");
    expect((await browser.click("Leave")).errors).toMatchObject([{ kind: "destination_refused" }]);
    expect(site.requests.filter(({ host }) => host.startsWith("blocked"))).toEqual([]);
    const reloaded = await browser.act("reload");
    expect(refsIn(reloaded).filter((ref) => refsIn(before).includes(ref))).toEqual([]);
    expect((await browser.act("new_tab")).tabs.map(({ id }) => id)).toEqual(["t1", "t2", "t3", "t4"]);
  });

  test("what was open before is screened again: the page, its frames and its workers", async () => {
    const { site, service } = stack;
    const blocked = site.page("Blocked", site.origin.replace("127.0.0.1", "late.test"));
    const ask = (who) => `fetch("${blocked}?${who}", { mode: "no-cors" }).catch(() => {})`;
    const script = (source) =>
      site.page((_, response) => void response.writeHead(200, { "content-type": "text/javascript" }).end(source));
    const frame = `<script>onmessage = () => ${ask("frame")}.then(() => parent.postMessage(1, "*"))</script>`;
    const url = site.page(`<iframe src="${site.page(frame, site.otherOrigin)}"></iframe><script type=module>
      const own = new Worker("${script(`onmessage = () => ${ask("worker")}.then(() => postMessage(1))`)}");
      const { port } = new SharedWorker("${script(`onconnect = ({ ports: [port] }) => { port.onmessage = () => ${ask("shared")}.then(() => port.postMessage(1)) }`)}");
      navigator.serviceWorker.register("${script(`onmessage = ({ source }) => ${ask("service")}.then(() => source.postMessage(1))`)}", { scope: location.pathname });
      const { active } = await navigator.serviceWorker.ready;
      let answers = 0;
      const count = () => { document.body.append(++answers + " answered. ") };
      for (const from of [own, port, window, navigator.serviceWorker]) from.onmessage = count;
      document.body.append(Object.assign(document.createElement("button"), { textContent: "Ask", onclick() {
        for (const to of [own, port, active]) to.postMessage(1);
        frames[0].postMessage(1, "*");
        ${ask("page")}.then(count);
        Object.assign(new Image(), { onerror: count, src: "${blocked}?image" });
      } }));
    </script>`);
    const browser = await service.open({ url, blocked_domains: ["late.test"] });
    onTestFinished(browser.close);
    await browser.observe();
    await browser.act("wait", { text: "Ask" });
    await fault(interruption, { session: browser.id });
    await browser.observe();
    await browser.click("Ask");
    await browser.act("wait", { text: "6 answered" });
    expect(site.requests.filter(({ host }) => host.startsWith("late")).map(({ url }) => url.search)).toEqual([]);
  });

  test("an action under way says that its outcome is open, and is not done twice", async () => {
    const { html, clicked, release } = heldButton();
    const browser = await stack.show(html);
    const click = { ref: browser.ref("Pay") };
    const pending = browser.attempt("click", click);
    await clicked;
    await fault(interruption, { session: browser.id });
    release();
    const answer = await pending;
    expect(verdict(answer)).toBe("503 unavailable");
    expect(answer.body.error.message).toContain("may or may not have taken effect");
    expect(verdict(await browser.attempt("click", click))).toBe("409 stale_frame");
    expect((await browser.observe()).title).toBe("1");
  });
});

describe("while nothing is connected", () => {
  beforeEach(() => stack.holdAlarms());

  /** Runs the script in a page between a reset and the next call. */
  async function unattended(script, options) {
    const { site, service } = stack;
    const [go, done] = [Promise.withResolvers(), Promise.withResolvers()];
    const url = site.page(
      `<h1>Page</h1><script>fetch("${site.page(() => go.promise)}").then(() => { ${script(site.page(() => done.resolve() ?? ""))} })</script>`,
    );
    const browser = options ? await service.open(options) : await stack.show("");
    await browser.goto(url);
    await fault("reset", { session: browser.id });
    go.resolve("");
    await done.promise;
    return browser;
  }

  test.each([
    ["itself", "location"],
    ["in a frame", 'document.body.appendChild(document.createElement("iframe")).src'],
  ])("a tab that strays to a blocked domain, %s, is blanked", async (_, address) => {
    const browser = await unattended(
      (done) => `${address} = "${stack.site.page(`<h1>Blocked</h1><img src="${done}">`, stack.site.otherOrigin)}"`,
      { blocked_domains: ["localhost"] },
    );
    onTestFinished(browser.close);
    expect(await browser.observe()).toMatchObject({
      url: "about:blank",
      tabs: [{ id: "t1" }],
      errors: [{ kind: "destination_refused" }],
    });
  });

  test("a tab that crashes is replaced", async () => {
    const browser = await stack.show("<h1>Page</h1>");
    const { browserId } = await fault("storage", { session: browser.id });
    await fault("reset", { session: browser.id });
    await fault("crash", { id: browserId, url: browser.last.url });
    expect(await browser.observe()).toMatchObject({
      url: "about:blank",
      tabs: [{ id: browser.last.tabs[0].id }],
      errors: [{ kind: "tab_crashed" }],
    });
  });
});

test("a command that the browser refuses is not taken for a stale frame, which clients would repeat", async () => {
  const browser = await stack.show("<button>Pay</button>");
  await setUntilTestEnds({ refuseAt: Array(10).fill("Runtime.callFunctionOn") }, { refuseAt: [] });
  const { error } = (await browser.attempt("click", { ref: browser.ref("Pay") })).body;
  expect(error).toMatchObject({ code: "not_actionable", message: expect.stringContaining("Refused by a test") });
});

describe("a line that is hard to make again", () => {
  test.each([
    ["drops during its set-up", { dropAt: ["Fetch.enable", "Page.enable"] }],
    ["is refused", { connects: [{ status: 503 }, { throws: true }] }],
    ["is not answered", { connects: [{ hangs: true }] }],
  ])("and %s does not cost the session", async (_, trouble) => {
    const browser = await stack.show("<h1>Still here</h1>");
    await fault("set", trouble);
    await fault("drop-socket", { session: browser.id });
    expect((await browser.observe()).tree).toContain("Still here");
  });

  test("is unavailable for as long as that lasts, also under one Idempotency-Key", async () => {
    const browser = await stack.show("<h1>Still here</h1>");
    const steps = [
      { encodedId: null, action: "navigate", role: "none", description: "Again", value: browser.last.url },
    ];
    const act = async () => verdict(await browser.verb("act", { steps }, { "idempotency-key": "passing" }));
    await fault("set", { connects: Array(50).fill({ status: 500 }) });
    await fault("drop-socket", { session: browser.id });
    expect(verdict(await stack.service.get(`${browser.path}/observe`))).toBe("503 unavailable");
    expect(await act()).toBe("503 unavailable");
    await fault("set", { connects: [] });
    expect(await act()).toBe("200");
    expect((await browser.observe()).tree).toContain("Still here");
  });

  test("because a message was too large for it comes back", async () => {
    const browser = await stack.show(
      `<button onclick="fetch('data:,' + 'x'.repeat(34e6)).catch(() => {}); document.title = 'Sent'">Send</button>`,
    );
    expect(["200", "503 unavailable"]).toContain(verdict(await browser.attempt("click", { ref: browser.ref("Send") })));
    expect((await browser.observe()).title).toBe("Sent");
  });
});

describe("the end of a session", () => {
  /** The one session that a new account may have. */
  async function onlySession(options) {
    const account = await newAccount(stack.service, { max_sessions: 1 });
    const browser = await account.open(options);
    const object = { session: browser.id, account: account.id };
    const { browserId } = await fault("storage", object);
    async function expectReleased(reason, requests) {
      expect(await runningBrowsers()).not.toContain(browserId);
      const [info] = ok(await account.get("/v1/browsers")).browsers;
      expect(info).toMatchObject({ status: "closed", close_reason: reason });
      const totals = await account.totals();
      expect(totals.requests).toBe(requests);
      expect(
        Math.abs(totals.browser_seconds - (Date.parse(info.closed_at) - Date.parse(info.created_at)) / 1000),
      ).toBeLessThan(1);
      // The account admits a session before the launch, which is refused here to save a browser.
      await fault("set", { launches: [{ throws: true }] });
      expect(verdict(await account.post("/v1/browsers"))).toBe("503 unavailable");
    }
    return { account, browser, object, browserId, expectReleased };
  }

  test("a browser that is killed fails the call under way and those waiting as browser_lost", async () => {
    const { html, clicked } = heldButton();
    const { account, browser, browserId, expectReleased } = await onlySession({ url: stack.site.page(html) });
    await browser.observe();
    const click = browser.attempt("click", { ref: browser.ref("Pay") });
    await clicked;
    const waiting = account.get(`${browser.path}/observe`);
    await fault("kill-browser", { id: browserId });
    expect((await Promise.all([click, waiting])).map(reasonOf)).toEqual(
      Array(2).fill("410 session_closed browser_lost"),
    );
    await expectReleased("browser_lost", 1);
  });

  test("a browser that dies while the object is away is found lost by the alarm", async () => {
    const { object, browserId, expectReleased } = await onlySession();
    await fault("reset", object);
    await fault("kill-browser", { id: browserId });
    await fault("alarm", object);
    await expectReleased("browser_lost", 0);
  });

  test.each([
    [410, undefined, "for being idle (status 410)"],
    [404, "ChromiumCrashed", "giving the reason ChromiumCrashed"],
  ])("a browser that is gone with status %i is explained in the platform's words", async (status, reason, words) => {
    const { account, browser, object, browserId } = await onlySession();
    const history = [{ sessionId: browserId, closeReasonText: reason }];
    await setUntilTestEnds({ history, connects: [{ status }] }, { history: [] });
    await fault("drop-socket", object);
    expect((await account.get(`${browser.path}/observe`)).body.error.message).toContain(words);
    await fault("reset", object);
    expect(ok(await account.get(browser.path)).close_cause).toContain(words);
  });

  test("expiry closes the browser unasked, and ends the call under way", async () => {
    const { browser, expectReleased } = await onlySession({ ttl_seconds: 10 });
    expect(reasonOf(await browser.attempt("wait", { ms: 30_000 }))).toBe("410 session_closed expired");
    await expectReleased("expired", 1);
  });

  test("the alarm keeps the browser alive, closes it though the platform fails to at first, and purges a day later", async () => {
    const { account, browser, object, browserId, expectReleased } = await onlySession();
    expect((await fault("take")).requests).toContainEqual({
      method: "POST",
      path: "/v1/devtools/browser?keep_alive=90000",
    });
    await fault("alarm", object);
    expect((await fault("take")).commands.map(({ method }) => method)).toContain("Browser.getVersion");
    expect((await fault("storage", object)).alarm - Date.now()).toBeLessThanOrEqual(20_000);

    await fault("set", { closes: [{ status: 500 }] });
    const closedAt = Date.parse((await browser.close()).closed_at);
    expect(await runningBrowsers()).toContain(browserId);
    await fault("reset", object);
    await fault("alarm", object);
    await expectReleased("closed", 0);

    const day = 24 * 60 * 60 * 1000;
    expect((await fault("storage", object)).alarm).toBe(closedAt + day);
    await setUntilTestEnds({ clockAheadMs: day - 120_000 }, { clockAheadMs: 0 });
    await fault("alarm", object);
    expect((await browser.events()).at(-1)).toMatchObject({ type: "closed" });
    await fault("set", { clockAheadMs: day });
    await fault("alarm", object);
    expect(await fault("storage", object)).toEqual({ keys: [], tables: [], alarm: null });
    expect(verdict(await account.get(`${browser.path}/events`))).toBe("404 not_found");
    expect(ok(await account.get("/v1/browsers")).browsers).toEqual([]);
  });

  test("a reset during the opening leaves no browser and no slot taken", async () => {
    const account = await newAccount(stack.service, { max_sessions: 1 });
    const browsers = await runningBrowsers();
    await stack.holdAlarms();
    const asked = Promise.withResolvers();
    const opening = account.post("/v1/browsers", { url: stack.site.page(() => asked.resolve()) });
    await asked.promise;
    const object = { account: account.id, session: ok(await account.get("/v1/browsers")).browsers[0].id };
    await fault("reset", object);
    expect(verdict(await opening)).toBe("503 unavailable");
    await fault("alarm", object);
    expect(await runningBrowsers()).toEqual(browsers);
    expect(ok(await account.get("/v1/browsers")).browsers).toEqual([]);
  });
});
