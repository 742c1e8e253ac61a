// Requests are paused on a connection of their own. A pause carries the request's whole body, and a Worker's socket
// closes on a message over 32 MiB: a large upload must cost only this line, and not the call that sent it.
import { Connection } from "@cloudflare/puppeteer/internal/cdp/Connection.js";
import type { ConnectionTransport } from "@cloudflare/puppeteer/internal/common/ConnectionTransport.js";
import { within } from "../runtime/deadline.ts";
import type { Cdp } from "./cdp.ts";

const ANSWER_WAIT_MS = 5000;
const LARGE_MESSAGE_CHARS = 100_000;

/** Two sessions on the browser. A request pauses at `outer`. A response pauses at `inner` first, and then at `outer`. */
export interface GuardLine {
  inner: Cdp;
  outer: Cdp;
  readonly isOpen: boolean;
  closed: Promise<void>;
  /** Closes it unless it answers. A relay may drop a socket without a word until something is sent on it. */
  check(): Promise<void>;
  close(): void;
}

/** A pause spells a body out twice. The first is never read, and for a binary file it is four times the larger. */
function withoutBodyText(message: string): string {
  const end = message.length > LARGE_MESSAGE_CHARS ? message.lastIndexOf(',"hasPostData":') : -1;
  const start = end > 0 ? message.lastIndexOf(',"postData":"', end) : -1;
  return start > 0 ? message.slice(0, start) + message.slice(end) : message;
}

export async function openGuardLine(transport: ConnectionTransport): Promise<GuardLine> {
  const connection = new Connection("", transport, 0, 0);
  const inner = connection as unknown as Cdp;
  const { promise: closed, resolve } = Promise.withResolvers<void>();
  const close = (): void => {
    resolve();
    connection.dispose();
  };
  transport.onclose = close;
  const { onmessage } = transport;
  transport.onmessage = (message) => onmessage?.(withoutBodyText(message));
  // Sessions on one target take their turns in the order of attaching. Each attachToBrowserTarget makes a new target.
  const { sessionId } = await inner
    .send("Target.getTargetInfo")
    .then(({ targetInfo: { targetId } }) => inner.send("Target.attachToTarget", { targetId, flatten: true }))
    .catch((error: unknown) => {
      close();
      throw error;
    });
  return {
    inner,
    outer: connection.session(sessionId) as unknown as Cdp,
    get isOpen() {
      return !connection._closed;
    },
    closed,
    async check() {
      if (!(await within(ANSWER_WAIT_MS, inner.send("Browser.getVersion")).catch(() => undefined))) close();
    },
    close,
  };
}
