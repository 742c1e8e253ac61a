// Pages that download files in awkward ways. Each has one control, "Get".
import type { IncomingMessage, ServerResponse } from "node:http";

export type Route = string | ((request: IncomingMessage, response: ServerResponse) => undefined);

export interface Case {
  html: string;
  /** Each file's name, and its bytes or null if it must fail. */
  files: Record<string, Buffer | null>;
  /** The title that the page comes to have. */
  movesOnTo?: string;
  /** What Chromium calls the file, where Tiller means to do better. */
  nameInChromium?: string;
}

const LEDGER = Buffer.from("Müller;1.299,50\n".repeat(9000), "latin1");
const ARCHIVE = Buffer.from(Array.from({ length: 70_000 }, (_, index) => (index * index) % 251));
const PDF = Buffer.from("%PDF-1.4\n%%EOF\n");
const SHORT = Buffer.from("a,b\n");

const button = (script: string): string => `<button onclick="${script}">Get</button>`;
const link = (url: string, attributes = ""): string => `<a href="${url}" ${attributes}>Get</a>`;
const attachment = (name: string): Record<string, string> => ({
  "content-type": "text/csv",
  "content-disposition": `attachment; filename=${name}`,
});
const saveBlob = (name: string): string =>
  `Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a,b\\n'])), download: '${name}' }).click()`;

/** `serve` gives a route an address. A slow file takes `slowMs`, and its page moves on when a third of that has passed. Files in a row are `gapMs` apart. */
export function downloadCases(
  serve: (route: Route, name?: string) => string,
  slowMs: number,
  gapMs = slowMs / 3,
): Record<string, Case> {
  /** For each slow file, an address that answers once that file has begun. */
  const signals = new Map<string, string>();
  /** Like a signed link it works once, so a file that was asked for again would not pass. */
  function once(send: (response: ServerResponse) => unknown, name?: string): string {
    let isUsed = false;
    return serve((_, response) => {
      if (isUsed) response.writeHead(410).end();
      else send(response);
      isUsed = true;
    }, name);
  }
  const whole = (headers: Record<string, string>, bytes: Buffer, name?: string): string =>
    once((response) => response.writeHead(200, { ...headers, "content-length": bytes.length }).end(bytes), name);
  function inTwoParts(name: string, finish: (response: ServerResponse) => unknown, afterMs: number): string {
    const begun = Promise.withResolvers<void>();
    const url = once((response) => {
      response.writeHead(200, attachment(name));
      response.write(LEDGER.subarray(0, 48_000), () => setTimeout(finish, afterMs, response));
      begun.resolve();
    });
    signals.set(
      url,
      serve((_, response) => void begun.promise.then(() => response.end())),
    );
    return url;
  }
  const slow = (name = "ledger.csv", ms = slowMs): string =>
    inTwoParts(name, (response) => response.end(LEDGER.subarray(48_000)), ms);
  const broken = (afterMs: number): string => inTwoParts("ledger.csv", (response) => response.destroy(), afterMs);
  const untyped = (bytes: Buffer, name: string): string =>
    serve((_, response) => void response.writeHead(200).end(bytes), name);
  /** Starts a file, and does something else while it is under way. */
  function during(start: (url: string) => string, then: string, url = slow(), afterMs = slowMs / 3): string {
    return `${start(url)}; fetch('${signals.get(url)}').then(() => setTimeout(() => { ${then} }, ${afterMs}))`;
  }
  const goTo = (url: string): string => `location = '${url}'`;
  const inFrame = (url: string): string =>
    `document.body.appendChild(Object.assign(document.createElement('iframe'), { src: '${url}' }))`;
  const thanks = serve("<title>Thanks</title>");
  const five = ["1.csv", "2.csv", "3.csv", "4.csv", "5.csv"];
  const ledger = { "ledger.csv": LEDGER };
  const lost = { "ledger.csv": null };

  let workers = 0;
  /** The control appears once a service worker answers for the file's folder. */
  function throughWorker(answer: string): string {
    const folder = `worker-${++workers}`;
    const source = `onfetch = (event) => event.respondWith(${answer})`;
    const script = serve(
      (_, response) => void response.writeHead(200, { "content-type": "text/javascript" }).end(source),
      `${folder}/worker.js`,
    );
    return `<a hidden href="${new URL("file", script)}">Get</a><script>
      navigator.serviceWorker.register("${script}").then(({ installing }) => installing.onstatechange = ({ target }) =>
        document.links[0].hidden = target.state !== "activated")</script>`;
  }
  const workerHeaders = JSON.stringify({ headers: attachment("ledger.csv") });

  return {
    "a broken transfer of unknown length": { html: link(broken(slowMs / 4)), files: lost },
    "one that breaks at once": { html: link(broken(0)), files: lost },
    "a broken download link": { html: link(broken(slowMs / 4), "download"), files: lost },
    "a thank-you page follows": { html: button(during(goTo, goTo(thanks))), files: ledger, movesOnTo: "Thanks" },
    "a thank-you page follows a form": {
      html: `<form method=post></form>${button(during((url) => `document.forms[0].action = '${url}'; document.forms[0].submit()`, goTo(thanks)))}`,
      files: ledger,
      movesOnTo: "Thanks",
    },
    "a thank-you page follows a download link at once": {
      html: link(slow("ledger.csv", slowMs / 2), `download onclick="setTimeout(() => ${goTo(thanks)})"`),
      files: ledger,
      movesOnTo: "Thanks",
    },
    "its frame is removed": {
      html: button(during((url) => `const frame = ${inFrame(url)}`, "frame.remove(); document.title = 'Removed'")),
      files: ledger,
      movesOnTo: "Removed",
    },
    "its popup is closed": {
      html: button(during((url) => `const popup = window.open('${url}')`, "popup.close(); document.title = 'Closed'")),
      files: ledger,
      movesOnTo: "Closed",
    },
    "two from one click": {
      html: button(["1.csv", "2.csv"].map((name) => inFrame(slow(name, slowMs / 2))).join(";")),
      files: { "1.csv": LEDGER, "2.csv": LEDGER },
    },
    "five in a row": {
      html: button(five.reduceRight((then, name) => during(goTo, then, slow(name, slowMs / 2), gapMs), "")),
      files: Object.fromEntries(five.map((name) => [name, LEDGER])),
    },
    "a blob, and the page leaves at once": {
      html: button(`${saveBlob("made.csv")}; location = '${thanks}'`),
      files: { "made.csv": SHORT },
      movesOnTo: "Thanks",
    },
    "a blob from a frame that is removed at once": {
      html: `<iframe srcdoc="<script>function save() { ${saveBlob("made.csv")} }</script>"></iframe>${button("frames[0].save(); document.querySelector('iframe').remove()")}`,
      files: { "made.csv": SHORT },
    },
    "made by a service worker": {
      html: throughWorker(`new Response("a,b\\n", ${workerHeaders})`),
      files: { "ledger.csv": SHORT },
    },
    "broken behind a service worker": { html: throughWorker(`fetch("${broken(slowMs / 4)}")`), files: lost },
    "no type": { html: link(whole({}, ARCHIVE, "stock.dat")), files: { "stock.dat": ARCHIVE } },
    "no type and no length": { html: link(untyped(ARCHIVE, "parts.dat")), files: { "parts.dat": ARCHIVE } },
    "no type, from a form": {
      html: `<form method=post action="${whole({}, ARCHIVE, "posted.dat")}"><button>Get</button></form>`,
      files: { "posted.dat": ARCHIVE },
    },
    "a percent-encoded name": {
      html: link(whole(attachment('"M%C3%A4rz%202026.csv"'), SHORT)),
      files: { "März 2026.csv": SHORT },
    },
    "a name with a real percent sign": {
      html: link(whole(attachment('"19% VAT.csv"'), SHORT)),
      files: { "19% VAT.csv": SHORT },
    },
    "a name as in a mail header": {
      html: link(whole(attachment('"=?UTF-8?B?TcOkcnouY3N2?="'), SHORT)),
      files: { "März.csv": SHORT },
    },
    "a name with slashes": {
      html: link(whole(attachment('"INV/2026/7.csv"'), SHORT)),
      files: { "INV_2026_7.csv": SHORT },
    },
    "named after a script": {
      html: link(
        whole({ "content-type": "application/pdf", "content-disposition": "attachment" }, PDF, "r%C3%A9sum%C3%A9.php"),
      ),
      files: { "résumé.pdf": PDF },
      nameInChromium: "résumé.php",
    },
  };
}
