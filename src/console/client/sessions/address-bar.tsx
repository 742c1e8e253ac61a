import { useState } from "preact/hooks";
import { Button, Form } from "../parts/controls.tsx";
import type { LivePage } from "./live-page.ts";

const HISTORY = { Back: "←", Forward: "→", Reload: "↻" };

export function AddressBar({ page }: { page: LivePage }) {
  /** While it is set, the page's own address does not replace what the person is typing. */
  const [draft, setDraft] = useState<{ text: string; isEdited: boolean }>();
  const { url = "", tabs = [] } = page.shown ?? {};
  async function go(): Promise<void> {
    await page.command({ type: "navigate", url: draft?.text ?? url });
    setDraft((now) => (now === draft ? undefined : now));
  }
  return (
    <>
      <Form class="row address" action="Go" onSubmit={go}>
        {Object.entries(HISTORY).map(([name, sign]) => (
          <Button key={name} aria-label={name} title={name} onClick={() => page.command({ type: name.toLowerCase() })}>
            {sign}
          </Button>
        ))}
        <input
          aria-label="Address"
          inputMode="url"
          autocapitalize="off"
          required
          value={draft?.text ?? url}
          onFocus={() => setDraft((now) => now ?? { text: url, isEdited: false })}
          onInput={({ currentTarget }) => setDraft({ text: currentTarget.value, isEdited: true })}
          onKeyDown={({ key }) => key === "Escape" && setDraft(undefined)}
          onBlur={() => setDraft((now) => (now?.isEdited ? now : undefined))}
        />
      </Form>
      {tabs.length > 1 && (
        <div class="row tabs">
          {tabs.map(({ id, title, url, active }) => (
            <Button key={id} aria-pressed={active} onClick={() => page.command({ type: "switch_tab", tab: id })}>
              {title || url}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
