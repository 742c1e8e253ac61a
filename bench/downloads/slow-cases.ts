// Transfers that take longer than a call may, and uploads at the size limit.
import { randomBytes } from "node:crypto";
import type { Service } from "../support/service.ts";
import type { Case, Route } from "./cases.ts";

type Serve = (route: Route) => string;

const HEADERS = { "content-type": "application/zip", "content-disposition": "attachment; filename=export.zip" };
const PIECE = Buffer.alloc(5000, "export");
const UPLOAD_BYTES = 40 * 1024 * 1024;

export function slowCases(serve: Serve): Record<string, Case> {
  const late = serve((_, response) => void setTimeout(() => response.writeHead(200, HEADERS).end(PIECE), 40_000));
  const steady = serve((_, response) => {
    let left = 70;
    response.writeHead(200, HEADERS);
    const timer = setInterval(() => {
      response.write(PIECE);
      if (--left > 0) return;
      clearInterval(timer);
      response.end();
    }, 1000);
  });
  const linkTo = (url: string, attributes = ""): Case => ({
    html: `<a href="${url}" ${attributes}>Get</a>`,
    files: { "export.zip": PIECE },
  });
  return {
    "a link that is answered after 40 s": linkTo(late),
    "a download link that is answered after 40 s": linkTo(late, "download"),
    "5 KB a second for 70 s": linkTo(steady),
  };
}

/** Three files of 40 MiB in one `upload`, and then the form that holds them is sent. */
export async function timeLargeUploads(service: Service, serve: Serve): Promise<string> {
  const stage = async (): Promise<string> => {
    const body = new FormData();
    body.set("file", new File([randomBytes(UPLOAD_BYTES)], "scan.bin"));
    const headers = { authorization: `Bearer ${service.key}` };
    return (
      (await (await fetch(`${service.url}/v1/files`, { method: "POST", headers, body })).json()) as { id: string }
    ).id;
  };
  const file_ids = [await stage(), await stage(), await stage()];
  const action = serve((request, response) => {
    let bytes = 0;
    request.on("data", (chunk: Buffer) => (bytes += chunk.length));
    request.on("end", () => response.writeHead(200, { "content-type": "text/html" }).end(`<title>${bytes}</title>`));
  });
  const url = serve(`<form method=post enctype=multipart/form-data action="${action}">
    <input type=file multiple name=scans aria-label=Scans><button>Send</button></form>`);
  const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { url, file_ids });
  type Page = { frame_id: string; title: string; targets: { ref: string }[] };
  let page = await service.call<Page>("GET", `/v1/browsers/${id}/observe`);
  const [input, button] = page.targets.map(({ ref }) => ref);
  async function seconds(fields: object): Promise<string> {
    const startedAt = performance.now();
    page = await service.call<Page>("POST", `/v1/browsers/${id}/action`, { ...fields, frame_id: page.frame_id });
    return ((performance.now() - startedAt) / 1000).toFixed(1);
  }
  const upload = await seconds({ type: "upload", ref: input, file_ids });
  const send = await seconds({ type: "click", ref: button });
  if (!(Number(page.title) > 3 * UPLOAD_BYTES)) throw new Error(`The server received ${page.title} bytes.`);
  return `Three 40 MiB files: ${upload} s to upload, ${send} s to send their form.`;
}
