// Loading a page of many small images under the policy of a deployment, which refuses private networks.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { chromium } from "playwright-core";
import type { Observation } from "../../../src/protocol/observation.ts";
import { startService } from "../../support/service.ts";
import type { Bench } from "../bench.ts";
import { interleave, medianMs, requireText, timed } from "../measure.ts";
import { atMost, type Goal, ms, printTable, ratio } from "../report.ts";
import { VIEWPORT } from "../tools/tool.ts";

const IMAGES = 200;
const ROUNDS = 11;
const PIXEL = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");

/** Each view has images of its own, so that none comes from a cache. */
function gallery(view: string): string {
  const images = Array.from({ length: IMAGES }, (_, index) => `<img alt="" src="/image/${view}/${index}.gif">`);
  const report = "out.textContent = [...document.images].filter((image) => image.naturalWidth).length + ' loaded'";
  return `<!doctype html><body onload="${report}"><p id=out></p>${images.join("")}`;
}

function answer({ url = "" }: http.IncomingMessage, response: http.ServerResponse): void {
  if (url.startsWith("/image/")) response.writeHead(200, { "content-type": "image/gif" }).end(PIXEL);
  else response.writeHead(200, { "content-type": "text/html" }).end(gallery(url.slice(1)));
}

export async function load(bench: Bench): Promise<Goal[]> {
  await using cleanUp = new AsyncDisposableStack();
  const server = cleanUp.adopt(http.createServer(answer), (own) => own.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const service = await startService({ env: { ALLOW_PRIVATE_NETWORK: "false" } });
  cleanUp.defer(() => service.stop());
  /** Tiller has two interceptors: one screens, and one takes downloads. These match nothing, so they pause nothing. */
  const peerWith = async (interceptors: number): Promise<(url: string) => Promise<string>> => {
    const browser = cleanUp.use(await chromium.launch({ executablePath: bench.launch.browser }));
    for (let count = 0; count < interceptors; count++)
      await (await browser.newBrowserCDPSession()).send("Fetch.enable", { patterns: [{ urlPattern: "none" }] });
    const page = await browser.newPage({ viewport: VIEWPORT });
    return (url) => page.goto(url).then(() => page.ariaSnapshot({ mode: "ai" }));
  };
  const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { blocked_domains: ["ads.test"] });
  let last = await service.call<Observation>("GET", `/v1/browsers/${id}/observe`);
  const act = async (action: object): Promise<string> => {
    last = await service.call<Observation>("POST", `/v1/browsers/${id}/action`, { ...action, frame_id: last.frame_id });
    return last.tree ?? "";
  };
  const tools = Object.entries({
    Tiller: (url: string) => act({ type: "navigate", url }).then(() => act({ type: "wait", state: "load" })),
    "playwright-core": await peerWith(0),
    "The same, with an idle interceptor": await peerWith(1),
    "With two": await peerWith(2),
  });
  let views = 0;
  const samples = await interleave(tools, ROUNDS, async ([name, open]) => {
    const sample = await timed(() => open(`http://shop.test:${(server.address() as AddressInfo).port}/${++views}`));
    requireText(name, sample.value, `${IMAGES} loaded`);
    return sample;
  });
  const times = samples.map(medianMs);
  const [own = NaN, peer = NaN] = times;
  printTable(
    ["Load and observe", ...tools.map(([name]) => name)],
    [[`${IMAGES} small images`, ...times.map((time) => `${ms(time)}, ${ratio(time / peer)}`)]],
  );
  return [atMost(`Loading ${IMAGES} images, against playwright-core`, own / peer, 1.15, ratio)];
}
