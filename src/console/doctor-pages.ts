// The pages on which `tiller doctor` tries a browser. They need no key, keep nothing, and show nothing from their URL.
import { createHash } from "node:crypto";
import { DOCTOR_ANSWER } from "../protocol/doctor-page.ts";

function respond(title: string, body: string): Response {
  const head = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">`;
  return new Response(`${head}<title>${title}</title><h1>${title}</h1>${body}`, {
    headers: { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" },
  });
}

export const doctorPage = (): Response =>
  respond(
    "Tiller doctor",
    `<p>The word of the day is <b>${DOCTOR_ANSWER}</b>.</p>
    <p><button onclick="this.nextSibling.textContent = 'Counted ' + ++count">Count</button><output></output></p>
    <p><button onclick="this.nextSibling.textContent = 'Answered ' + prompt('Any word?')">Ask</button><output></output></p>
    <p><a href="/doctor/download">Download</a></p>
    <form method="post" action="/doctor/upload" enctype="multipart/form-data">
      <input type="file" name="file" aria-label="File"> <button>Send</button>
    </form>
    <p><input id="other" aria-label="Second address"> <button onclick="addFrame()">Add frame</button></p>
    <script>
      let count = 0;
      function addFrame() {
        const frame = document.createElement("iframe");
        // With no second address, a sandbox gives the frame an origin of its own.
        if (!other.value) frame.sandbox = "allow-scripts";
        frame.src = new URL("/doctor/frame", other.value || location).href;
        document.body.append(frame);
      }
    </script>`,
  );

export const framedPage = (): Response =>
  respond("Framed", `<button onclick="this.textContent = 'Pressed in the frame'">Press in the frame</button>`);

export async function receiptPage(request: Request): Promise<Response> {
  const file = (await request.formData().catch(() => undefined))?.get("file");
  if (!(file instanceof File)) return respond("Receipt", "<p>No file came.</p>");
  const hash = createHash("sha256").update(await file.bytes());
  return respond("Receipt", `<p>Received ${hash.digest("hex")}</p>`);
}
