// Teaches an extractor from the page on show, by clicking its values.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ExtractAnswer } from "../../../protocol/extract.ts";
import type { ExtractorInfo } from "../../../protocol/extractors.ts";
import { api } from "../api.ts";
import { count, toName } from "../format.ts";
import { type Entries, Field, Form, Problem, Toggle } from "../parts/controls.tsx";
import { useLoaded } from "../parts/use-resource.ts";
import { go } from "../routing.ts";
import type { LivePage } from "../sessions/live-page.ts";
import { Extracted } from "./extracted.tsx";
import { blocksOf, labelAt, outlineOf, type Spot, spotOf, valuesAt } from "./page-blocks.ts";
import { PageValues } from "./page-values.tsx";
import { looksLikeNumber, type PickedValue, picksOf, toExample } from "./picks.ts";

interface PickProps {
  pick: PickedValue;
  /** Its name and its type belong to a saved extractor. */
  isFixed: boolean;
  onChange(pick: PickedValue | undefined): void;
}

function PickRow({ pick, isFixed, onChange }: PickProps) {
  const { name, values, isColumn, isNumber } = pick;
  return (
    <div class="row pick">
      <input
        aria-label={`Name for ${values[0] ?? name}`}
        value={name}
        readOnly={isFixed}
        autocapitalize="off"
        required
        onInput={({ currentTarget }) => onChange({ ...pick, name: currentTarget.value })}
      />
      {isColumn ? (
        <span>{count(values.length, "row")}</span>
      ) : (
        <input
          aria-label={`Value of ${name}`}
          value={values[0] ?? ""}
          placeholder="Not on this page"
          onInput={({ currentTarget }) => onChange({ ...pick, values: [currentTarget.value], source: undefined })}
        />
      )}
      {!isFixed && (
        <Toggle label="Number" checked={isNumber} onChange={(isOn) => onChange({ ...pick, isNumber: isOn })} />
      )}
      <button
        type="button"
        class="small"
        aria-label={`Remove ${name}`}
        onClick={() => onChange(isFixed ? { ...pick, values: [], source: undefined } : undefined)}
      >
        ×
      </button>
    </div>
  );
}

interface TeacherProps {
  sessionId: string;
  page: LivePage;
  isShown: boolean;
  /** The one to add an example to. */
  extractorId: string | undefined;
  /** Given when teaching is all that the session is for. */
  onSaved?(): Promise<unknown>;
}

export function Teacher({ sessionId, page, isShown, extractorId, onSaved }: TeacherProps) {
  const [kept, setPicks] = useState<PickedValue[]>([]);
  const [read, setRead] = useState<ExtractAnswer>();
  const { problem } = useLoaded(extractorId ?? "", async () => {
    if (extractorId) setPicks(picksOf((await api<ExtractorInfo>("GET", `/extractors/${extractorId}`)).schema) ?? []);
  });

  const { shown } = page;
  const blocks = useMemo(() => (shown && isShown ? blocksOf(shown) : []), [shown?.tree, isShown]);
  const outline = `${shown?.url} ${outlineOf(blocks)}`;
  const picks = kept.map((each) =>
    each.source?.outline === outline ? { ...each, values: valuesAt(blocks, each.source.spot) } : each,
  );

  function add(values: string[], spot?: Spot): void {
    const label = spot ? labelAt(blocks, spot) : "";
    const isColumn = spot?.column !== undefined && spot.row === undefined;
    const picked = { values, source: spot && { spot, outline } };
    const empty = picks.filter((each) => each.isColumn === isColumn && !each.values[0]);
    const filled = empty.find(({ name }) => name === toName(label)) ?? empty[0];
    const name = toName(
      label,
      picks.map((each) => each.name),
    );
    const isNumber = values.every((text) => !text || looksLikeNumber(text));
    setRead(undefined);
    setPicks(
      extractorId
        ? picks.map((each) => (each === filled ? { ...each, ...picked } : each))
        : [...picks, { ...picked, name, isColumn, isNumber }],
    );
  }
  const addText = useRef((_: string) => {});
  addText.current = (text) => add([text], spotOf(blocks, text));
  useEffect(() => (isShown ? page.pickTexts((text) => addText.current(text)) : undefined), [isShown, page]);

  async function save({ text }: Entries): Promise<void> {
    const { schema, data } = toExample(picks);
    const examples = [{ session_id: sessionId, data }];
    const { id } = await (extractorId
      ? api<ExtractorInfo>("POST", `/extractors/${extractorId}/examples`, { examples })
      : api<ExtractorInfo>("POST", "/extractors", { name: text("name"), schema, examples }));
    if (onSaved) {
      go(`extractors/${id}`);
      return void (await onSaved());
    }
    // Reading with it here makes that a step of the recording.
    setRead(await page.call(() => api("POST", `/sessions/${sessionId}/extract`, { extractor: id })));
    setPicks([]);
  }

  return (
    <>
      <Problem text={problem} />
      {read ? (
        <div class="stack notable" role="status">
          <p>The extractor is saved, and reading with it is now one of the Steps. It read:</p>
          <Extracted answer={read} />
        </div>
      ) : (
        <p>
          {extractorId
            ? "Click this page's values, in the order of the fields below."
            : "Click each value to read, on the picture or below. Values with the same name make a list."}
        </p>
      )}
      <PageValues
        key={shown?.url}
        blocks={blocks}
        picked={new Set(picks.flatMap(({ values }) => values))}
        onPick={(spot) => add(valuesAt(blocks, spot), spot)}
      />
      {picks.length > 0 && (
        <Form action={extractorId ? "Add example" : "Save extractor"} onSubmit={save}>
          {picks.map((each, index) => (
            <PickRow
              key={index}
              pick={each}
              isFixed={extractorId !== undefined}
              onChange={(changed) => setPicks(picks.toSpliced(index, 1, ...(changed ? [changed] : [])))}
            />
          ))}
          {!extractorId && (
            <Field label="Extractor name" name="name" maxLength={100} defaultValue={page.shown?.title.slice(0, 100)} />
          )}
        </Form>
      )}
    </>
  );
}
