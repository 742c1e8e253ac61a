import { useState } from "preact/hooks";
import type { ExtractAnswer } from "../../../protocol/extract.ts";
import type { ExtractorInfo } from "../../../protocol/extractors.ts";
import { api } from "../api.ts";
import { type Entries, Field, Form } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Copyable, Data, Heading, Loaded, More, Table, Warnings } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";
import { go } from "../routing.ts";
import { StartForm } from "../sessions/start-form.tsx";
import { Extracted } from "./extracted.tsx";
import { picksOf } from "./picks.ts";

function Trial({ id, url }: { id: string; url: string | undefined }) {
  const [answer, setAnswer] = useState<ExtractAnswer>();
  async function read({ text }: Entries): Promise<void> {
    setAnswer(undefined);
    setAnswer(await api("POST", "/extract", { extractor: id, url: text("url"), profile: text("profile") }));
  }
  return (
    <Card title="Try it">
      <Form action="Read" onSubmit={read} onInput={() => setAnswer(undefined)}>
        <Field label="A page of the same layout" name="url" inputMode="url" defaultValue={url} required />
        <Field label="With the profile" name="profile" placeholder="Only behind a sign-in" />
      </Form>
      <div class="stack" role="status">
        {answer && <Extracted answer={answer} />}
      </div>
    </Card>
  );
}

function Details({ id, name, schema, fields, examples, warnings }: ExtractorInfo) {
  return (
    <>
      <Heading title={name ?? "Extractor"}>
        <span class="last" />
        <Copyable text={id} what="the extractor's id" />
        <DeleteButton
          path={`/extractors/${id}`}
          name={name ?? id}
          consequence="Scripts that use it will fail."
          onDone={() => go("extractors")}
        />
      </Heading>
      <Warnings texts={warnings.map(({ example, path, reason }) => `Example ${example + 1}, ${path}: ${reason}`)} />
      <div class="halves">
        <div class="stack">
          <Trial id={id} url={examples[0]?.url} />
          {picksOf(schema) && (
            <Card title="Teach it another page">
              <p>Three examples whose values differ are usually enough.</p>
              <StartForm action="Open the page" purpose="teach" extractor={id} />
            </Card>
          )}
        </div>
        <div class="stack">
          <Card title="Fields">
            <Table
              rows={fields}
              columns={{
                Field: ({ path }) => <code>{path}</code>,
                "Is found as": ({ rule }) => rule ?? <span class="wrong">No rule was learned</span>,
              }}
            />
          </Card>
          <Card title="Examples">
            {examples.map(({ url, data }, index) => (
              <More key={index} title={url}>
                <Data value={data} />
              </More>
            ))}
          </Card>
        </div>
      </div>
    </>
  );
}

export function Extractor({ id }: { id: string }) {
  return <Loaded from={useResource<ExtractorInfo>(`/extractors/${id}`)}>{(info) => <Details {...info} />}</Loaded>;
}
