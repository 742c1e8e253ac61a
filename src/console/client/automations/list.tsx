import type { AutomationSummary } from "../../../protocol/automations.ts";
import { dateTime } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import { Badge, Card, Heading, Table } from "../parts/display.tsx";
import { Listing, useListing } from "../parts/listing.tsx";
import { StartForm, startSession } from "../sessions/start-form.tsx";
import { cronText } from "./cron.ts";

const DEMO_JOBS = {
  order: ["Place an order", "Fill in the form, then mark the customer and the quantity as inputs."],
  login: ["Download an invoice", "Sign in as demo, with the password demo-password."],
  prices: ["Watch a price", "Under Values, pick the price of copper wire."],
};

const Welcome = () => (
  <div class="stack welcome">
    <h2>Do a job once, and Tiller repeats it</h2>
    <p>
      Record yourself on a site, mark the values that change, and save. Then run it from a form, on a schedule or from
      code.
    </p>
    <p>
      Try it on the <a href="/demo">demo site</a>, a made-up supplier:
    </p>
    <div class="choices">
      {Object.entries(DEMO_JOBS).map(([path, [title, advice]]) => (
        <Button key={path} onClick={() => startSession({ url: `${location.origin}/demo/${path}` }, "record")}>
          <b>{title}</b> <small>{advice}</small>
        </Button>
      ))}
    </div>
  </div>
);

export function AutomationList() {
  const list = useListing<AutomationSummary>("automations", { pauseMs: 10_000 });
  return (
    <>
      <Heading title="Automations" />
      <div class="columns">
        <Card>
          <Listing from={list}>
            {(automations) =>
              automations.length === 0 ? (
                <Welcome />
              ) : (
                <Table
                  rows={automations}
                  keyOf={({ id }) => id}
                  columns={{
                    Name: ({ id, name }) => <a href={`#automations/${id}`}>{name}</a>,
                    Inputs: ({ inputs }) => inputs.map(({ name }) => name).join(", "),
                    Schedule: ({ schedule }) => schedule && cronText(schedule.cron),
                    "Next run": ({ paused, next_run_at }) =>
                      paused ? <Badge status="paused" /> : next_run_at && dateTime(next_run_at),
                  }}
                />
              )
            }
          </Listing>
        </Card>
        <Card title="Record a job">
          <StartForm action="Start recording" purpose="record" />
          <small>The demo site is at {location.origin}/demo</small>
        </Card>
      </div>
    </>
  );
}
