import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CopyButton, Problem } from "./controls.tsx";
import type { Resource } from "./use-resource.ts";

interface Parent {
  children?: ComponentChildren;
}

/** It takes the focus when its view opens, so that the next Tab leads into the view and not along the menu. */
export function Heading({ title, children }: Parent & { title: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest("main")) heading.current?.focus();
  }, []);
  useEffect(() => {
    document.title = `${title} – Tiller`;
  }, [title]);
  return (
    <div class="row">
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {children}
    </div>
  );
}

export const Card = ({ title, children }: Parent & { title?: string }) => (
  <section class="card stack" aria-label={title}>
    {title && <h2>{title}</h2>}
    {children}
  </section>
);

export const More = ({ title, children }: Parent & { title: string }) => (
  <details>
    <summary>{title}</summary>
    <div class="stack">{children}</div>
  </details>
);

export const Badge = ({ status }: { status: string }) => (
  <span class={`badge ${status}`}>{status.replaceAll("_", " ")}</span>
);

export const Empty = ({ children }: Parent) => <p class="empty">{children}</p>;

export const Warnings = ({ texts }: { texts: readonly string[] | undefined }) => (
  <>
    {texts?.map((text) => (
      <p key={text} class="warning">
        {text}
      </p>
    ))}
  </>
);

export function Loaded<Value>({
  from,
  children,
}: {
  from: Resource<Value>;
  children(value: Value): ComponentChildren;
}) {
  return (
    <>
      <Problem text={from.problem} />
      {from.value !== undefined ? children(from.value) : !from.problem && <Empty>Loading…</Empty>}
    </>
  );
}

interface TableProps<Row> {
  rows: readonly Row[];
  columns: Record<string, (row: Row) => ComponentChildren>;
  keyOf?(row: Row): string;
  empty?: ComponentChildren;
}

/** On a phone each row becomes a block, whose cells say their own headings. */
export function Table<Row>({ rows, columns, keyOf, empty }: TableProps<Row>) {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <table class="list">
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row) ?? index}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const Figures = ({ values }: { values: Record<string, ComponentChildren> }) => (
  <dl class="figures">
    {Object.entries(values).map(
      ([name, value]) =>
        value !== undefined && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Copyable = ({ text, what }: { text: string; what: string }) => (
  <div class="copyable">
    <code>{text}</code>
    <CopyButton text={text} what={what} />
  </div>
);

export const Json = ({ value }: { value: unknown }) => <pre>{JSON.stringify(value, null, 2)}</pre>;

const MOST_ROWS = 200;
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A result as a person reads it: records as tables, and text as it is. */
export function Data({ value }: { value: unknown }) {
  if (isRecord(value))
    return (
      <dl class="data">
        {Object.entries(value).map(([name, inner]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Data value={inner} />
            </dd>
          </div>
        ))}
      </dl>
    );
  if (!Array.isArray(value)) return <span class="text">{value === null ? "—" : String(value)}</span>;
  const rows = value.slice(0, MOST_ROWS).map((row) => (isRecord(row) ? row : { value: row }));
  const columns = rows
    .flatMap(Object.keys)
    .map((name) => [name, (row: Record<string, unknown>) => <Data value={row[name] ?? null} />]);
  return (
    <>
      <Table rows={rows} columns={Object.fromEntries(columns)} empty="None" />
      {value.length > MOST_ROWS && <small>And {value.length - MOST_ROWS} more.</small>}
    </>
  );
}
