// A server's challenge for a password. Unanswered, it would wait for ever in a dialog that nobody can see.

import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import { addressOf } from "./downloads/responses.ts";
import type { BrowserHost } from "./host.ts";

const MOST_REMEMBERED = 200;

export class HttpAuth {
  readonly #host: BrowserHost;
  /** "answered" by request id, and why one was left unanswered by its address. */
  readonly #challenges = new Map<string, string>();

  constructor(host: BrowserHost, cdp: Cdp) {
    this.#host = host;
    cdp.on("Fetch.authRequired", async (challenge) => {
      const authChallengeResponse = await this.#answer(challenge);
      await ignoreFailure(
        cdp.send("Fetch.continueWithAuth", { requestId: challenge.requestId, authChallengeResponse }),
      );
    });
  }

  #remember(key: string, outcome: string): void {
    const [oldest = ""] = this.#challenges.keys();
    if (this.#challenges.size >= MOST_REMEMBERED) this.#challenges.delete(oldest);
    this.#challenges.set(key, outcome);
  }

  #whyUnanswered({ scheme, origin }: Protocol.Fetch.AuthChallenge, wasAnswered: boolean): string {
    const asks = `it asks for ${scheme.replace(/^./, (letter) => letter.toUpperCase())} authentication (HTTP 401)`;
    if (wasAnswered) return `${asks}, and turned down the username and password of http_auth`;
    if (scheme !== "basic") return `${asks}, and http_auth answers only Basic`;
    if (!this.#host.options.http_auth) return `${asks}. Open the session with http_auth to answer it`;
    return `${asks}, but ${origin} is not among the allowed_origins of the http_auth credential`;
  }

  async #answer(event: Protocol.Fetch.AuthRequiredEvent): Promise<Protocol.Fetch.AuthChallengeResponse> {
    const { requestId, request, resourceType, authChallenge: challenge } = event;
    const wasAnswered = this.#challenges.has(requestId);
    const mayAnswer = !wasAnswered && challenge.scheme === "basic" && challenge.source === "Server";
    const login = mayAnswer && (await this.#host.loginFor(challenge.origin).catch(() => undefined));
    if (login) {
      this.#remember(requestId, "answered");
      return { response: "ProvideCredentials", ...login };
    }
    const reason = this.#whyUnanswered(challenge, wasAnswered);
    if (resourceType === "Document") this.#remember(addressOf(event), reason);
    else this.#host.failed({ kind: "http_status", message: `${request.url} could not be loaded: ${reason}.` });
    return { response: "CancelAuth" };
  }

  /** Why this response's challenge went unanswered, if it did. */
  takeRefusal(paused: Protocol.Fetch.RequestPausedEvent): string | undefined {
    const reason = this.#challenges.get(addressOf(paused));
    this.#challenges.delete(addressOf(paused));
    return reason;
  }
}
