import { deflateSync } from "node:zlib";

/** A page's drawing commands for these lines. A line is a text, or a list of cells. */
export const pdfLines = (...lines: (string | string[])[]): string =>
  lines
    .flatMap((line, row) =>
      [line].flat().map((cell, column) => {
        const text = cell.replace(/[()\\]/g, "\\$&");
        return `BT /F1 11 Tf ${50 + column * 170} ${780 - row * 20} Td (${text}) Tj ET`;
      }),
    )
    .join("\n");

/** A compressed PDF with one page for each string of drawing commands. */
export function makePdf(pages: string[], { title = "", trailer = "" } = {}): Buffer {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + index * 2} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    `<< /Title (${title}) >>`,
    ...pages.flatMap((commands, index) => {
      const packed = deflateSync(Buffer.from(commands, "latin1")).toString("latin1");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R >> >> /Contents ${6 + index * 2} 0 R >>`,
        `<< /Filter /FlateDecode /Length ${packed.length} >>\nstream\n${packed}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const entries = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${entries.join("")}`;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R /Info 4 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

export const lockedPdf = (): Buffer =>
  makePdf([pdfLines("Locked")], {
    trailer: `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`,
  });
