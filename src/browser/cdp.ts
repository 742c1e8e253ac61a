import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

export type { Protocol } from "devtools-protocol";

type Commands = ProtocolMapping.Commands;

/** Puppeteer's protocol types are older than the browsers that Tiller runs on. */
interface Events extends ProtocolMapping.Events {
  "Page.frameStartedNavigating": [{ frameId: string; url: string; loaderId: string; navigationType: string }];
}

export type EventName = keyof Events;
export type EventOf<Name extends EventName> = Events[Name][0];

/** The browser's connection, or one target's session on it. */
export interface Cdp {
  send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]["paramsType"][0],
  ): Promise<Commands[Method]["returnType"]>;
  on<Name extends EventName>(name: Name, handle: (event: EventOf<Name>) => void): unknown;
}

/** For a command whose target may be gone by the time that it arrives, and whose failure changes nothing. */
export function ignoreFailure(command: Promise<unknown>): Promise<void> {
  return command.then(
    () => {},
    () => {},
  );
}
