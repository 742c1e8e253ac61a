// Readings made by hand, for the tests of pure code.
import { PageControls } from "../../src/element/controls.ts";

let refCount = 0;

export const text = (name) => ({ depth: 0, role: "text", name });

/** With `row`, the control stands in a list, and with `after` or `under` alone on its page. */
export function control(role, name, { row = "", after = "", under = "", landmark = "", hints = {}, ...rest } = {}) {
  const surroundings = {
    subject: [row.replace(name, "").trim(), after].filter(Boolean),
    outline: under ? [under] : [],
    values: [],
    isItem: row !== "",
    inDialog: landmark === "dialog",
    leadsTo: rest.href,
  };
  const details = { row, landmark, tag: role, hints, surroundings };
  return { depth: 0, role, name, ref: `e${++refCount}`, target: true, details, ...rest };
}

export const pageOf = (lines, url = "https://shop.example/list") => new PageControls({ url, lines });
