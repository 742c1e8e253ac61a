// One client's login, in a profile that every client shares. The page reports what it stores and what it finds.

/** Tiller promises to have saved a change this long after it. */
const SAVED_WITHIN_MS = 30_000;

/** Each client has an entry of its own in the cookies, local storage and IndexedDB. An empty token signs it out. */
export const loginScript = (client: number): string => `
const slot = "client${client}";
function tell(what) {
  const request = new XMLHttpRequest();
  request.open("PUT", "/${client}?" + what, false);
  request.send();
  return request.responseText;
}
const opening = indexedDB.open("auth");
const tokens = () => opening.result.transaction("tokens", "readwrite").objectStore("tokens");
opening.onupgradeneeded = () => opening.result.createObjectStore("tokens");
opening.onsuccess = () => {
  tokens().get(slot).onsuccess = ({ target }) => {
    const cookie = new RegExp(slot + "=(\\\\d+)").exec(document.cookie)?.[1];
    tell("found=" + [cookie, localStorage[slot], target.result]);
  };
};
function changeLogin() {
  const store = tokens();
  const token = tell("begin");
  token ? store.put(token, slot) : store.delete(slot);
  document.cookie = slot + "=" + token + (token ? "" : "; max-age=0");
  token ? localStorage.setItem(slot, token) : localStorage.removeItem(slot);
  store.transaction.oncomplete = () => tell("stored=" + token);
}`;

export class Login {
  changes = 0;
  /** Sessions that started from a profile which had to hold a change. */
  checks = 0;
  /** Of the changes that went with a lost browser, how old the oldest was by then. */
  oldestUnsavedMs = 0;
  readonly losses: string[] = [];
  /** From the newest change that must have been saved. */
  #history: { token: string; storedAt?: number; ageAtEndMs?: number }[] = [{ token: "" }];
  #isDue = false;
  #isStarting = false;

  /** Answers the page's `tell`. */
  hear(message: string): string {
    const [what, value = ""] = message.split("=");
    if (what === "found") this.#check(value.split(","));
    const last = this.#history.at(-1);
    if (what === "stored" && last?.token === value) last.storedAt = Date.now();
    if (what !== "begin") return "";
    const token = ++this.changes % 4 === 0 ? "" : String(this.changes);
    this.#history.push({ token });
    return token;
  }

  sessionStarts(): void {
    this.#isStarting = true;
  }

  /** A session that was closed must have saved everything, and one that was lost all but its last 30 s. */
  sessionEnded(wasClosed: boolean): void {
    const dueBy = Date.now() - (wasClosed ? 0 : SAVED_WITHIN_MS);
    const newestDue = this.#history.findLastIndex(({ storedAt }) => storedAt !== undefined && storedAt <= dueBy);
    this.#isDue ||= newestDue >= 0;
    this.#history = this.#history
      .slice(Math.max(0, newestDue))
      .map(({ token, storedAt, ageAtEndMs }) => ({ token, ageAtEndMs: storedAt ? Date.now() - storedAt : ageAtEndMs }));
  }

  #check(found: string[]): void {
    if (!this.#isStarting) return;
    this.#isStarting = false;
    this.checks += Number(this.#isDue);
    const allowed = this.#history.map(({ token }) => token);
    const unsaved = found.map((token) => this.#history[allowed.lastIndexOf(token) + 1]?.ageAtEndMs ?? 0);
    this.oldestUnsavedMs = Math.max(this.oldestUnsavedMs, ...unsaved);
    if (!found.every((token) => allowed.includes(token))) this.losses.push(`found [${found}], not one of [${allowed}]`);
  }
}
