// Keeps each step of a session with what followed it, so that a script can be made of them.
import { pageKey } from "../../element/controls.ts";
import type { Aftermath, AwaitedText, ChosenElement, JournalEntry } from "../../protocol/journal.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Line } from "../../protocol/tree.ts";
import { tellingTexts, textsGained, textsGone, textsOf } from "./page-change.ts";

const RECENT_STEPS = 12;
const MOST_MESSAGES = 20;
const MOST_AWAITED = 3;
const MOST_PAGES = 20;
/** Every session keeps a page between calls, and all of them share the isolate's memory. */
const LINES_KEPT_AT_EACH_END = 3000;
const LARGEST_PAGE_BYTES = 1_000_000;

export interface SeenPage {
  url: string;
  lines: readonly Line[];
  truncated: boolean;
  /** Its middle was not kept. */
  isCut?: boolean;
}

/** How things stood as a step began. */
export interface Outset {
  page: SeenPage | undefined;
  downloads: number;
}

interface LastStep {
  entry: JournalEntry;
  outset: Outset;
  url: string;
  endedAt: number;
  waitedMs: number;
  awaited: AwaitedText[];
}

function textsGiven({ step }: JournalEntry): string[] {
  const fields = (step.fields as { value: unknown }[] | undefined) ?? [];
  const texts = [step.text, step.values, fields.map(({ value }) => value), step.target?.name].flat(2);
  return texts.filter((text) => typeof text === "string" && text.trim().length > 1).map((text) => String(text).trim());
}

export class Journal {
  /** Those that the page has shown since the last step began. */
  lastMessages: string[] = [];
  readonly #sql: SqlStorage;
  readonly #countDownloads: () => number;
  #page: SeenPage | undefined;
  #recent: JournalEntry[] = [];
  /** What followed it is worked out only when needed, since the page may be read many times. */
  #last: LastStep | undefined;
  /** By their names, the controls that a hover or a scroll brought up on this page. */
  readonly #revealed = new Map<string, number>();
  #seq: number;

  constructor(sql: SqlStorage, countDownloads: () => number) {
    this.#sql = sql;
    this.#countDownloads = countDownloads;
    sql.exec("CREATE TABLE IF NOT EXISTS journal (seq INTEGER PRIMARY KEY, entry TEXT)");
    sql.exec("CREATE TABLE IF NOT EXISTS journal_pages_v1 (seq INTEGER PRIMARY KEY, page TEXT)");
    this.#seq = sql.exec<{ seq: number | null }>("SELECT max(seq) AS seq FROM journal").one().seq ?? 0;
  }

  /** Nobody has looked at the page since the last step, which may have brought up a confirmation. */
  get awaitsReading(): boolean {
    const last = this.#last;
    return last !== undefined && last.outset.page === this.#page && last.entry.step.type !== "navigate";
  }

  get lastSeq(): number {
    return this.#seq;
  }

  get hasNewDownload(): boolean {
    return this.#countDownloads() > (this.#last?.outset.downloads ?? 0);
  }

  saw({ url, lines, truncated }: SeenPage): void {
    const isCut = lines.length > 2 * LINES_KEPT_AT_EACH_END;
    const kept = isCut ? [...lines.slice(0, LINES_KEPT_AT_EACH_END), ...lines.slice(-LINES_KEPT_AT_EACH_END)] : lines;
    this.#page = { url, lines: kept, truncated, isCut };
    if (this.#last) this.#last.url = url;
  }

  heard(messages: readonly { text: string }[]): void {
    this.lastMessages = [...new Set([...this.lastMessages, ...messages.map(({ text }) => text)])].slice(-MOST_MESSAGES);
  }

  waited(awaited: AwaitedText): void {
    if (!this.#last) return;
    this.#last.waitedMs = Date.now() - this.#last.endedAt;
    if (awaited.text ?? awaited.text_gone)
      this.#last.awaited = [...this.#last.awaited.slice(1 - MOST_AWAITED), awaited];
  }

  /** Call it before a step changes the page. */
  begin(): Outset {
    this.save();
    return { page: this.#page, downloads: this.#countDownloads() };
  }

  place(element: ChosenElement, { page }: Outset): ChosenElement {
    return { ...element, isPartial: page?.truncated, revealedBy: this.#revealed.get(element.name) };
  }

  add(fields: Omit<JournalEntry, "version" | "seq">, outset: Outset, url: string): void {
    const entry: JournalEntry = { version: 1, seq: ++this.#seq, ...fields };
    if (url !== entry.url) this.#revealed.clear();
    this.#recent = [...this.#recent.slice(1 - RECENT_STEPS), entry];
    this.#last = { entry, outset, url, endedAt: Date.now(), waitedMs: 0, awaited: [] };
    this.lastMessages = [];
    this.#write(entry);
  }

  /** An item that only reads, such as an extraction. What the page shows later still belongs to the last step. */
  addReading(
    reading: NonNullable<JournalEntry["reading"]>,
    url: string,
    runId: string | undefined,
    page?: object,
  ): void {
    const nothing = { risks: [], credentialIds: [], hasWritten: false };
    this.#write({ version: 1, seq: ++this.#seq, runId, url, step: { type: "read" }, reading, ...nothing });
    const json = page && JSON.stringify(page);
    if (!json || new TextEncoder().encode(json).length > LARGEST_PAGE_BYTES) return;
    this.#sql.exec("INSERT INTO journal_pages_v1 VALUES (?, ?)", this.#seq, json);
    const surplus = "SELECT seq FROM journal_pages_v1 ORDER BY seq DESC LIMIT -1 OFFSET ?";
    this.#sql.exec(`DELETE FROM journal_pages_v1 WHERE seq IN (${surplus})`, MOST_PAGES);
  }

  /** As JSON, what these extractions read and gave, as far as that is still kept. */
  pages(seqs: readonly number[]): string[] {
    const query = "SELECT page FROM journal_pages_v1 WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq";
    return Array.from(this.#sql.exec<{ page: string }>(query, JSON.stringify(seqs)), ({ page }) => page);
  }

  save(): void {
    if (this.#last) this.#write({ ...this.#last.entry, aftermath: this.#aftermath(this.#last) });
  }

  /** Those of one run, or all. */
  entries(runId?: string, afterSeq = 0): JournalEntry[] {
    this.save();
    const rows = this.#sql.exec<{ entry: string }>(
      "SELECT entry FROM journal WHERE seq > ?2 AND (?1 IS NULL OR entry ->> 'runId' = ?1) ORDER BY seq",
      runId ?? null,
      afterSeq,
    );
    return Array.from(rows, ({ entry }) => JSON.parse(entry));
  }

  #aftermath({ entry, outset, url, waitedMs, awaited }: LastStep): Aftermath {
    const bare = {
      url,
      messages: this.lastMessages,
      gained: [],
      gone: [],
      hasDownload: this.hasNewDownload,
      waitedMs,
      awaited,
    };
    if (outset.page === this.#page || entry.step.type === "navigate") return bare;
    const [before, after] = [textsOf(outset.page?.lines ?? []), textsOf(this.#page?.lines ?? [])];
    const gained = textsGained(before, after);
    if (entry.step.type === "hover" || entry.step.type === "scroll") {
      for (const { text } of gained) this.#revealed.set(text, entry.seq);
      return bare;
    }
    const rows = this.#recent.slice(-3).flatMap(({ step }) => (step.target?.isItem && step.target.cells[0]) || []);
    return {
      ...bare,
      gained: tellingTexts(gained, before, this.#recent.flatMap(textsGiven)),
      gone:
        this.#page?.truncated || this.#page?.isCut || pageKey(url) !== pageKey(entry.url)
          ? []
          : textsGone(rows, before, after),
    };
  }

  /** Of a session that goes on and on, the oldest steps are dropped. */
  #write(entry: JournalEntry): void {
    this.#sql.exec("INSERT OR REPLACE INTO journal VALUES (?, ?)", entry.seq, JSON.stringify(entry));
    if (entry.seq > LIMITS.journalSteps)
      this.#sql.exec("DELETE FROM journal WHERE seq <= ?", entry.seq - LIMITS.journalSteps);
  }
}
