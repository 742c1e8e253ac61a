// `npm run downloads` shows that plain Chromium saves the same for these pages.
import { describe, expect, test } from "vitest";
import { downloadCases } from "../../bench/downloads/cases.ts";
import { ok } from "../support/client.ts";
import { until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true, fullBrowser: true });
const SLOW_MS = 800;

function serve(route, name) {
  if (!name) return stack.site.page(route);
  stack.site.routes[`/${name}`] = route;
  return `${stack.site.origin}/${name}`;
}

const bytesOf = async ({ id }) => (await stack.service.get(`/v1/files/${id}/content`)).bytes;

/** Does the action, and gives the downloads that come of it once they have all ended. */
async function downloadsAfter(browser, action, count = 1) {
  const before = browser.last.sizes.downloads.total;
  await action();
  return until(async () => {
    const { downloads, sizes } = await browser.observe();
    const added = downloads.slice(downloads.length - (sizes.downloads.total - before));
    return added.length >= count && added.every(({ state }) => state !== "in_progress") && added;
  });
}

describe("a download is whole or it has failed", () => {
  let cases;
  test.each(Object.keys(downloadCases(() => "http://site.test/", 0)))("%s", async (name) => {
    cases ??= downloadCases(serve, SLOW_MS);
    const { html, files, movesOnTo } = cases[name];
    const browser = await stack.show(html);
    await browser.act("wait", { state: "load" });
    await until(async () => (await browser.observe()).targets.length);
    const downloads = await downloadsAfter(browser, () => browser.click("Get"), Object.keys(files).length);
    const saved = await Promise.all(
      downloads.map(async (each) => [
        each.filename,
        each.state === "completed" ? (await bytesOf(each)).toString("hex") : null,
      ]),
    );
    expect(saved.sort(), JSON.stringify(downloads)).toEqual(
      Object.entries(files).map(([filename, bytes]) => [filename, bytes?.toString("hex") ?? null]),
    );
    if (movesOnTo) await until(async () => (await browser.observe()).title === movesOnTo);
    await until(async () => (await browser.observe()).tabs.length === 1);
  });
});

/** A file whose first request never ends, until `finish` is called. A second request gets `second`. */
function heldFile(second) {
  const asked = Promise.withResolvers();
  let count = 0;
  const url = serve((_, response) => {
    if (count++ > 0) return second(response);
    response.writeHead(200, { "content-type": "text/csv" }).write("x".repeat(2000));
    asked.resolve(response);
  });
  return { url, asked: asked.promise };
}

test("a tab that the caller closes still delivers its file", async () => {
  const { url, asked } = heldFile();
  const browser = await stack.show(`<a target=_blank href="${url}">Get</a>`);
  const [download] = await downloadsAfter(browser, async () => {
    const { tabs } = await browser.click("Get");
    expect((await browser.act("close_tab", { tab: tabs[1].id })).tabs).toHaveLength(1);
    (await asked).end("end");
  });
  expect(download).toMatchObject({ state: "completed", bytes: 2003 });
});

test.each([
  ["the file", (response) => void response.writeHead(200, { "content-type": "text/csv" }).end("Fresh"), "Fresh"],
  ["a page", () => "This link has expired", undefined],
])("one that is cut off from its frame is asked for again, and gets %s", async (_, second, content) => {
  const { url } = heldFile(second);
  const browser = await stack.show(`<iframe name=sink></iframe><a target=sink href="${url}">Get</a>`);
  const [download] = await downloadsAfter(browser, async () => {
    await browser.click("Get");
    await browser.act("navigate", { url: stack.site.page("Elsewhere") });
  });
  expect(download.state).toBe(content ? "completed" : "failed");
  if (content) expect(String(await bytesOf(download))).toBe(content);
  expect(browser.last.tabs).toHaveLength(1);
});

test("a form with a file of 50 MiB is sent, and the guards are back for the next request", async () => {
  const { service, site } = stack;
  const scan = "0123456789abcdef".repeat((50 * 2 ** 20) / 16);
  const form = new FormData();
  form.set("file", new File([scan], "scan.bin"));
  const { id } = ok(await service.post("/v1/files", form));
  const blocked = site.page("Blocked", site.otherOrigin);
  const action = site.page(
    ({ body }) => `<title>${body.includes(scan)}</title><a href="${blocked}">Leave</a>
    <button onclick="fetch('${blocked}', { mode: 'no-cors' }).catch(() => {})">Ask</button>`,
  );
  const url = site.page(`<form method=post enctype=multipart/form-data action="${action}">
    <input type=file name=scan aria-label=Scan><button>Send</button></form>`);
  const browser = await service.open({ url, blocked_domains: ["localhost"] });
  await browser.observe();
  const upload = { ref: browser.ref("Scan"), file_ids: [id] };
  expect((await browser.attempt("upload", upload)).status).toBe(403);
  ok(await service.request("PATCH", browser.path, { file_ids: [id] }));
  await browser.act("upload", upload);
  expect((await browser.click("Send")).title).toBe("true");
  for (const name of ["Ask", "Leave"])
    expect((await browser.click(name)).errors).toMatchObject([{ kind: "destination_refused" }]);
  await browser.close();
});

test("a large post is screened, whatever its body imitates", async () => {
  const { site } = stack;
  const url = site.page(({ body }) => String(body.length));
  const browser = await stack.service.open({ blocked_domains: ["localhost"] });
  const post = (to) =>
    `fetch("${to}", { method: "POST", mode: "no-cors", body: ',"postData":"","hasPostData":'.repeat(1e4) }).catch(() => {})`;
  await browser.goto(
    site.page(`<button id=go>Send</button><script>go.onclick = () => {
    ${post(url.replace(site.origin, site.otherOrigin))}; ${post(url)}.then((answer) => answer.text()).then((text) => { document.title = text }) }</script>`),
  );
  const { errors } = await browser.click("Send");
  await expect.poll(async () => (await browser.observe()).title).toContain("290000");
  expect(errors).toContainEqual(expect.objectContaining({ kind: "destination_refused" }));
  await browser.close();
});
