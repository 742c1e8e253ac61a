import { useState } from "preact/hooks";
import type { BrowserInfo } from "../../../protocol/session.ts";
import type { UsageReport } from "../../../protocol/usage.ts";
import { byteSize, count } from "../format.ts";
import { Choice } from "../parts/controls.tsx";
import { Card, Figures, Heading, Loaded, More, Table } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";

type Measure = keyof UsageReport["totals"];

const MEASURES: Record<Measure, string> = {
  requests: "Requests",
  browser_seconds: "Browser seconds",
  inference_calls: "Model calls",
  input_tokens: "Input tokens",
  output_tokens: "Output tokens",
  cost: "Cost",
};
const PERIODS = { "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days" };
const DAY_MS = 86_400_000;
const REFRESH_MS = 10_000;

const amountText = (amount: number): string =>
  amount.toLocaleString(undefined, amount < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 });
const dateOf = (epochMs: number): string => new Date(epochMs).toISOString().slice(0, 10);
const byMeasure = <Value,>(read: (measure: Measure) => Value): Record<string, Value> =>
  Object.fromEntries(Object.entries(MEASURES).map(([measure, label]) => [label, read(measure as Measure)]));

/** The next round figure, whose half is round too. */
function scaleTop(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(most || 1));
  return unit * ([2, 4, 6, 8].find((times) => times * unit >= most) ?? 10);
}

/** One bar for every day of the period, those without usage too. */
function Chart({ usage: { from, to, days }, measure }: { usage: UsageReport; measure: Measure }) {
  const amounts = new Map(days.map((day) => [day.date, day[measure]]));
  const top = scaleTop(Math.max(0, ...amounts.values()));
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  const dates = Array.from({ length }, (_, index) => dateOf(Date.parse(from) + index * DAY_MS));
  return (
    <figure class="chart">
      <div class="scale" aria-hidden>
        {[top, top / 2, 0].map((mark) => (
          <small key={mark}>{amountText(mark)}</small>
        ))}
      </div>
      <div class="bars">
        {dates.map((date) => {
          const amount = amounts.get(date) ?? 0;
          const label = `${date}: ${amountText(amount)}`;
          return (
            <div
              key={date}
              role="img"
              title={label}
              aria-label={label}
              style={{ height: `${(100 * amount) / top}%` }}
            />
          );
        })}
      </div>
      <figcaption class="row">
        <small>{from}</small>
        <small class="last">{to} (UTC)</small>
      </figcaption>
    </figure>
  );
}

export function Usage() {
  const [period, setPeriod] = useState<keyof typeof PERIODS>("30");
  const [measure, setMeasure] = useState<Measure>("requests");
  const report = useResource<UsageReport>(
    `/usage?from=${dateOf(Date.now() - (Number(period) - 1) * DAY_MS)}`,
    () => REFRESH_MS,
  );
  const open = useResource<{ browsers: BrowserInfo[] }>("/browsers?status=active", () => REFRESH_MS).value?.browsers
    .length;
  return (
    <>
      <Heading title="Usage" />
      <Card>
        <div class="row">
          <Choice label="Period" options={PERIODS} value={period} onChange={setPeriod} />
          <Choice label="Chart" options={MEASURES} value={measure} onChange={setMeasure} />
        </div>
        <Loaded from={report}>
          {(usage) => (
            <div class="stack usage">
              <Figures
                values={{
                  ...byMeasure((each) => amountText(usage.totals[each])),
                  Files: byteSize(usage.storage_bytes),
                }}
              />
              {open ? (
                <p class="warning">
                  These figures may be half a minute behind, since open sessions report every 20 seconds. Open now:{" "}
                  {count(open, "session")}.
                </p>
              ) : null}
              <Chart usage={usage} measure={measure} />
              <More title="By day">
                <Table
                  rows={usage.days}
                  empty="Nothing was used."
                  columns={{
                    Day: ({ date }) => date,
                    ...byMeasure((each) => (day: UsageReport["totals"]) => amountText(day[each])),
                  }}
                />
              </More>
            </div>
          )}
        </Loaded>
      </Card>
    </>
  );
}
