import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true, fullBrowser: true });
const code = (answer) => `${answer.status} ${answer.body.error?.code}`;

test("an agent logs in, searches and reads the result", async () => {
  const { site, service } = stack;
  Object.assign(site.routes, {
    "/login":
      "<form method=post action=/session><label>User <input name=user></label><label>Password <input name=password type=password></label><button>Sign in</button></form>",
    "/session": (request, response) =>
      void response
        .writeHead(
          303,
          request.body === "user=ada&password=pw"
            ? { location: "/home", "set-cookie": "user=ada" }
            : { location: "/login" },
        )
        .end(),
    "/home": (request) =>
      `<h1>Hello ${request.headers.cookie}</h1><form action=/search><input type=search name=q aria-label=Search></form>`,
    "/search": (request) => `<a href="/item">Result for ${request.query.get("q")}</a>`,
    "/item": "<title>Rye</title><p>In stock: 12</p>",
  });
  const { session } = ok(await service.post("/v1/sessions", { ttlSeconds: 60 }));
  const browser = service.browser(session.id);
  await browser.goto(`${site.origin}/login`);
  await browser.type("User", "ada");
  await browser.type("Password", "pw");
  expect((await browser.click("Sign in")).tree).toContain('heading "Hello user=ada"');
  await browser.type("Search", "rye & co", { submit: true });
  const result = browser.ref("Result for rye & co");
  expect(await browser.click("Result for rye & co")).toMatchObject({
    url: `${site.origin}/item`,
    title: "Rye",
    tree: '"In stock: 12"',
  });
  expect(code(await browser.attempt("click", { ref: result }))).toBe("422 element_not_found");
  expect((await browser.act("back")).tree).toContain("Result for");
  expect((await browser.act("forward")).title).toBe("Rye");
  expect(code(await browser.attempt("forward"))).toBe("422 not_actionable");

  expect(ok(await service.get("/v1/browsers?status=active")).browsers.map(({ id }) => id)).toContain(session.id);
  const running = (await service.fault("browsers")).sessions.length;
  expect(ok(await service.delete(`/v1/sessions/${session.id}`)).session).toMatchObject({
    status: "closed",
    closeReason: "closed",
  });
  expect((await browser.close()).status).toBe("closed");
  expect((await service.fault("browsers")).sessions).toHaveLength(running - 1);
  expect((await service.get(`${browser.path}/observe`)).body.error).toMatchObject({
    code: "session_closed",
    details: { reason: "closed" },
  });
  const events = await browser.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events).toContainEqual(expect.objectContaining({ type: "navigation", url: `${site.origin}/home` }));
  expect(events).toContainEqual(expect.objectContaining({ type: "call", action: "forward", ok: false }));
  expect(ok(await service.get(`${browser.path}/events?after=${events.length - 1}`)).events).toMatchObject([
    { type: "closed" },
  ]);
});

describe("a frame", () => {
  const COUNTER = `<button onclick="document.title = Number(document.title) + 1">Add</button>`;
  const clickWith = (browser, frame_id, ref = browser.ref("Add")) =>
    stack.service.post(`${browser.path}/action`, { type: "click", ref, frame_id });

  test("survives observing, read-only actions and refusals, and is used up by an action", async () => {
    const browser = await stack.show(COUNTER);
    const { frame_id } = browser.last;
    const other = await browser.observe();
    await browser.act("find", { role: "BUTTON" });
    await browser.act("text");
    expect(code(await clickWith(browser, frame_id, "e999999"))).toBe("422 element_not_found");
    expect((await clickWith(browser, frame_id)).body.title).toBe("1");
    for (const stale of [frame_id, other.frame_id, "nonsense"])
      expect(code(await clickWith(browser, stale))).toBe("409 stale_frame");
    expect(code(await browser.attempt("text"))).toBe("409 stale_frame");
  });

  test("lets exactly one of several actions through", async () => {
    const browser = await stack.show(COUNTER);
    const answers = await Promise.all([1, 2, 3, 4].map(() => clickWith(browser, browser.last.frame_id)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect((await browser.observe()).title).toBe("1");
  });

  test("lasts 30 seconds", async () => {
    const browser = await stack.show(COUNTER);
    await stack.service.fault("set", { clockAheadMs: 25_000 });
    expect((await browser.attempt("text")).status).toBe(200);
    await stack.service.fault("set", { clockAheadMs: 30_001 });
    expect(code(await browser.attempt("text"))).toBe("409 stale_frame");
    await stack.service.fault("set", { clockAheadMs: 0 });
  });

  test("ends with the page's own navigation, and no ref comes round again", async () => {
    const { site } = stack;
    const [asked, arrived] = [Promise.withResolvers(), Promise.withResolvers()];
    const next = site.page(`${COUNTER}<img src="${site.page(() => arrived.resolve() ?? "")}">`);
    const browser = await stack.show(
      `${COUNTER}<script>new EventSource("${site.page((_, response) => void asked.resolve(response))}").onerror = () => { location = "${next}" }</script>`,
    );
    const ref = browser.ref("Add");
    (await asked.promise).end();
    await arrived.promise;
    expect(code(await browser.attempt("click", { ref }))).toBe("409 stale_frame");
    await browser.observe();
    expect(browser.ref("Add")).not.toBe(ref);
    expect(code(await browser.attempt("click", { ref }))).toBe("422 element_not_found");
  });

  test("is required, and selectors and force are refused", async () => {
    const browser = await stack.show(COUNTER);
    const message = async (body) => (await stack.service.post(`${browser.path}/action`, body)).body.error.message;
    const { frame_id } = browser.last;
    expect(await message({ type: "text" })).toContain("frame_id");
    expect(await message({ type: "click", frame_id, selector: "button" })).toMatch(/selector.*ref/);
    expect(await message({ type: "click", frame_id, ref: "e1", force: true })).toMatch(/force.*ref/);
    expect(await message({ type: "tap", frame_id })).toContain("click, hover");
    expect((await browser.act(" Click ", { ref: ` ${browser.ref("Add").toUpperCase()} ` })).title).toBe("1");
  });
});

test("a navigation that fails says so, and leaves the page and the frame", async () => {
  const { site, service } = stack;
  const broken = site.page((_, response) => void response.destroy());
  const browser = await stack.show(`<title>Here</title><a href="${broken}">Broken</a>`);
  expect(code(await browser.attempt("navigate", { url: broken }))).toBe("502 navigation_failed");
  expect(code(await browser.attempt("navigate", { url: "not a url" }))).toBe("400 invalid_request");
  await browser.act("text");
  await browser.observe();
  expect(await browser.click("Broken")).toMatchObject({ title: "Here", errors: [{ kind: "navigation_failed" }] });
  expect((await browser.act("navigate", { url: "/missing" })).errors).toMatchObject([{ kind: "http_status" }]);
  expect((await browser.act("navigate", { url: "#part" })).url).toBe(`${site.origin}/missing#part`);
  expect((await browser.act("back")).url).toBe(`${site.origin}/missing`);

  const running = (await service.fault("browsers")).sessions.length;
  expect(code(await service.post("/v1/browsers", { url: broken }))).toBe("502 navigation_failed");
  expect((await service.fault("browsers")).sessions).toHaveLength(running);
});

test("documents that forbid scripts, or are not HTML, are read and worked", async () => {
  const serve = (headers, body) => stack.site.page((_, response) => void response.writeHead(200, headers).end(body));
  const browser = await stack.show("");
  for (const policy of ["sandbox", "default-src 'none'; require-trusted-types-for 'script'"]) {
    await browser.goto(
      serve({ "content-type": "text/html", "content-security-policy": policy }, "<input aria-label=Name>"),
    );
    expect((await browser.type("Name", "Ada", { slowly: true })).tree).toContain('value="Ada"');
    expect((await browser.act("text", { format: "markdown" })).text).toBe("Ada");
  }
  expect((await browser.goto(serve({ "content-type": "application/json" }, "[1]"))).tree).toBe('"[1]"');
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><a href="/x"><text y="20">Map</text></a></svg>';
  expect((await browser.goto(serve({ "content-type": "image/svg+xml" }, svg))).targets).toMatchObject([
    { name: "Map" },
  ]);
});

test("frames come back with a page from the history, and a chain of redirects is followed to its end", async () => {
  const { site } = stack;
  const end = site.page("<title>End</title>");
  const hop = site.page(
    `<script>location.replace("${site.page(`<meta http-equiv=refresh content="0;url=${end}">`)}")</script>`,
  );
  const inner = site.page("<button onclick=\"this.textContent = 'Hit'\">Inner</button>", site.otherOrigin);
  const browser = await stack.show(`<iframe src="${inner}"></iframe><a href="${hop}">Go</a>`);
  await browser.act("wait", { state: "load" });
  await browser.click("Go");
  expect((await browser.act("wait", { state: "networkidle" })).title).toBe("End");
  await browser.act("back");
  await browser.act("wait", { text: "Inner" });
  expect((await browser.click("Inner")).tree).toContain('button "Hit"');
});

test("workers of every kind run", async () => {
  const { site } = stack;
  const script = (source) =>
    site.page((_, response) => void response.writeHead(200, { "content-type": "text/javascript" }).end(source));
  const browser = await stack.show(`<p id=out></p><script>
    const heard = (port) => new Promise((done) => { port.onmessage = done });
    Promise.all([
      heard(new Worker("${script(`new Worker("${script("postMessage(1)")}").onmessage = () => postMessage(1)`)}")),
      heard(new SharedWorker("${script("onconnect = ({ ports }) => ports[0].postMessage(1)")}").port),
      navigator.serviceWorker.register("${script("")}", { scope: "/nowhere/" }),
    ]).then(() => { out.textContent = "All ran" });
  </script>`);
  expect((await browser.act("wait", { text: "All ran" })).tree).toBe('"All ran"');
});

test("dialogs are answered by policy and reported", async () => {
  const away = stack.site.page("<title>Away</title>");
  const browser = await stack.show(`<script>alert("Hello")</script>
    <button onclick="setTimeout(() => { document.title = confirm('Sure?') + ' ' + prompt('Name?') }, 50)">Ask</button>
    <button onclick="onbeforeunload = (event) => event.preventDefault()">Guard</button><a href="${away}">Leave</a>`);
  expect(browser.last.dialogs).toEqual([{ type: "alert", message: "Hello", handled: "dismiss" }]);
  expect(await browser.click("Ask")).toMatchObject({
    title: "false null",
    dialogs: [{ type: "confirm" }, { type: "prompt" }],
  });
  await browser.click("Guard");
  expect(await browser.click("Leave")).toMatchObject({
    title: "false null",
    dialogs: [{ type: "beforeunload", handled: "dismiss" }],
  });
  expect((await browser.attempt("navigate", { url: away })).body.error.message).toContain("beforeunload");
  expect((await browser.act("dialog_policy", { policy: "accept", prompt_text: "Ada" })).dialog_policy).toBe("accept");
  expect((await browser.click("Ask")).title).toBe("true Ada");
  expect(await browser.click("Leave")).toMatchObject({
    title: "Away",
    dialogs: [{ type: "beforeunload", handled: "accept" }],
  });
  await browser.act("dialog_policy", { policy: "dismiss" });
});

test("tabs open, switch and close, and the browser stays usable", async () => {
  const { site } = stack;
  const popup = site.page(
    `<title>Popup</title><button onclick="opener.postMessage('granted', '*'); window.close()">Allow</button>`,
    site.otherOrigin,
  );
  const browser =
    await stack.show(`<title>Main</title><script>onmessage = ({ data }) => { document.title = data }</script>
    <button onclick="window.open('${popup}')">Connect</button><a target=_blank href="${site.page("<title>Help</title>")}">Help</a>`);
  const connect = browser.ref("Connect");
  const { tabs } = await browser.click("Connect");
  expect(tabs).toMatchObject([
    { title: "Main", active: true, new: false },
    { url: popup, title: "Popup", active: false, new: true },
  ]);
  expect((await browser.act("switch_tab", { tab: tabs[1].id })).tabs[1]).toMatchObject({ active: true, new: false });
  expect((await browser.attempt("click", { ref: connect })).body.error.message).toContain(`tab ${tabs[0].id}`);
  await browser.click("Allow");
  await browser.observe();
  expect(await browser.act("wait", { text: "Connect" })).toMatchObject({
    title: "granted",
    tabs: [{ id: tabs[0].id, active: true }],
  });

  const help = (await browser.click("Help")).tabs[1];
  expect(help).toMatchObject({ title: "Help", new: true });
  expect((await browser.act("close_tab", { tab: help.id })).tabs).toHaveLength(1);
  expect(code(await browser.attempt("switch_tab", { tab: help.id }))).toBe("404 not_found");
  expect(await browser.act("new_tab", { url: popup })).toMatchObject({
    title: "Popup",
    tabs: [{ active: false }, { active: true, new: false }],
  });
  await browser.act("close_tab");
  expect(await browser.act("close_tab")).toMatchObject({ url: "about:blank", tabs: [{ active: true }] });
  expect((await stack.show("<title>Again</title>")).last.title).toBe("Again");
});

test("when the active tab closes, the one that was active before takes over", async () => {
  const browser = await stack.show("<title>Work</title>");
  const [{ id }] = browser.last.tabs;
  const aside = (await browser.act("new_tab")).tabs[1];
  await browser.act("switch_tab", { tab: id });
  await browser.act("new_tab");
  expect((await browser.act("close_tab")).title).toBe("Work");
  await browser.act("close_tab", { tab: aside.id });
});

describe("files", () => {
  const serve = (headers, bytes) => stack.site.page((_, response) => void response.writeHead(200, headers).end(bytes));
  async function finished(browser, count) {
    while (browser.last.downloads.length < count || browser.last.downloads.at(-1).state === "in_progress")
      await browser.act("wait", { ms: 50 });
    return browser.last.downloads.at(-1);
  }

  test("of every kind are downloaded while the page stays", async () => {
    const bytes = randomBytes(1_300_000);
    const attachment = serve({ "content-disposition": "attachment; filename*=UTF-8''r%C3%A9sum%C3%A9.bin" }, bytes);
    const browser =
      await stack.show(`<title>Files</title><a href="${attachment}">Attachment</a><a target=_blank href="${attachment}">Popup</a>
      <a href="${serve({ "content-type": "application/pdf" }, "%PDF-1.4 é")}">PDF</a><a download=notes.txt href="${serve({ "content-type": "text/plain" }, "notes")}">Named</a>
      <a download=data.txt href="data:text/plain,inline">Data</a>
      <button onclick="const a = document.createElement('a'); a.href = window.URL.createObjectURL(new Blob(['a,b'])); a.download = 'made.csv'; a.click(); window.URL.revokeObjectURL(a.href)">Blob</button>`);
    const expected = {
      Attachment: ["résumé.bin", bytes],
      Popup: ["résumé.bin", bytes],
      PDF: [expect.stringMatching(/\.pdf$/), "%PDF-1.4 é"],
      Named: ["notes.txt", "notes"],
      Data: ["data.txt", "inline"],
      Blob: ["made.csv", "a,b"],
    };
    let count = 0;
    for (const [name, [filename, content]] of Object.entries(expected)) {
      await browser.click(name);
      const download = await finished(browser, ++count);
      expect(download).toMatchObject({ filename, state: "completed", bytes: Buffer.byteLength(content) });
      expect(browser.last).toMatchObject({ title: "Files", navigation: { is_pdf: name === "PDF" } });
      for (const path of [`${browser.path}/downloads/${download.id}`, `/v1/files/${download.id}/content`]) {
        expect((await stack.service.get(path)).bytes.equals(Buffer.from(content))).toBe(true);
      }
    }
    expect(browser.last).toMatchObject({ tabs: [{ active: true }], downloads: { length: count } });
  });

  test("a PDF that the page makes is downloaded, whether it is meant for a popup, a frame or the tab itself", async () => {
    const browser = await stack.show(`<title>Maker</title><iframe id=viewer></iframe>
      <script>const pdf = () => URL.createObjectURL(new Blob(["%PDF-1.4"], { type: "application/pdf" }))</script>
      <button onclick="window.open(pdf())">Popup</button><button onclick="viewer.src = pdf()">Frame</button>
      <button onclick="location = pdf()">Tab</button>`);
    let count = browser.last.downloads.length;
    for (const name of ["Popup", "Frame", "Tab"]) {
      await browser.click(name);
      expect(await finished(browser, ++count)).toMatchObject({ state: "completed", bytes: 8 });
    }
    expect(browser.last).toMatchObject({ title: "Maker", tabs: { length: 1 }, downloads: { length: count } });
  });

  test("are downloaded through a service worker, and when only their type says that they are files", async () => {
    const { site } = stack;
    const worker = serve(
      { "content-type": "text/javascript" },
      "onfetch = (event) => event.respondWith(fetch(event.request).catch(() => new Response('Offline')))",
    );
    const browser = await stack.service.open({
      url: site.page(`<script>navigator.serviceWorker.register("${worker}");
        navigator.serviceWorker.ready.then(() => document.write("Ready"))</script>`),
    });
    await browser.act("wait", { text: "Ready" });
    await browser.goto(
      site.page(`<script>document.title = Boolean(navigator.serviceWorker.controller)</script>
      <form method=post action="${serve({ "content-disposition": "attachment" }, "Export")}"><button>Export</button></form>
      <a href="${serve({ "content-type": "image/heic" }, "Photo")}">Photo</a>
      <a target=_blank href="${serve({ "content-type": "text/x-qif" }, "Ledger")}">Ledger</a>`),
    );
    for (const [index, name] of ["Export", "Photo", "Ledger"].entries()) {
      await browser.click(name);
      const { id } = await finished(browser, index + 1);
      expect((await stack.service.get(`${browser.path}/downloads/${id}`)).text).toBe(name);
    }
    expect(browser.last).toMatchObject({ title: "true", errors: [], downloads: { length: 3 } });
    await browser.close();
  });

  test("a slow download shows as in progress, and one that breaks off or is too large as failed", async () => {
    const asked = Promise.withResolvers();
    const slow = stack.site.page((_, response) => {
      response.writeHead(200, { "content-type": "application/zip", "content-length": 9000 }).write(Buffer.alloc(4000));
      asked.resolve(response);
    });
    const huge = stack.site.page(
      (_, response) =>
        void response
          .writeHead(200, { "content-type": "application/zip", "content-length": 50 * 2 ** 20 + 1 })
          .write(Buffer.alloc(4000)),
    );
    const browser = await stack.show(`<a href="${slow}">Slow</a><a href="${huge}">Huge</a>`);
    const count = browser.last.downloads.length;
    const { downloads } = await browser.click("Slow");
    expect(downloads.at(-1).state).toBe("in_progress");
    expect(code(await stack.service.get(`${browser.path}/downloads/${downloads.at(-1).id}`))).toBe("409 conflict");
    (await asked.promise).destroy();
    expect((await finished(browser, count + 1)).state).toBe("failed");
    await browser.click("Huge");
    expect(await finished(browser, count + 2)).toMatchObject({
      state: "failed",
      error: expect.stringContaining("50 MiB"),
    });
  });

  test("staged files are uploaded through an input, its label or its button", async () => {
    const { service, site } = stack;
    const stage = async (content) => {
      const form = new FormData();
      form.set("file", new File([content], "cv é.txt"));
      return ok(await service.post("/v1/files", form)).id;
    };
    const [id, unstaged] = [await stage("x".repeat(700_000)), await stage("other")];
    const url =
      site.page(`<script>const show = (via) => async ({ target: { files: [file] } }) => { document.title = [via, file.name, file.size] }</script>
      <input type=file aria-label=Direct onchange="show('direct')(event)"><label>Labelled <input type=file hidden onchange="show('label')(event)"></label>
      <button onclick="const input = document.createElement('input'); input.type = 'file'; input.onchange = show('button'); input.click()">Attach</button>`);
    const browser = await service.open({ url, file_ids: [id] });
    await browser.observe();
    for (const [name, via] of Object.entries({ Direct: "direct", Labelled: "label", Attach: "button" })) {
      expect((await browser.act("upload", { ref: browser.ref(name), file_ids: [id] })).title).toBe(
        `${via},cv é.txt,700000`,
      );
    }
    expect(code(await browser.attempt("upload", { ref: browser.ref("Direct"), file_ids: [unstaged] }))).toBe(
      "403 forbidden",
    );
    await browser.close();
  });
});

test("a preview is a JPEG of at most 2 MiB, even of noise on the largest viewport", async () => {
  const url = stack.site.page(`<body style="margin:0"><canvas id=noise width=3840 height=2160></canvas><script>
    const image = new ImageData(3840, 2160);
    for (let at = 0; at < image.data.length; at += 65536) crypto.getRandomValues(image.data.subarray(at, at + 65536));
    noise.getContext("2d").putImageData(image, 0, 0);
  </script>`);
  const browser = await stack.service.open({ url, viewport: { width: 3840, height: 2160 } });
  const { image, frame_id } = ok(await stack.service.get(`${browser.path}/preview`));
  const jpeg = Buffer.from(image.data, "base64");
  expect([image.mime_type, jpeg.subarray(0, 2).toString("hex"), typeof frame_id]).toEqual([
    "image/jpeg",
    "ffd8",
    "string",
  ]);
  expect(jpeg.length).toBeGreaterThan(200_000);
  expect(jpeg.length).toBeLessThanOrEqual(2 * 2 ** 20);
  await browser.close();
});
