export { lockedPdf, makePdf, pdfLines } from "../../bench/extraction/pdf-files.ts";

/** A route for `site.page`. */
export const serving =
  (bytes, headers = {}) =>
  (_, response) =>
    void response.writeHead(200, { "content-type": "application/pdf", ...headers }).end(bytes);
