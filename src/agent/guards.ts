// What code checks of every step that a model chooses, for an act and for a goal alike. The caller's values go only to
// origins that the caller named or started on, and a secret only into a field that is for it.
import { getDomain } from "tldts";
import { openCredentialsIfPresent } from "../account/vault.ts";
import type { Action } from "../actions/registry.ts";
import type { Step } from "../actions/step.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import { checkDestination } from "../policy/destination.ts";
import { parseUrl } from "../policy/typed-url.ts";
import type { ControlFacts } from "../protocol/control-facts.ts";
import { TillerError } from "../protocol/errors.ts";
import { cutText, quote } from "../protocol/tree.ts";
import { findPlaceholders, type Placeholder, writePlaceholder } from "../secrets/placeholders.ts";
import type { Driver } from "../session/driver.ts";
import type { StepGuard } from "../session/screen.ts";
import { hasWords, wordsOf } from "../text/words.ts";
import type { Instruction } from "./instruction.ts";
import { isFieldFor } from "./secret-fields.ts";
import { VARIABLE } from "./variables.ts";

/** What the caller asked for, and where. */
export interface Task {
  instruction: Instruction;
  /** The addresses that the caller gave or started on, beside those in the instruction. */
  startUrls: readonly string[];
}

/** The page as the model was shown it. */
export interface ShownPage {
  url: string;
  tree: string;
}

const ADDRESS = /https?:\/\/[^\s/"'<>]*[\w\]}]|(?<![\w.@{}-])[\w.{}-]+\.[\w{}-]+(:\d+)?(?![\w.-]*@)/gi;
/** Keys that neither write a character nor paste. */
const MOVING_KEY = /^(enter|tab|shift\+tab|escape|arrow\w+|page\w+|home|end)$/i;
/** A shorter value turns up in addresses by chance. */
const SHORTEST_TRACEABLE_VALUE = 4;

/** A variable's value may come from anyone, so an address in one does not count. */
function isCallersOrigin(url: URL, { instruction, startUrls }: Task): boolean {
  const written = Array.from(instruction.template.replace(VARIABLE, "{}").matchAll(ADDRESS), ([text]) => text);
  const bare = ({ host }: URL): string => host.replace(/^www\./, "");
  return [...startUrls, ...written].some((text) => {
    const named = URL.parse(text.includes("://") ? text : `http://${text}`);
    return named && bare(named) === bare(url) && url.host !== "" && [named.protocol, "https:"].includes(url.protocol);
  });
}

function leak(what: string, origin: string): TillerError {
  const message = `The model chose to ${what} ${cutText(origin, 200)}, which the caller neither named nor started on. Write that address in the instruction to allow it.`;
  return new TillerError("destination_refused", message, { risk: "domain", effect: "none" });
}

/** Elsewhere than the caller's origins a model composes nothing: it may follow a link, or open a named site's front page. */
function checkUrl(written: string, task: Task, page: ShownPage): void {
  const { instruction } = task;
  const url = parseUrl(written, page.url);
  const links = Array.from(page.tree.matchAll(/ href=([^\s"]+)$/gm), ([, href = ""]) => URL.parse(href, page.url));
  const isLinked = links.some((link) => link?.href === url.href);
  const [name = "", ...suffix] = url.hostname.replace(/^www\./, "").split(".");
  const isNamedSite =
    url.href === `${url.origin}/` &&
    instruction.ownWords.has(name) &&
    getDomain(url.href) === [name, ...suffix].join(".");
  if (url.origin === "null" || !(isLinked || isNamedSite || isCallersOrigin(url, task))) throw leak("open", written);
  if (!isLinked && !instruction.text.includes(url.search))
    throw new TillerError("invalid_request", "navigate takes no query of your own; use the page's controls instead.");
}

function placeholdersOf(step: Record<string, unknown>): Placeholder[] {
  const typed = typeof step.text === "string" ? step.text : "";
  return findPlaceholders(typed, step.literal_ranges as number[][] | undefined);
}

/** Throws unless the model may take this step, whose variables have their values already. */
export function checkModelStep(step: Step, task: Task, page: ShownPage): void {
  const allowed = findPlaceholders(task.instruction.template).map(writePlaceholder);
  const foreign = placeholdersOf(step)
    .map(writePlaceholder)
    .find((each) => !allowed.includes(each));
  if (foreign) {
    const message = `The model tried to type ${foreign}, which the caller did not write. Write it there to allow it.`;
    throw new TillerError("secret_not_allowed", message);
  }
  if (typeof step.url === "string") checkUrl(step.url, task, page);
}

/** The checks that need the live element. They hold for a saved plan's steps too. */
export class ModelGuard implements StepGuard {
  readonly #driver: Driver;
  readonly #task: Task;
  readonly #credentialIds: readonly string[];
  #hasEntered: boolean;

  /** `hasEntered`: an earlier turn has put something in a field. */
  constructor(driver: Driver, task: Task, credentialIds: readonly string[], hasEntered = false) {
    this.#driver = driver;
    this.#task = task;
    this.#credentialIds = credentialIds;
    this.#hasEntered = hasEntered;
  }

  async checkAction(action: Action, access: TabAccess): Promise<void> {
    if (action.type === "navigate") return this.#checkLink(parseUrl(action.url, this.#driver.position().url));
    if (action.type === "type") await this.#checkSecrets(action);
    if (!this.#mayCarryValue(action)) return;
    const ref = "ref" in action ? action.ref : undefined;
    const { frame } = await (ref ? access.locate(ref) : access.focus());
    const origin = frame.url.startsWith("http") ? frame.url : await access.ask(frame.document, "origin", undefined);
    const url = URL.parse(origin);
    if (!url || !(await this.#isTrusted(url))) throw leak("enter the caller's data at", url?.origin ?? "a frame");
    this.#hasEntered = true;
  }

  async checkControl({ destination = "", form }: ControlFacts): Promise<void> {
    const url = URL.parse(destination);
    if (!url?.protocol.startsWith("http")) return;
    await this.#checkLink(url);
    if (!form || !this.#hasEntered || !this.#hasValues) return;
    const [site, pageSite] = [url.href, this.#driver.position().url].map((each) =>
      getDomain(each, { allowPrivateDomains: true }),
    );
    if (!(site && site === pageSite) && !(await this.#isTrusted(url))) throw leak("send a form to", url.origin);
  }

  get #hasValues(): boolean {
    return Object.keys(this.#task.instruction.values).length > 0;
  }

  /** A model can spell a value out or encode it, so all that counts as free of one is the instruction's own text. */
  #mayCarryValue(action: Action): boolean {
    if (action.type === "upload") return true;
    if (!this.#hasValues) return false;
    if (action.type === "press") return !MOVING_KEY.test(action.key.trim());
    if (action.type !== "type" && action.type !== "select") return false;
    const ownText = this.#task.instruction.template.replace(VARIABLE, "\n");
    const isOwn = (text: string): boolean => text === "" || (text.length > 1 && hasWords(ownText, text));
    return !(action.type === "type" ? [action.text] : action.values).every(isOwn);
  }

  /** A page may build a link from what was typed into it. */
  async #checkLink(url: URL): Promise<void> {
    const rest = `${url.username} ${url.password} ${url.pathname}${url.search}${url.hash}`;
    const decoded = new URLSearchParams(`rest=${rest.replaceAll("&", " ")}`).get("rest") ?? "";
    const letters = (text: string): string => wordsOf(text).join("");
    const holdsValue = Object.values(this.#task.instruction.values).some(
      (value) => letters(value).length >= SHORTEST_TRACEABLE_VALUE && letters(decoded).includes(letters(value)),
    );
    if (holdsValue && !(await this.#isTrusted(url)))
      throw leak("follow a link that holds a variable's value to", url.origin);
  }

  async #checkSecrets(action: Extract<Action, { type: "type" }>): Promise<void> {
    const placeholders = placeholdersOf(action);
    if (placeholders.length === 0) return;
    const page = await this.#driver.finder.freshPage();
    const field = page.withRef(action.ref);
    const stray = placeholders.find((each) => !field || !isFieldFor(each, field, page, this.#task.instruction));
    if (!stray) return;
    const written = writePlaceholder(stray);
    const message = `The model tried to type ${written} into ${quote(cutText(field?.name ?? "", 100))}, which is not plainly a field for it. To allow that, write: type ${written} into <the field's name>.`;
    throw new TillerError("secret_not_allowed", message);
  }

  /** The caller also names origins in the session's allowed domains, and in a credential that the instruction uses. */
  async #isTrusted(url: URL): Promise<boolean> {
    if (isCallersOrigin(url, this.#task)) return true;
    const { state, caller, deadline } = this.#driver;
    if (state.policy.allowedDomains && !checkDestination(url, state.policy)) return true;
    const names = findPlaceholders(this.#task.instruction.template).map(({ name }) => name);
    if (names.length === 0) return false;
    const ids = [...new Set([...state.options.credential_ids, ...this.#credentialIds])];
    const credentials = await deadline.race(openCredentialsIfPresent(state.env, caller.accountId, ids));
    return credentials.some((each) => names.includes(each.placeholderName) && each.allowedOrigins.includes(url.origin));
  }
}
