import { useRef } from "preact/hooks";
import type { SessionEvent } from "../../../protocol/session.ts";
import { api } from "../api.ts";
import { Loaded } from "../parts/display.tsx";
import { useLoaded } from "../parts/use-resource.ts";

const PAGE_SIZE = 500;

function EventLine({ event: { seq: _seq, at, type, request_id, ...fields } }: { event: SessionEvent }) {
  const details = Object.entries(fields).map(
    ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return (
    <div class={fields.ok === false || type === "refusal" ? "line wrong" : "line"} title={String(request_id ?? "")}>
      <i>{new Date(at).toLocaleTimeString()}</i> {type} {details.join(" ")}
    </div>
  );
}

/** Newest first, without the pictures that the console itself keeps asking for. */
export function Events({ path, isOpen }: { path: string; isOpen: boolean }) {
  const known = useRef({ after: 0, events: [] as SessionEvent[] });
  async function catchUp(): Promise<SessionEvent[]> {
    const { events } = await api<{ events: SessionEvent[] }>("GET", `${path}/events?after=${known.current.after}`);
    const telling = events.filter(({ call }) => call !== "preview").reverse();
    known.current = {
      after: events.at(-1)?.seq ?? known.current.after,
      events: [...telling, ...known.current.events].slice(0, PAGE_SIZE),
    };
    return events.length === PAGE_SIZE ? catchUp() : known.current.events;
  }
  return (
    <div class="tree">
      <Loaded from={useLoaded(path, catchUp, () => (isOpen ? 1000 : undefined))}>
        {(events) => events.map((event) => <EventLine key={event.seq} event={event} />)}
      </Loaded>
    </div>
  );
}
