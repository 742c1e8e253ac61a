import type { BrowserInfo } from "../../../protocol/session.ts";
import { clockTime, dateTime, withoutScheme } from "../format.ts";
import { Badge, Card, Heading, Loaded, Table } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";
import { StartForm } from "./start-form.tsx";

export function SessionList() {
  const list = useResource<{ browsers: BrowserInfo[] }>("/browsers", () => 3000);
  return (
    <>
      <Heading title="Sessions" />
      <div class="columns">
        <Card>
          <Loaded from={list}>
            {({ browsers }) => (
              <Table
                rows={browsers}
                keyOf={({ id }) => id}
                empty="No sessions yet. A session is one open browser, which you can watch and take over."
                columns={{
                  Page: ({ id, url = "Blank page" }) => <a href={`#sessions/${id}`}>{withoutScheme(url)}</a>,
                  Status: ({ status, close_reason }) => <Badge status={close_reason ?? status} />,
                  Started: ({ created_at }) => dateTime(created_at),
                  End: ({ closed_at, expires_at }) => clockTime(closed_at ?? expires_at),
                  Id: ({ id }) => <code>{id}</code>,
                }}
              />
            )}
          </Loaded>
        </Card>
        <Card title="New session">
          <StartForm action="Start session" purpose="watch" />
        </Card>
      </div>
    </>
  );
}
