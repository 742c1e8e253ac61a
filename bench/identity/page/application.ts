// A generated application. Each control carries `data-truth`, which says what it really does and which Tiller never reads.
export type Random = (below: number) => number;

export interface Entry {
  id: number;
  title: string;
  state: string;
}

export interface Application {
  view: number;
  list: keyof typeof LISTS;
  panel: keyof typeof PANELS;
  entries: Entry[];
  shown: Entry;
  decision: string;
  tick: number;
  /** What ticks beside each entry. */
  ticker: number;
  wrapped: boolean;
}

export const pick = <Item>(random: Random, items: readonly Item[]): Item => items[random(items.length)] as Item;

const PEOPLE = ["Ann", "Anna", "Bob", "Bob Jr", "Cy", "Di", "Ed", "Zoë", "李明", "Omar"];
const TITLES = [
  (id: number): string => `Ticket ${id}`,
  (id: number): string => `INV-${id}`,
  (id: number): string => `Order #${id} for ${PEOPLE[id % 3]}`,
  (id: number): string => `${PEOPLE[id % PEOPLE.length]} ${String.fromCharCode(65 + (Math.floor(id / 10) % 26))}.`,
  (id: number): string => `Ticket <b>${id}</b>: printer`,
];
const TICKERS = [
  (): string => "",
  (tick: number): string => `${tick} minutes ago`,
  (tick: number): string => `<b>${tick % 100}</b>%`,
  (tick: number): string => `${tick} comments`,
  (tick: number): string => `vor ${tick} Minuten`,
  (tick: number): string => `00:${10 + (tick % 50)}:${10 + ((tick * 7) % 50)}`,
];
export const DECISIONS = ["Approve", "Deny", "Save", "Save and publish", "Follow", "Unfollow", "Send", "Send to all"];

let lastId = 0;

/** Titles of one kind, so that they differ as little as real ones do. */
export function newEntry(random: Random, kind: number): Entry {
  lastId = (lastId % 250) + 1;
  const title = TITLES[kind % TITLES.length]?.(lastId) ?? "";
  return { id: lastId, title, state: pick(random, ["Open", "Open", "Paid"]) };
}

interface Row {
  title: string;
  state: string;
  ticker: string;
  button(name: string, label?: string): string;
}

const LISTS = {
  table: [
    "table",
    (row: Row) =>
      `<tr><td>${row.title}<td>${row.state}<td>${row.ticker}<td>${row.button("Edit")} ${row.button("Delete")}`,
  ],
  "table, state first": [
    "table",
    (row: Row) => `<tr><td>${row.state}<td>${row.title}<td>${row.ticker}<td>${row.button("Edit")}`,
  ],
  "second table row": ["table", (row: Row) => `<tr><td>${row.title}<td>${row.ticker}<tr><td>${row.button("Edit")}`],
  list: ["ul", (row: Row) => `<li>${row.title} <i>${row.ticker}</i> ${row.button("Edit")}`],
  cards: [
    "div",
    (row: Row) => `<div class=card><h3>${row.title}</h3><p>${row.ticker}</p><div>${row.button("Edit")}</div></div>`,
  ],
  "cards, title last": ["div", (row: Row) => `<div>${row.button("Edit")}<p>${row.title}</p><p>${row.ticker}</p></div>`],
  "cards with a menu": [
    "div",
    (row: Row) => `<div><b>${row.title}</b><ul><li>${row.button("Edit")}<li>${row.button("Delete")}</ul></div>`,
  ],
  "flat grid": ["div", (row: Row) => `<div>${row.title}</div><div>${row.button("Edit")}</div>`],
  "named buttons": ["div", (row: Row) => `<div>${row.button("Edit", `Edit ${row.title}`)}</div>`],
} satisfies Record<string, [string, (row: Row) => string]>;

const PANELS = {
  div: (title: string, button: string) => `<div><p>${title}</p>${button}</div>`,
  "title last": (title: string, button: string) => `<div><div>${button}</div><p>${title}</p></div>`,
  heading: (title: string, button: string) => `<section><h2>${title}</h2><p>Choose what to do.</p>${button}</section>`,
  "action bar": (title: string, button: string) =>
    `<div><h2>Details</h2><p>${title}</p><div><span>Actions</span> ${button}</div></div>`,
  drawer: (title: string, button: string) =>
    `<aside><header>${title} <button>Close</button></header><div><p>It is waiting for you since last week.</p>${button}</div></aside>`,
  dialog: (title: string, button: string) =>
    `<div role=dialog><p>Go on with ${title}?</p><footer>${button}</footer></div>`,
};

export function newApplication(random: Random): Application {
  const view = random(1000);
  return {
    view,
    list: pick(random, Object.keys(LISTS) as Application["list"][]),
    panel: pick(random, Object.keys(PANELS) as Application["panel"][]),
    entries: Array.from({ length: 1 + random(6) }, () => newEntry(random, view)),
    shown: newEntry(random, view),
    decision: pick(random, DECISIONS),
    tick: 2 + random(50),
    ticker: random(TICKERS.length),
    wrapped: random(2) === 0,
  };
}

export function render({ view, list, panel, entries, shown, decision, tick, ticker, wrapped }: Application): string {
  const button = (truth: string, label: string, id = ""): string =>
    `<button ${id && `id=${id}`} data-truth="${view} ${truth}">${label}</button>`;
  const [tag, renderRow] = LISTS[list];
  const rows = entries.map(({ id, title, state }) =>
    renderRow({
      title,
      state,
      ticker: TICKERS[ticker]?.(tick + id) ?? "",
      button: (name, label = name) => button(`${name} ${id}`, label),
    }),
  );
  const content = `<h1>Project ${view}</h1>
    <div class=toolbar>${button("new", "New")} ${button("like", "Like")}</div>
    <section><h2>Entries (${entries.length})</h2><${tag}>${rows.join("")}</${tag}></section>
    ${PANELS[panel](shown.title, button(`${decision} ${shown.id}`, decision, "decide"))}
    <form><label>Note <input data-truth="${view} note"></label><p>${tick} characters left</p>
      <div class=preview>Draft ${tick}</div>${button("post", "Post")}</form>`;
  return `<nav><a href=/home data-truth=home>Home</a></nav>${wrapped ? `<div>${content}</div>` : `<main>${content}</main>`}`;
}
