import { describe, expect, test } from "vitest";
import { lockedPdf, makePdf, pdfLines, serving } from "../support/pdf.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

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
