import { afterAll, describe, expect, test } from "vitest";
import { newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { lockedPdf, makePdf, pdfLines, serving } from "../support/pdf.ts";
import { useStack } from "../support/stack.ts";

const model = await startModel();
afterAll(() => model.stop());
const stack = useStack({ env: model.env });

const INVOICE = makePdf(
  [pdfLines("Invoice 2041", ["Item", "Price"], ["Café chair", "$1,299.50"]), pdfLines("Thanks")],
  {
    title: "March invoice",
  },
);
const INVOICE_TEXT = "Invoice 2041\nItem\tPrice\nCafé chair\t$1,299.50\n\nThanks";

describe("text, in a tab that was sent to a file", () => {
  const textAt = async (route) => {
    const browser = await stack.show("<p>The page before</p>");
    await browser.goto(stack.site.page(route));
    return browser.attempt("text");
  };

  test("is the PDF's, whatever the server calls it, or the text file's", async () => {
    expect((await textAt(serving(INVOICE))).body).toMatchObject({ text: INVOICE_TEXT, truncated: false });
    const unlabelled = { "content-type": "application/octet-stream", "content-disposition": "attachment" };
    expect((await textAt(serving(INVOICE, unlabelled))).body.text).toBe(INVOICE_TEXT);
    const sheet = Buffer.from("\ufeffa,é\r\n1,2", "utf16le");
    expect((await textAt(serving(sheet, { "content-type": "text/csv" }))).body.text).toBe("a,é\n1,2");
  });

  test("is the PDF's after a click on an inline one, and the page's after an attachment", async () => {
    const attachment = stack.site.page(serving(INVOICE, { "content-disposition": "attachment" }));
    const browser = await stack.show(
      `<a href="${stack.site.page(serving(INVOICE))}">View</a> <a href="${attachment}">Save</a>`,
    );
    await browser.click("View");
    expect((await browser.act("text")).text).toBe(INVOICE_TEXT);
    await browser.click("Save");
    expect((await browser.act("text")).text).toBe("View Save");
  });

  test.each([
    ["scanned", () => makePdf(["0 0 500 500 re f"]), 422, /no text.*scanned/],
    ["encrypted", lockedPdf, 422, /encrypted/],
    ["broken", () => INVOICE.subarray(0, 200), 422, /broken/],
    ["inflating", () => makePdf([pdfLines("Small") + " ".repeat(60_000_000)]), 413, /too large/],
  ])("is refused for a PDF that is %s", async (_, make, status, message) => {
    const answer = await textAt(serving(make()));
    expect([answer.status, answer.body.error?.message]).toEqual([status, expect.stringMatching(message)]);
  });
});

test("after a click on a PDF, extract still reads the page, unless it is asked for the download", async () => {
  const browser = await stack.show(`<p>Invoices <a href="${stack.site.page(serving(INVOICE))}">View</a>`);
  await browser.click("View");
  model.reply({ price: 1299.5 });
  expect(ok(await browser.verb("extract", { instruction: "The price" })).warnings).toHaveLength(1);
  const { warnings, sources } = ok(await browser.verb("extract", { instruction: "The price", source: "download" }));
  expect([warnings, sources]).toMatchObject([undefined, { "/price": { text: "$1,299.50" } }]);
});

describe("in one call", () => {
  const ARTICLE = `<title>Tides</title><div id=topNav><a href="/a">Home</a> <a href="/b">Shop</a></div>
    <div><h1>Tides</h1><p style="height: 2000px">The moon <b>pulls</b> the sea.</p></div><footer>Imprint</footer>`;
  const read = async (body, client = stack.service) => ok(await client.post("/v1/read", body));
  const upload = async (name, bytes) => {
    const form = new FormData();
    form.set("file", new File([bytes], name));
    return ok(await stack.service.post("/v1/files", form)).id;
  };

  test("a page is read as Markdown, for one request, and its browser is closed", async () => {
    const account = await newAccount(stack.service);
    const url = stack.site.page(ARTICLE);
    const content = "# Tides\n\nThe moon **pulls** the sea.";
    expect(await read({ url, main_only: true }, account)).toEqual({ url, title: "Tides", content, truncated: false });
    expect(ok(await account.get("/v1/browsers")).browsers).toMatchObject([{ status: "closed" }]);
    expect((await account.totals()).requests).toBe(1);
  });

  test("a PDF is read from its address, and leaves no file behind", async () => {
    const account = await newAccount(stack.service);
    const { title, content } = await read({ url: stack.site.page(serving(INVOICE)) }, account);
    expect([title, content]).toEqual([
      "March invoice",
      expect.stringContaining("| --- | --- |\n| Café chair | $1,299.50 |"),
    ]);
    expect(ok(await account.get("/v1/files")).files).toEqual([]);
  });

  test("a Workspace file is read, HTML as a page, and extracted from", async () => {
    const tree = await read({
      file_id: await upload("tides.html", ARTICLE),
      format: "tree",
      offset: 4,
      max_chars: 400,
    });
    expect(tree.content).toMatch(/^ "Home".*\nheading "Tides"\n"The moon pulls the sea."/s);
    model.reply({ item: "Café chair", price: 12 });
    const answer = ok(
      await stack.service.post("/v1/extract", { file_id: await upload("a.pdf", INVOICE), instruction: "The item" }),
    );
    expect(model.requests.at(-1).prompt).toContain('row "Café chair" "$1,299.50"');
    expect(answer).toMatchObject({ sources: { "/item": { text: "Café chair" } }, warnings: [{ path: "/price" }] });
  });

  test("a screenshot has the whole page, and a printed PDF its text", async () => {
    const url = stack.site.page(ARTICLE);
    const picture = (await read({ url, format: "screenshot" })).file;
    const { bytes } = await stack.service.get(`/v1/files/${picture.id}/content`);
    expect(bytes.readUInt16BE(bytes.indexOf(Buffer.from([0xff, 0xc0])) + 5)).toBeGreaterThan(2000);
    const { file } = await read({ url, format: "pdf" });
    const printed = await stack.service.get(`/v1/files/${file.id}/content`);
    await stack.browser.goto(stack.site.page(serving(printed.bytes)));
    expect((await stack.browser.act("text")).text).toContain("The moon pulls the sea.");
  });

  test("an error page, a refused address and a request without one place all fail", async () => {
    const attempt = (body) => stack.service.post("/v1/read", body);
    const missing = await attempt({ url: `${stack.site.origin}/missing` });
    expect(missing.body.error).toMatchObject({ code: "navigation_failed", details: { status: 404 } });
    expect(verdict(await attempt({ url: stack.site.origin, allowed_domains: ["shop.test"] }))).toBe(
      "403 destination_refused",
    );
    expect(verdict(await attempt({}))).toBe("400 invalid_request");
    expect(ok(await stack.service.get("/v1/browsers?status=active")).browsers).toMatchObject([
      { id: stack.browser.id },
    ]);
  });
});
