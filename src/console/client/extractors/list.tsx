import type { ExtractorSummary } from "../../../protocol/extractors.ts";
import { dateTime } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import { Card, Heading, Table } from "../parts/display.tsx";
import { Listing, useListing } from "../parts/listing.tsx";
import { StartForm, startSession } from "../sessions/start-form.tsx";

export function ExtractorList() {
  const list = useListing<ExtractorSummary>("extractors");
  const teachOnDemo = (): Promise<void> => startSession({ url: `${location.origin}/demo/prices/AB-10` }, "teach");
  return (
    <>
      <Heading title="Extractors" />
      <div class="columns">
        <Card>
          <Listing from={list}>
            {(extractors) => (
              <>
                <Table
                  rows={extractors}
                  keyOf={({ id }) => id}
                  empty="No extractors yet. Show one the values on a page, and it reads every page of that layout, with no model."
                  columns={{
                    Name: ({ id, name }) => <a href={`#extractors/${id}`}>{name ?? "Unnamed"}</a>,
                    Changed: ({ updated_at }) => dateTime(updated_at),
                    Id: ({ id }) => <code>{id}</code>,
                  }}
                />
                {extractors.length === 0 && <Button onClick={teachOnDemo}>Try it on the demo site</Button>}
              </>
            )}
          </Listing>
        </Card>
        <Card title="Teach an extractor">
          <StartForm action="Open the page" purpose="teach" />
        </Card>
      </div>
    </>
  );
}
