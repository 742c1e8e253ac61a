// What a browser must be able to do. Cloudflare's documentation leaves several of these open.
import { createHash, randomBytes } from "node:crypto";
import { type Browser, type Observation, TillerError } from "../../sdk/typescript/src/index.ts";
import { DOWNLOAD_TEXT } from "../../src/protocol/doctor-page.ts";
import { type Check, type Examination, expectThat, refOf, Skipped } from "./examination.ts";

const WAIT_MS = 15_000;
const UPLOAD_BYTES = 512 * 1024;
const ROUND_TRIPS = 5;

async function timedClick(examination: Examination, browser: Browser, name: string): Promise<Observation> {
  const ref = await refOf(browser, name);
  return examination.timed(() => browser.click(ref));
}

async function addFrame(examination: Examination, browser: Browser): Promise<Observation> {
  if (examination.secondUrl) await browser.type(await refOf(browser, "Second address"), examination.secondUrl);
  return timedClick(examination, browser, "Add frame");
}

const launch: Check = {
  name: "launch",
  mend:
    "Deployed: keep the [browser] binding, and see Browser Run's limits in the dashboard; the Free plan has 10 minutes " +
    "a day. Locally: set CHROME_PATH to a browser that starts.",
  async run(examination) {
    examination.browser = await examination.timed(() => examination.open({}));
    return "a browser started";
  },
};

const page: Check = {
  name: "page",
  mend:
    "The browser must be able to load /doctor at this address. Let it past Cloudflare Access and bot rules; " +
    "on a private address, set ALLOW_PRIVATE_NETWORK=true.",
  async run(examination) {
    const { browser } = examination;
    if (!browser) throw new Skipped("needs a browser");
    examination.browser = undefined;
    const { title } = await browser.navigate(examination.pageUrl);
    expectThat(title === "Tiller doctor", `/doctor showed "${title}"`);
    const [ref, times] = [await refOf(browser, "Count"), [] as number[]];
    for (let count = 1; count <= ROUND_TRIPS; count++) {
      const { tree } = await examination.timed(() => browser.click(ref));
      expectThat(tree?.includes(`Counted ${count}`), "a click did not reach the page");
      times.push(examination.measuredMs ?? 0);
    }
    examination.measuredMs = times.sort((a, b) => a - b)[Math.floor(ROUND_TRIPS / 2)];
    examination.browser = browser;
    return `a click and the next observation, the median of ${ROUND_TRIPS}`;
  },
};

const frame: Check = {
  name: "frame",
  mend: "Check that --second-url serves this Tiller. If it does, open such a frame's own URL in place of its page.",
  async run(examination) {
    const browser = await examination.freshPage();
    await addFrame(examination, browser);
    await browser.wait({ text: "Press in the frame", ms: WAIT_MS });
    const { tree } = await timedClick(examination, browser, "Press in the frame");
    expectThat(tree?.includes("Pressed in the frame"), "a click did not reach the frame");
    const { secondUrl } = examination;
    return secondUrl
      ? `clicked in a frame from ${secondUrl}`
      : "clicked in a sandboxed frame; --second-url tries another host";
  },
};

const dialog: Check = {
  name: "dialog",
  mend: "No setting governs this: the browser does not pass dialogs on. Jobs that meet confirm() or prompt() will fail.",
  async run(examination) {
    const browser = await examination.freshPage();
    await browser.dialogPolicy("accept", { prompt_text: "aye" });
    const { tree, dialogs } = await timedClick(examination, browser, "Ask");
    expectThat(
      dialogs.some(({ type }) => type === "prompt"),
      "the prompt was not reported",
    );
    expectThat(tree?.includes("Answered aye"), "the page did not get the answer");
    return "a prompt was reported and answered";
  },
};

const upload: Check = {
  name: "upload",
  mend: "Mend r2 first, if that failed. Otherwise look for a firewall rule that stops a POST to /doctor/upload.",
  async run(examination) {
    const browser = await examination.freshPage();
    const bytes = randomBytes(UPLOAD_BYTES);
    const file_ids = [await examination.stage(bytes)];
    await browser.update({ file_ids });
    await browser.upload(await refOf(browser, "File"), file_ids);
    await timedClick(examination, browser, "Send");
    const { tree } = await browser.wait({ text: "Receipt", ms: WAIT_MS });
    expectThat(tree?.includes(createHash("sha256").update(bytes).digest("hex")), "the site got other bytes");
    return `${UPLOAD_BYTES / 1024} KiB arrived whole through a form`;
  },
};

const download: Check = {
  name: "download",
  mend: "Mend r2 first, if that failed. Otherwise the browser does not hand over responses, and downloads will fail.",
  async run(examination) {
    const browser = await examination.freshPage();
    const ref = await refOf(browser, "Download");
    const file = await examination.timed(async () => {
      let [file] = (await browser.click(ref)).downloads;
      for (const endsAt = Date.now() + WAIT_MS; (!file || file.state === "in_progress") && Date.now() < endsAt; )
        [file] = (await browser.wait({ ms: 100 })).downloads;
      return file;
    });
    expectThat(file, "no download began");
    examination.removeLater(file.id, () => examination.client.files.delete(file.id));
    expectThat(file.state === "completed", file.error ?? "the download did not end");
    expectThat(Buffer.from(await browser.download(file.id)).toString() === DOWNLOAD_TEXT, "the file has other bytes");
    return "a link's file was saved and read back";
  },
};

const reconnect: Check = {
  name: "reconnect",
  mend: "No setting governs this: a browser does not outlive its connection. Deploy only while no session is open.",
  async run(examination) {
    examination.requireOperator();
    const browser = await examination.freshPage();
    const ref = await refOf(browser, "Count");
    const { frame_id } = await browser.click(ref);
    await examination.client.restartSession(browser.id);
    // Frames live in the object's memory, so one that is still good means that nothing was reset.
    const body = { type: "find", name: "Count", frame_id };
    const refusal = await examination
      .timed(() => examination.client.request("POST", `/v1/browsers/${browser.id}/action`, { body }))
      .then(
        () => new Error("the session's object was not reset"),
        (error: Error) => error,
      );
    if (!(refusal instanceof TillerError && refusal.code === "stale_frame")) throw refusal;
    expectThat((await browser.click(ref)).tree?.includes("Counted 2"), "the page lost its state");
    return "the page and its refs outlived a reset of the session's object";
  },
};

const screening: Check = {
  name: "screening",
  mend:
    "Do not rely on allowed_domains, blocked_domains or the refusal of private addresses until this passes. " +
    "When deployed, leave ALLOW_PRIVATE_NETWORK unset.",
  async run(examination) {
    const { setup, secondUrl, pageUrl, browser: shared } = examination;
    expectThat(!setup?.allow_private_network || setup.local, "ALLOW_PRIVATE_NETWORK is on in a deployed service");
    if (!shared) throw new Skipped("needs a browser that shows the doctor's page");
    // The last check that needs it is over, and an account may be allowed only one.
    await shared.close();
    const blocked_domains = [new URL(secondUrl ?? pageUrl).hostname];
    if (!secondUrl) {
      const opening = examination.timed(() => examination.open({ url: pageUrl, blocked_domains }));
      const refusal = await opening.then(
        () => new Error("a blocked host was opened"),
        (error: Error) => error,
      );
      if (!(refusal instanceof TillerError && refusal.code === "destination_refused")) throw refusal;
      return "a blocked host was refused; --second-url tries a page's own request too";
    }
    const browser = await examination.open({ url: pageUrl, blocked_domains });
    const pages = [await addFrame(examination, browser), await browser.wait({ state: "networkidle" })];
    await browser.close();
    expectThat(!pages.some(({ tree }) => tree?.includes("in the frame")), "a frame loaded from a blocked host");
    const isReported = pages.flatMap(({ errors }) => errors).some(({ kind }) => kind === "destination_refused");
    expectThat(isReported, "a request to a blocked host was not reported");
    return "a page's request to a blocked host was stopped";
  },
};

export const browserChecks: Check[] = [launch, page, frame, dialog, upload, download, reconnect, screening];
