// Tells a message that answers a step from a banner that stands on every page.
import type { Notice } from "../../outcome/evidence.ts";

const MOST_TEXTS = 500;

export class MessageHistory {
  /** Texts with which the site has turned a step down. The same again is a new refusal. */
  readonly complaints = new Set<string>();
  /** Texts that came after an action. The same again is worth showing. */
  readonly #replies = new Set<string>();
  /** The first document that showed each text. */
  readonly #firstShownIn = new Map<string, string>();

  /** Marks a message that came with its document as a repeat if an earlier document had it too. */
  place(notice: Notice, documentToken: string): Notice {
    if (this.#firstShownIn.size >= MOST_TEXTS)
      for (const texts of [this.#firstShownIn, this.#replies, this.complaints]) texts.clear();
    const first = this.#firstShownIn.get(notice.text) ?? documentToken;
    this.#firstShownIn.set(notice.text, first);
    return notice.isOnLoad && first !== documentToken ? { ...notice, isRepeat: true } : notice;
  }

  isNews({ text, kind, tone, isRepeat }: Notice): boolean {
    if (kind === "stray") return false;
    return (
      !isRepeat ||
      this.complaints.has(text) ||
      (this.#replies.has(text) && (kind === "flash" || tone === "success" || !tone))
    );
  }

  noteStep(notices: readonly Notice[], complaints: readonly string[] = []): void {
    for (const { text, isRepeat } of notices) if (!isRepeat) this.#replies.add(text);
    for (const text of complaints) this.complaints.add(text);
  }
}
