// Opening a browser, looking at its page and closing it.
import type { Command } from "commander";
import { joinLines, pageText } from "../../src/api/mcp/answers.ts";
import { addBrowserCommand, CurrentBrowser, IDLE_SECONDS } from "../current-browser.ts";
import { type Field, requests, without } from "../declarations.ts";
import { writeTo } from "../files.ts";
import { currentBrowser, noteSeen, setCurrentBrowser } from "../memory.ts";
import { withCredentialIds } from "../names.ts";
import { addCommand, addFields } from "../options.ts";
import { note, show, table } from "../output.ts";
import { findService } from "../service.ts";

const TTL: Field = {
  name: "ttl_seconds",
  schema: { type: "integer", description: `A fixed life; else it closes ${IDLE_SECONDS} s after the last command` },
  isRequired: false,
};

function addOpen(program: Command): void {
  const command = addCommand(
    program,
    "open [url]",
    "Open a browser, make it this folder's current one, and show its page",
    "open https://example.com",
    "open https://example.com/login --credential-ids 'Shop login' --profile shop",
  );
  const fields = addFields(command, [TTL, ...without(requests.browserOptions, "url", TTL.name)]);
  command.action(async (url?: string) => {
    const { client, url: serviceUrl } = findService();
    const options = await withCredentialIds(client, fields());
    const browser = await client.browsers.create({ ttl_seconds: IDLE_SECONDS, ...options, url });
    try {
      setCurrentBrowser(serviceUrl, browser.id);
    } catch (error) {
      await browser.close();
      throw error;
    }
    noteSeen(browser.id, { renewedAt: options.ttl_seconds === undefined ? Date.now() : undefined });
    const page = await new CurrentBrowser(client, browser.id).observe();
    show(command, { id: browser.id, ...page }, () => joinLines(`session ${browser.id}`, pageText(page)));
  });
}

function addObserve(program: Command): void {
  const description = "Show the page as a tree, with a ref on each control";
  const command = addBrowserCommand(program, "observe", description, "observe", "observe --scope e4 --json --boxes");
  const fields = addFields(command, requests.observeFields);
  command.action(async () => {
    const page = await (await CurrentBrowser.inUse(command)).observe(fields());
    show(command, page, () => pageText(page));
  });
}

export function addBrowserCommands(program: Command): void {
  addOpen(program);
  addObserve(program);
  addBrowserCommand(program, "screenshot <file>", "Save a JPEG of the viewport", "screenshot page.jpg").action(
    async (file: string, _, command: Command) => {
      const browser = await CurrentBrowser.inUse(command);
      const { image } = await browser.screenshot();
      writeTo(file, Buffer.from(image.data, "base64"));
      show(command, { file }, () => file);
    },
  );
  addBrowserCommand(program, "close", "Close the browser. It can be made a script for 24 hours more", "close").action(
    async (_, command: Command) => {
      const { client, id } = CurrentBrowser.of(command);
      const info = await client.browsers.attach(id).close();
      for (const warning of info.warnings ?? []) note(`warning: ${warning}`);
      show(command, info, () => `closed ${id}`);
    },
  );
  addCommand(program, "browsers", "List the open browsers; * marks the current one", "browsers").action(
    async (_, command: Command) => {
      const { client, url } = findService();
      const [browsers, current] = [await client.browsers.list({ status: "active" }), currentBrowser(url)];
      show(command, { browsers }, () =>
        table(browsers.map(({ id, expires_at }) => [id, `until ${expires_at}`, id === current ? "*" : ""])),
      );
    },
  );
}
