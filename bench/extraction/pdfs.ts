// How soon a PDF that cannot be read is refused. The files are made here, so this needs nothing from the folder.
import { randomBytes } from "node:crypto";
import { timed } from "../speed/measure.ts";
import type { Bench } from "./bench.ts";
import { lockedPdf, makePdf, pdfLines } from "./pdf-files.ts";

const MIB = 1024 * 1024;
const PICTURE = "0 0 500 500 re f";

const FILES: Record<string, () => Buffer> = {
  "100 pages of text": () => makePdf(Array(100).fill(pdfLines(...Array(35).fill(["Oak chair", "2", "89.90"])))),
  "100 pages without text": () => makePdf(Array(100).fill(PICTURE)),
  encrypted: lockedPdf,
  "cut off": () => makePdf([pdfLines("Invoice")]).subarray(0, 200),
  "19 MiB of noise": () => Buffer.concat([Buffer.from("%PDF-1.4\n"), randomBytes(19 * MIB)]),
  "30 MiB": () => makePdf([randomBytes(30 * MIB).toString("latin1")]),
  "a page that unpacks to 400 MiB": () => makePdf([pdfLines("Small") + " ".repeat(400 * MIB)]),
};

interface Reply {
  error?: { code: string; details?: { reason?: string } };
}

export async function measurePdfs({ service }: Bench, _: string, isChosen: (name: string) => boolean): Promise<void> {
  console.log("PDFs, by /v1/read, which includes a browser's launch:");
  for (const [name, make] of Object.entries(FILES).filter(([each]) => isChosen(each))) {
    const form = new FormData();
    form.set("file", new File([new Uint8Array(make())], "file.pdf"));
    const headers = { authorization: `Bearer ${service.key}` };
    const staged = await fetch(`${service.url}/v1/files`, { method: "POST", headers, body: form });
    const { id: file_id } = (await staged.json()) as { id: string };
    const { ms, value } = await timed(() => service.request<Reply>("POST", "/v1/read", { file_id, format: "text" }));
    const { error } = value.body;
    console.log(`  ${name}: ${value.status} ${error?.details?.reason ?? error?.code ?? "read"} in ${ms.toFixed(0)} ms`);
  }
}
