import type { BrowserInfo } from "../../../protocol/session.ts";
import { api } from "../api.ts";
import { Recorder } from "../automations/recorder.tsx";
import { Teacher } from "../extractors/teacher.tsx";
import { clockTime, withoutScheme } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import { Badge, Card, Heading, Loaded, Warnings } from "../parts/display.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { useResource } from "../parts/use-resource.ts";
import { Events } from "./events.tsx";
import { useLivePage } from "./live-page.ts";
import { Screen, useHands } from "./screen.tsx";
import type { Purpose } from "./start-form.tsx";
import { Tree } from "./tree.tsx";
import { Verbs } from "./verbs.tsx";

const EXTENSION_S = 15 * 60;
const LONGEST_S = 6 * 60 * 60;
const FIRST_TAB: Record<Purpose, string> = { watch: "Tree", drive: "Tree", record: "Steps", teach: "Values" };
const TITLES: Partial<Record<Purpose, string>> = { record: "Recording", teach: "Teaching an extractor" };

interface OpenProps {
  info: BrowserInfo;
  options: URLSearchParams;
  reload(): void;
}

function OpenSession({ info: { id, status, expires_at }, options, reload }: OpenProps) {
  const purpose = (options.get("to") ?? "watch") as Purpose;
  const page = useLivePage(id, reload);
  const hands = useHands(purpose !== "watch");
  const close = (): Promise<unknown> => api("DELETE", page.path);
  function extend(): Promise<void> {
    const leftS = Math.round((Date.parse(expires_at) - Date.now()) / 1000);
    return api("PATCH", page.path, { ttl_seconds: Math.min(leftS + EXTENSION_S, LONGEST_S) }).then(reload);
  }
  return (
    <>
      <Heading title={TITLES[purpose] ?? (page.shown?.title || "Session")}>
        <Badge status={status} />
        <small>until {clockTime(expires_at)}</small>
        <Button class="small" onClick={extend}>
          Add 15 minutes
        </Button>
        <code class="last faint">{id}</code>
        <Button onClick={() => close().then(reload)}>Close session</Button>
      </Heading>
      <div class="workbench">
        <Screen page={page} hands={hands} />
        <section class="card side">
          <Tabs
            first={FIRST_TAB[purpose] ?? "Tree"}
            panels={{
              Steps: (isShown) => (
                <Recorder
                  source={page.path}
                  changes={page.changes}
                  isShown={isShown}
                  onSaved={purpose === "record" ? close : undefined}
                />
              ),
              Values: (isShown) => (
                <Teacher
                  sessionId={id}
                  page={page}
                  isShown={isShown}
                  extractorId={options.get("extractor") ?? undefined}
                  onSaved={purpose === "teach" ? close : undefined}
                />
              ),
              Tree: (isShown) => isShown && <Tree page={page} hands={hands} />,
              Verbs: () => <Verbs id={id} page={page} />,
              Events: (isShown) => isShown && <Events path={page.path} isOpen />,
            }}
          />
        </section>
      </div>
    </>
  );
}

function ClosedSession({ info: { id, url, status, close_reason, warnings } }: { info: BrowserInfo }) {
  return (
    <>
      <Heading title={withoutScheme(url ?? "Session")}>
        <Badge status={close_reason ?? status} />
        <code class="last faint">{id}</code>
      </Heading>
      <Warnings texts={warnings} />
      <div class="halves">
        <Card title="Its steps">
          <Recorder source={`/browsers/${id}`} />
        </Card>
        <Card title="Events">
          <Events path={`/browsers/${id}`} isOpen={false} />
        </Card>
      </div>
    </>
  );
}

export function Session({ id, options }: { id: string; options: URLSearchParams }) {
  const session = useResource<BrowserInfo>(`/browsers/${id}`, ({ status }) =>
    status === "active" ? 10_000 : undefined,
  );
  return (
    <Loaded from={session}>
      {(info) =>
        info.status === "active" ? (
          <OpenSession info={info} options={options} reload={session.reload} />
        ) : (
          <ClosedSession info={info} />
        )
      }
    </Loaded>
  );
}
