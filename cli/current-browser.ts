// The browser that a command works in. It holds the frame from one command to the next.
import type { Command } from "commander";
import {
  type Observation,
  type ObserveOptions,
  type Preview,
  StaleFrameError,
  type Tiller,
  TillerError,
} from "../sdk/typescript/src/index.ts";
import { itemPath } from "../sdk/typescript/src/transport.ts";
import { isBlindAction } from "../src/protocol/blind-actions.ts";
import { currentBrowser, lastSeen, noteSeen } from "./memory.ts";
import { addCommand } from "./options.ts";
import { findService } from "./service.ts";
import type { Values } from "./values.ts";

/** A browser that was opened with no --ttl-seconds closes this long after the last command. */
export const IDLE_SECONDS = 900;
const RENEWAL_MS = 60_000;

export const addBrowserCommand: typeof addCommand = (...parts) =>
  addCommand(...parts).option("--session <id>", "Another browser than the current one; or set TILLER_SESSION");

export class CurrentBrowser {
  readonly id: string;
  readonly client: Tiller;
  readonly #path: string;

  constructor(client: Tiller, id: string) {
    this.id = id;
    this.client = client;
    this.#path = itemPath("/v1/browsers", id);
  }

  static of(command: Command): CurrentBrowser {
    const { client, url } = findService();
    const named: string | undefined = command.opts().session ?? process.env.TILLER_SESSION;
    // An empty one is a script's unset variable, and must not fall to someone else's browser.
    const id = named === undefined ? currentBrowser(url) : named.trim();
    if (id && /^\w+$/.test(id)) return new CurrentBrowser(client, id);
    const lack =
      named === undefined ? "No browser has been opened in this folder." : `"${named}" is not a browser's id.`;
    throw new TillerError("not_found", `${lack} Run: tiller open URL`);
  }

  /** For a command that uses the page. */
  static async inUse(command: Command): Promise<CurrentBrowser> {
    const browser = CurrentBrowser.of(command);
    const { renewedAt } = lastSeen(browser.id);
    if (renewedAt !== undefined && Date.now() - renewedAt > RENEWAL_MS) {
      // Past the longest that a browser may last this is refused, and the command itself says what else is wrong.
      await browser.client.browsers
        .attach(browser.id)
        .update({ ttl_seconds: IDLE_SECONDS })
        .catch(() => {});
      noteSeen(browser.id, { renewedAt: Date.now() });
    }
    return browser;
  }

  #shown<Answer extends Observation>(answer: Answer): Answer {
    noteSeen(this.id, { frameId: answer.frame_id, url: answer.url });
    return answer;
  }

  async observe(query: ObserveOptions = {}): Promise<Observation> {
    return this.#shown(await this.client.request<Observation>("GET", `${this.#path}/observe`, { query }));
  }

  /** It leaves dialogs, errors and changes for the next observation to report. */
  async screenshot(): Promise<Preview> {
    return this.#shown(await this.client.request<Preview>("GET", `${this.#path}/preview`, { query: { peek: true } }));
  }

  #send<Answer>(action: Values, frame_id: string): Promise<Answer> {
    return this.client.request("POST", `${this.#path}/action`, { body: { ...action, frame_id } });
  }

  /** Undefined if the last frame is no longer good, as after 30 seconds. */
  async #onLastFrame<Answer>(action: Values): Promise<Answer | undefined> {
    const { frameId } = lastSeen(this.id);
    if (!frameId) return undefined;
    return this.#send<Answer>(action, frameId).catch((error: unknown) =>
      error instanceof StaleFrameError ? undefined : Promise.reject(error),
    );
  }

  /** `find` and `text`. Their frame is not noted, since nobody saw its page. */
  async read<Answer>(action: Values): Promise<Answer> {
    const answer = await this.#onLastFrame<Answer>(action);
    if (answer) return answer;
    noteSeen(this.id, { frameId: undefined });
    return this.#send(action, (await this.client.browsers.attach(this.id).snapshot()).frame_id);
  }

  async act(action: Values & { type: string }): Promise<Observation> {
    const answer = await this.#onLastFrame<Observation>(action);
    if (answer) return this.#shown(answer);
    const query = { diff: true, max_chars: action.max_chars };
    const now = await this.client.request<Observation>("GET", `${this.#path}/observe`, { query });
    const isSamePage = now.url === lastSeen(this.id).url && now.tree_diff !== undefined;
    if (!isSamePage && isBlindAction(action)) {
      noteSeen(this.id, { frameId: undefined, url: undefined });
      const message = `The page is not the one that you last saw, so ${action.type} was not done. Run: tiller observe`;
      throw new StaleFrameError("stale_frame", message);
    }
    // Changes are counted from that look, which nobody saw. So if it found any, the whole tree is shown.
    const diff = isSamePage && now.tree_diff === "" ? action.diff : undefined;
    const after = await this.#send<Observation>({ ...action, diff }, now.frame_id);
    return this.#shown({
      ...after,
      dialogs: [...now.dialogs, ...after.dialogs],
      errors: [...now.errors, ...after.errors],
      messages: [...now.messages, ...after.messages],
    });
  }
}
