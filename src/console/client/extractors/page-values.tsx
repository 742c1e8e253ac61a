// The texts of the page, each as a button that picks it. Tables keep their rows, and a whole column can be picked.
import { useState } from "preact/hooks";
import { Toggle } from "../parts/controls.tsx";
import { type Block, type Spot, seemsHeaded } from "./page-blocks.ts";

interface Picking {
  picked: Set<string>;
  onPick(spot: Spot): void;
}

const Value = ({ text, spot, picked, onPick }: Picking & { text: string; spot: Spot }) => (
  <button type="button" class={picked.has(text) ? "value picked" : "value"} onClick={() => onPick(spot)}>
    {text}
  </button>
);

function ValueTable({ rows, block, ...picking }: Picking & { rows: string[][]; block: number }) {
  const [isHeaded, setHeaded] = useState(seemsHeaded(rows));
  const firstRow = Number(isHeaded);
  return (
    <div class="value-table">
      <table>
        <thead>
          <tr>
            {rows[0]?.map((heading, column) => (
              <th key={column}>
                <button type="button" class="small" onClick={() => picking.onPick({ block, column, firstRow })}>
                  Every {(isHeaded && heading) || `row of column ${column + 1}`}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(firstRow).map((cells, index) => (
            <tr key={index}>
              {cells.map((text, column) => (
                <td key={column}>
                  {text && <Value text={text} spot={{ block, row: firstRow + index, column, firstRow }} {...picking} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Toggle label={<small>The first row holds headings</small>} checked={isHeaded} onChange={setHeaded} />
    </div>
  );
}

export const PageValues = ({ blocks, ...picking }: Picking & { blocks: Block[] }) => (
  <fieldset class="values">
    <legend>On this page</legend>
    {blocks.map((found, block) =>
      "rows" in found ? (
        <ValueTable key={block} rows={found.rows} block={block} {...picking} />
      ) : (
        <Value key={block} text={found.text} spot={{ block }} {...picking} />
      ),
    )}
  </fieldset>
);
