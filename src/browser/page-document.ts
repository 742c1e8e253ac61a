import agentSource from "../generated/agent.txt";
import hookSource from "../generated/hook.txt";
import type { PageAnswer, PageMethods, SentAnswer, SentValue } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import { unpackLines } from "../protocol/packed-lines.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";

const WORLD = "tiller";
/** An answer that the page sent before it left may still be on its way. */
const LAST_ANSWER_MS = 250;
/** With its escapes, a larger answer would close the socket. */
const LARGEST_ANSWER_CHARS = 24_000_000;
/** The message, its text, the values in that, and the tree and targets that are made of them. */
const HEAP_BYTES_PER_CHAR = 16;

export type Argument<Method extends keyof PageMethods> = Parameters<PageMethods[Method]>[0];
export type Result<Method extends keyof PageMethods> = Awaited<ReturnType<PageMethods[Method]>>;

/** A separately bundled script that sets `globalThis[Symbol.for(name)]` to an object of functions. */
export interface PagePlugin {
  name: string;
  source: string;
}

/** How the protocol says that a command found no document, and that the document went while it was carried out. */
const FOUND_NO_DOCUMENT =
  /cannot find context|could not find object|invalid remote object|no (frame|node)|not found|belong to/i;
const LOST_DOCUMENT = /context was destroyed|navigated|closed|detached|collected|crashed|not attached/i;

export class DocumentGone extends TillerError {
  /** False if the page is known not to have got the command. */
  readonly mayHaveArrived: boolean;

  constructor(mayHaveArrived = true) {
    super("stale_frame", "The page navigated or closed during the call. Observe again, and use the new frame_id.");
    this.mayHaveArrived = mayHaveArrived;
  }
}

/** The page has turned a call down, and has undone whatever it had begun. */
export class PageRefusal extends TillerError {}

/** The agent goes first, so that it is listening when the hook greets it. */
export function installScripts(cdp: Cdp): Promise<unknown> {
  return Promise.all([
    cdp.send("Page.addScriptToEvaluateOnNewDocument", { source: agentSource, worldName: WORLD, runImmediately: true }),
    cdp.send("Page.addScriptToEvaluateOnNewDocument", { source: hookSource, runImmediately: true }),
  ]);
}

interface World {
  contextId: number;
  /** Calls go to this object: a context's number comes round again in another process, but an object's id does not. */
  agentId: string;
}

/** One document of one frame, from its commit until the frame moves on. */
export class PageDocument {
  readonly frameId: string;
  /** Known after the first answer. */
  token: string | undefined;
  lastId = 0;
  isGone = false;
  /** Why it is gone, if there is more to say than that the page moved on. */
  fate: TillerError | undefined;
  isStuck = false;
  neededProtocol = false;
  readonly cdp: Cdp;
  readonly #onAnswer: (answer: PageAnswer<unknown>) => void;
  readonly #inFlight = new Set<(reason: Error) => void>();
  readonly #boundFrames = new Map<string, Promise<void>>();
  readonly #plugins = new Set<string>();
  #world: Promise<World> | undefined;

  constructor(cdp: Cdp, frameId: string, onAnswer: (answer: PageAnswer<unknown>) => void) {
    this.cdp = cdp;
    this.frameId = frameId;
    this.#onAnswer = onAnswer;
  }

  leave(reason?: TillerError): void {
    this.isGone = true;
    this.fate ??= reason;
    const abandon = (): void => {
      for (const reject of this.#inFlight) reject(reason ?? new DocumentGone());
    };
    if (reason) abandon();
    else if (this.#inFlight.size > 0) setTimeout(abandon, LAST_ANSWER_MS);
  }

  #explain({ message }: Error): TillerError {
    if (FOUND_NO_DOCUMENT.test(message)) return new DocumentGone(false);
    if (this.isGone || LOST_DOCUMENT.test(message)) return new DocumentGone();
    return new TillerError("not_actionable", `The browser refused: ${message}`);
  }

  #send: Cdp["send"] = (method, params) =>
    new Promise((resolve, reject) => {
      if (this.isGone) return reject(this.fate ?? new DocumentGone(false));
      this.#inFlight.add(reject);
      this.cdp
        .send(method, params)
        .then(resolve, (error: Error) => reject(this.#explain(error)))
        .finally(() => this.#inFlight.delete(reject));
    });

  async #enterWorld(): Promise<World> {
    const { executionContextId: contextId } = await this.#send("Page.createIsolatedWorld", {
      frameId: this.frameId,
      worldName: WORLD,
    });
    const lookUp = async (prelude: string): Promise<string | undefined> => {
      const expression = `${prelude};globalThis[Symbol.for("tiller.agent")]`;
      return (await this.#send("Runtime.evaluate", { contextId, expression })).result.objectId;
    };
    const agentId = (await lookUp("")) ?? (await lookUp(agentSource));
    if (!agentId || this.isGone) throw new DocumentGone(false);
    return { contextId, agentId };
  }

  /** Worth calling early: it takes two round trips, which can pass while the page loads. */
  world(): Promise<World> {
    this.#world ??= this.#enterWorld().catch((error: unknown) => {
      this.#world = undefined;
      throw error;
    });
    return this.#world;
  }

  async #invoke(
    functionDeclaration: string,
    values: Protocol.Runtime.CallArgument[],
    returnByValue = true,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const objectId = (await this.world()).agentId;
    const request = { objectId, functionDeclaration, arguments: values, returnByValue, awaitPromise: true };
    // Only an action counts as a gesture, which is what lets a page open a popup or ask before it is left.
    const userGesture = /^(click|clickAt|type|select)$/.test(String(values[0]?.value));
    const { result, exceptionDetails } = await this.#send("Runtime.callFunctionOn", { ...request, userGesture });
    if (!exceptionDetails) return result;
    const [cause] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split("\n");
    throw new TillerError("not_actionable", `Tiller's script could not work on this page: ${cause}`);
  }

  /** `notAfter`, in epoch milliseconds, is when the page must no longer start on the call. `awaitRoom` holds back a large answer. */
  async call<Method extends keyof PageMethods>(
    method: Method,
    argument: Argument<Method>,
    notAfter = Number.MAX_SAFE_INTEGER,
    awaitRoom?: (bytes: number) => Promise<void>,
  ): Promise<Result<Method>> {
    const values = [method, argument, notAfter].map((value) => ({ value }));
    const reply = await this.#invoke("function(...values){return this.call(...values)}", values);
    const answer: SentAnswer<Result<Method>> = JSON.parse(reply.value);
    this.token = answer.token;
    this.lastId = Math.max(this.lastId, answer.lastId);
    this.#onAnswer(answer);
    if (answer.failure) throw new PageRefusal(answer.failure.code, answer.failure.message, answer.failure.details);
    const sent: SentValue<unknown> = answer.held
      ? await this.#takeHeld(answer.held, awaitRoom)
      : (answer.sent ?? answer);
    return (sent.lines ? { ...Object(sent.value), lines: unpackLines(sent.lines) } : sent.value) as Result<Method>;
  }

  async #takeHeld(
    { id, chars }: { id: number; chars: number },
    awaitRoom?: (bytes: number) => Promise<void>,
  ): Promise<SentValue<unknown>> {
    if (chars > LARGEST_ANSWER_CHARS)
      throw new TillerError("too_large", "The page is too large to read at once. Give a scope, or a lower max_chars.");
    await awaitRoom?.(chars * HEAP_BYTES_PER_CHAR);
    // The call itself did arrive.
    const { value } = await this.#invoke("function(id){return this.takeHeld(id)}", [{ value: id }]).catch(
      (error: unknown) => Promise.reject(error instanceof DocumentGone ? new DocumentGone() : error),
    );
    if (value === undefined) throw new TillerError("timeout", "The service was too busy to take the page. Try again.");
    return JSON.parse(value);
  }

  async callPlugin<Value>({ name, source }: PagePlugin, method: string, argument: unknown): Promise<Value> {
    const prelude = this.#plugins.has(name) ? "" : `if(!globalThis[Symbol.for(name)]){${source}\n}`;
    const declaration = `function(name,method,argument){${prelude};return globalThis[Symbol.for(name)][method](argument)}`;
    const { value } = await this.#invoke(
      declaration,
      [name, method, argument].map((item) => ({ value: item })),
    );
    this.#plugins.add(name);
    return value;
  }

  /** Hands a node that only the protocol knows to one of the agent's functions. */
  async passNode(
    method: "bindFrame" | "useFileInput" | "adoptShadowRoot",
    backendNodeId: number,
    value?: string,
  ): Promise<void> {
    const executionContextId = (await this.world()).contextId;
    const { object } = await this.#send("DOM.resolveNode", { backendNodeId, executionContextId });
    await this.#invoke(`function(node,value){this.${method}(node,value)}`, [{ objectId: object.objectId }, { value }]);
  }

  /** The handle of a stream on a blob that the page made, if it still has that. */
  async blobStream(url: string): Promise<string | undefined> {
    const { objectId } = await this.#invoke("function(url){return this.blobAt(url)}", [{ value: url }], false);
    return objectId && `blob:${(await this.#send("IO.resolveBlob", { objectId })).uuid}`;
  }

  /** It is passed over until it answers again. */
  markStuck(): void {
    this.isStuck = true;
    void ignoreFailure(this.call("origin", undefined)).then(() => {
      this.isStuck = false;
    });
  }

  hasBound(frameId: string): boolean {
    return this.#boundFrames.has(frameId);
  }

  /** Tells the page which of its elements holds this child frame, once. */
  bindFrame(frameId: string): Promise<void> {
    const binding =
      this.#boundFrames.get(frameId) ??
      ignoreFailure(
        this.#send("DOM.getFrameOwner", { frameId }).then(({ backendNodeId }) =>
          this.passNode("bindFrame", backendNodeId, frameId),
        ),
      );
    this.#boundFrames.set(frameId, binding);
    return binding;
  }

  /** Opens the closed shadow roots that the HTML parser attached. True if there were any. */
  async openSuspectedShadowRoots(): Promise<boolean> {
    const { objectId = "" } = await this.#invoke("function(){return this.takeShadowSuspects()}", [], false);
    const { result } = await this.#send("Runtime.getProperties", { objectId, ownProperties: true });
    const hosts = result.flatMap(({ value }) => (value?.subtype === "node" ? value.objectId : undefined) ?? []);
    const nodes = await Promise.all(hosts.map((host) => this.#send("DOM.describeNode", { objectId: host, depth: 0 })));
    const roots = nodes
      .flatMap(({ node }) => node.shadowRoots ?? [])
      .filter(({ shadowRootType }) => shadowRootType === "closed");
    await Promise.all(roots.map(({ backendNodeId }) => this.passNode("adoptShadowRoot", backendNodeId)));
    this.neededProtocol ||= roots.length > 0;
    return roots.length > 0;
  }
}
