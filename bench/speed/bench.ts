// What the sections share. Each part starts when it is first asked for, so a single section starts no more than it needs.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { UNSEEN_FEATURES } from "../../scripts/lib/browser-shim.mjs";
import { type Service, type ServiceOptions, startService, writeOfflineBrowser } from "../support/service.ts";
import { freePort } from "./inspector.ts";
import { startModel } from "./model.ts";
import type { Page } from "./pages.ts";
import type { Goal } from "./report.ts";
import { Site } from "./site.ts";
import { openAgentBrowser } from "./tools/agent-browser.ts";
import { openPlaywright } from "./tools/playwright.ts";
import { openPlaywrightMcp } from "./tools/playwright-mcp.ts";
import { Tiller } from "./tools/tiller.ts";
import type { Launch, Tool } from "./tools/tool.ts";

export type Section = (bench: Bench) => Promise<Goal[]>;

export interface Instrumented {
  service: Service;
  inspectorPort: number;
}

/** playwright-core is first, as the one that ratios are taken against. */
const PEERS = [openPlaywright, openPlaywrightMcp, openAgentBrowser];

function lazy<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}

/** Spares the peers' browsers the work that `npm start` spares Tiller's. Only the last list of features counts. */
export function writePeerBrowser(folder: string): string {
  const file = path.join(folder, "peer-browser");
  const script = `#!/bin/sh
features=${UNSEEN_FEATURES}
for flag; do case $flag in --disable-features=*) features=\${flag#*=},${UNSEEN_FEATURES} ;; esac; done
exec '${writeOfflineBrowser(folder)}' "$@" "--disable-features=$features"
`;
  fs.writeFileSync(file, script, { mode: 0o755 });
  return file;
}

export class Bench {
  readonly site: Site;
  readonly pages: Page[];
  readonly launch: Launch;
  readonly peers: ((launch: Launch) => Promise<Tool>)[];
  readonly #endings: (() => unknown)[] = [];

  constructor(site: Site, pages: Page[], allPeers: boolean) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tiller-speed-"));
    this.site = site;
    this.pages = pages;
    this.launch = { folder, browser: writePeerBrowser(folder) };
    this.peers = allPeers ? PEERS : PEERS.slice(0, 1);
    this.#endings.push(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    this.#endings.push(() => site.stop());
  }

  static async start(pages: Page[], allPeers: boolean): Promise<Bench> {
    return new Bench(await Site.start(), pages, allPeers);
  }

  async #startService(options: ServiceOptions): Promise<Service> {
    const service = await startService(options);
    this.#endings.push(() => service.stop());
    return service;
  }

  /** As `npm start` runs it. Every time is taken from this one, except those through the relay. */
  readonly service = lazy(async () => {
    const model = await startModel();
    this.#endings.push(model.stop);
    return this.#startService({ env: model.env });
  });

  /** The same Worker with a relay before its browser and a debugging port. */
  async instrument(settings: Record<string, string> = {}): Promise<Instrumented> {
    const inspectorPort = await freePort();
    const env = { ...settings, INSPECTOR_PORT: String(inspectorPort) };
    return { service: await this.#startService({ script: "test/support/serve-with-faults.ts", env }), inspectorPort };
  }

  readonly instrumented = lazy(() => this.instrument());

  readonly tiller = lazy(async () => Tiller.open(await this.service()));

  /** Tiller, then the peers. */
  readonly tools = lazy(async () => {
    const tools: Tool[] = [await this.tiller()];
    for (const open of this.peers) {
      const peer = await open(this.launch);
      this.#endings.push(() => peer.close());
      tools.push(peer);
    }
    return tools;
  });

  async stop(): Promise<void> {
    for (const end of this.#endings.splice(0).reverse()) await Promise.try(end).catch(console.error);
  }
}
