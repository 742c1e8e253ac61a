// Receives what the documents have seen. Every text is redacted here, before anything cuts or quotes it.

import type { AimedForm, Notice, Review, Seen } from "../../outcome/evidence.ts";
import type { PageMessage } from "../../protocol/outcome.ts";
import type { Keyring } from "../../secrets/keyring.ts";
import type { Journal } from "../journal/journal.ts";
import { Backlog } from "../observation/backlog.ts";
import { MessageHistory } from "./message-history.ts";

const LONGEST_MESSAGE = 500;

interface Host {
  keyring: Keyring;
  journal: Journal;
  clean(text: string, length: number): string;
}

export class Witness {
  readonly messages = new Backlog<PageMessage>();
  readonly history = new MessageHistory();
  /** Since the current step began, by the document's token. */
  readonly reviews = new Map<string, Review>();
  aimed: AimedForm | undefined;
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  startStep(): void {
    this.reviews.clear();
    this.aimed = undefined;
  }

  heard(token: string, { notices, aimed, review }: Seen): void {
    const clean = (text: string): string => this.#host.clean(text, LONGEST_MESSAGE);
    const placed = (batch: Notice[]): Notice[] => {
      // A secret may run across several.
      const texts = this.#host.keyring.redactor.redactPieces(batch.map(({ text }) => text));
      return batch.flatMap((notice, at) =>
        texts[at] ? this.history.place({ ...notice, text: clean(texts[at]) }, token) : [],
      );
    };
    const news = placed(notices).filter((notice) => this.history.isNews(notice));
    for (const { role, text } of news) this.messages.add({ role, text });
    if (news.length > 0) this.#host.journal.heard(news);
    this.aimed = aimed ?? this.aimed;
    if (!review) return;
    const { remarks, forms, unmoved, unsent, announcement } = review;
    this.reviews.set(token, {
      hasChanged: review.hasChanged,
      notices: placed(review.notices),
      remarks: this.#host.keyring.redactor.redactPieces(remarks).map(clean),
      forms: forms.map((form) => ({
        ...form,
        errors: form.errors && this.#host.keyring.redactor.redactPieces(form.errors).map(clean),
        invalid: form.invalid.map((invalid) => ({
          ...invalid,
          field: clean(invalid.field),
          text: clean(invalid.text),
        })),
      })),
      unmoved: unmoved && { ...unmoved, control: clean(unmoved.control) },
      announcement: announcement && clean(announcement),
      unsent: unsent && clean(unsent),
    });
  }
}
