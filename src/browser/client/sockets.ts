// The protocol cannot pause a WebSocket, so the page's own constructor checks the address.
import { checkRequest, type DestinationPolicy } from "../../policy/destination.ts";
import { baseUrl, scope } from "./scope.ts";

export function guardSockets(policy: DestinationPolicy): void {
  const { construct } = Reflect;
  const { URL, DOMException } = globalThis;
  // Nothing gives a shared worker new loaders, so after a reconnection its requests are no longer paused.
  if (scope.SharedWorkerGlobalScope)
    scope.fetch = new Proxy(fetch, {
      async apply(target, _, [input, init]) {
        const refusal = checkRequest(new URL(input instanceof Request ? input.url : input, location.href), policy);
        if (refusal) throw new TypeError(refusal.message);
        return target(input, init);
      },
    });
  for (const name of ["WebSocket", "WebSocketStream", "WebTransport"]) {
    const native = scope[name] as (new (...values: unknown[]) => object) | undefined;
    if (!native) continue;
    const guarded = new Proxy(native, {
      construct(target, [address, ...rest], newTarget) {
        const url = URL.parse(address, baseUrl());
        if (!url) throw new DOMException("The address is not a URL.", "SyntaxError");
        const refusal = checkRequest(url, policy);
        if (refusal) throw new DOMException(refusal.message, "SecurityError");
        return construct(target, [url.href, ...rest], newTarget);
      },
    });
    scope[name] = native.prototype.constructor = guarded;
  }
}
