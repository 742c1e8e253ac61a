// Pages that spin, crash or never arrive cost one call, and leave the browser usable.
import { beforeEach, expect, test } from "vitest";
import { verdict } from "../support/accounts.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true, fullBrowser: true });
const setDeadline = (ms) => stack.service.fault("set", { settings: { TILLER_CALL_TIMEOUT_MS: ms } });
const kinds = ({ errors }) => errors.map(({ kind }) => kind);
const COUNTER = `<button onclick="textContent = 'Counted'">Count</button>`;

beforeEach(() => setDeadline(undefined));

/** The error of a call that is made with a short deadline, and must run into it. */
async function timesOut(call) {
  await setDeadline(1500);
  const answer = await call();
  await setDeadline(undefined);
  expect(verdict(answer)).toBe("504 timeout");
  return answer.body.error.message;
}

const clickTimesOut = (browser, name) => timesOut(() => browser.attempt("click", { ref: browser.ref(name) }));
const observeTimesOut = (browser) => timesOut(() => stack.service.get(`${browser.path}/observe`));

async function crash(browser, url) {
  const { browserId } = await stack.service.fault("storage", { session: browser.id });
  await stack.service.fault("crash", { id: browserId, url });
}

async function expectUsable() {
  const browser = await stack.show(COUNTER);
  expect((await browser.click("Count")).tree).toContain("Counted");
}

/** `script` runs in the page once `start` is called. */
function delayed(script) {
  const [go, begun] = [Promise.withResolvers(), Promise.withResolvers()];
  const html = `<script>fetch("${stack.site.page(() => go.promise, "")}").then(() => {
    navigator.sendBeacon("${stack.site.page(() => begun.resolve() ?? "", "")}"); ${script} })</script>`;
  return { html, start: () => go.resolve("") ?? begun.promise };
}

test("a script that spins once is stopped and the page carries on, but not a second time", async () => {
  const browser = await stack.show(`<button onclick="for (;;);">Spin</button>${COUNTER}`);
  await clickTimesOut(browser, "Spin");
  expect(verdict(await browser.attempt("click", { ref: browser.ref("Count") }))).toBe("409 stale_frame");
  expect(kinds(await browser.observe())).toEqual(["page_hung"]);
  expect((await browser.click("Count")).tree).toContain("Counted");
  await clickTimesOut(browser, "Spin");
  expect((await browser.observe()).url).toBe("about:blank");
});

test("a click that waited behind a spinning script is not made after its timeout", async () => {
  const { html, start } = delayed("for (;;);");
  const browser = await stack.show(COUNTER + html);
  await start();
  await clickTimesOut(browser, "Count");
  expect((await browser.observe()).tree).toContain('"Count"');
});

test("a tab that spins from a repeating timer is replaced under its id", async () => {
  const browser = await stack.show(`<button onclick="setInterval(() => { for (;;); }, 10)">Spin</button>`);
  const [{ id }] = browser.last.tabs;
  await clickTimesOut(browser, "Spin");
  expect(await browser.observe()).toMatchObject({
    url: "about:blank",
    tabs: [{ id }],
    errors: [{ kind: "page_hung" }],
  });
  await expectUsable();
});

test("a hung tab goes even if the browser will not open its successor at once", async () => {
  const browser = await stack.show(`<button onclick="setInterval(() => { for (;;); }, 10)">Spin</button>`);
  await browser.act("new_tab", { url: browser.last.url });
  await stack.service.fault("set", { refuseAt: ["Target.createTarget"] });
  await clickTimesOut(browser, "Spin");
  expect(await browser.observe()).toMatchObject({ tabs: [{ active: true }], errors: [{ kind: "page_hung" }] });
});

test("a page that spins as it loads is stopped", async () => {
  const browser = await stack.show("");
  await timesOut(() => browser.attempt("navigate", { url: stack.site.page(`<script>for (;;);</script>${COUNTER}`) }));
  await browser.observe();
  expect((await browser.click("Count")).tree).toContain("Counted");
});

test("a page that opens a dialog while nothing is connected is replaced", async () => {
  await stack.holdAlarms();
  const { html, start } = delayed("alert()");
  const browser = await stack.show(COUNTER + html);
  await stack.service.fault("reset", { session: browser.id });
  await start();
  expect((await stack.service.get(browser.path)).body.status).toBe("active");
  await observeTimesOut(browser);
  expect(kinds(await browser.observe())).toEqual(["page_hung"]);
  await expectUsable();
});

test("a cross-origin frame that spins by itself is left unread", async () => {
  const { html, start } = delayed("setInterval(() => { for (;;); })");
  const browser = await stack.show(
    `${COUNTER}<iframe src="${stack.site.page(html, stack.site.otherOrigin)}"></iframe>`,
  );
  await browser.act("wait", { state: "load" });
  await start();
  expect((await browser.observe()).tree).toContain("[unread]");
  expect((await browser.click("Count")).tree).toContain("Counted");
  await expectUsable();
});

test("a cross-origin frame that spins on a click is stopped", async () => {
  const frame = stack.site.page(
    `<button onclick="for (;;);">Spin</button>${COUNTER}`,
    stack.site.origin.replace("127.0.0.1", "frame.test"),
  );
  const browser = await stack.show(`<iframe src="${frame}"></iframe>`);
  await browser.act("wait", { state: "load" });
  await clickTimesOut(browser, "Spin");
  expect(kinds(await browser.observe())).toEqual(["page_hung"]);
  expect((await browser.click("Count")).tree).toContain("Counted");
});

test.each(["navigate", "new_tab", "click", "the page"])(
  "a server that never answers %s leaves the page as it was",
  async (cause) => {
    const asked = Promise.withResolvers();
    const url = stack.site.page(() => asked.resolve());
    const { html, start } = delayed(`location = "${url}"`);
    const browser = await stack.show(`<a href="${url}">Go</a>${COUNTER}${cause === "the page" ? html : ""}`);
    const before = browser.last;
    if (cause === "the page") await Promise.all([start(), asked.promise]);
    const message = await (cause === "the page"
      ? observeTimesOut(browser)
      : cause === "click"
        ? clickTimesOut(browser, "Go")
        : timesOut(() => browser.attempt(cause, { url })));
    if (cause !== "new_tab") expect(message).toContain("still waiting for its server");
    expect(await browser.observe()).toMatchObject({ url: before.url, tabs: before.tabs, tree: before.tree });
    expect((await browser.click("Count")).tree).toContain("Counted");
  },
);

test("a tab that crashes, idle or under a call, is replaced under its id", async () => {
  const browser = await stack.show(COUNTER);
  const [{ id }] = browser.last.tabs;
  await crash(browser, browser.last.url);
  expect(await browser.observe()).toMatchObject({
    url: "about:blank",
    tabs: [{ id }],
    errors: [{ kind: "tab_crashed" }],
  });

  await stack.show(`<script>fetch("${stack.site.page(() => {})}")</script>`);
  const waiting = browser.attempt("wait", { state: "networkidle", ms: 20_000 });
  // Proof that the wait has the turn.
  await observeTimesOut(browser);
  await crash(browser, browser.last.url);
  const answer = await waiting;
  expect([verdict(answer), answer.body.error.message]).toEqual([
    "502 navigation_failed",
    expect.stringContaining("crashed"),
  ]);
  await expectUsable();
});

test("a cross-origin frame that crashes is left unread, and its refs are gone", async () => {
  const frame = stack.site.page("<button>Framed</button>", stack.site.origin.replace("127.0.0.1", "crash.test"));
  const browser = await stack.show(`${COUNTER}<iframe src="${frame}"></iframe>`);
  await browser.act("wait", { state: "load" });
  await crash(browser, frame);
  expect(verdict(await browser.attempt("click", { ref: browser.ref("Framed") }))).toBe("422 element_not_found");
  expect((await browser.click("Count")).tree).toMatch(/Counted.*\[unread\]/s);
});
