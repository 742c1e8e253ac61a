// Lines on their way from a page. Most of a line's JSON is its keys, escaped once more by the protocol, so the usual
// fields go by their place in one flat list. The page script shares this file, so it imports no library.
import type { Line } from "./tree.ts";

type NumberedLine = Line & { id?: number };
type Others = Partial<NumberedLine>;
type Slot = number | string | Others;

export type PackedLines = Slot[];

const PLACED = new Set(["depth", "role", "name", "id", "target", "href"]);
/** The first slot of a line holds its depth, and says which of the later ones are there. */
const [HAS_NAME, HAS_ID, IS_TARGET, HAS_HREF, HAS_OTHERS, DEPTH] = [1, 2, 4, 8, 16, 32];

function othersOf(line: NumberedLine): Others | undefined {
  let others: Record<string, unknown> | undefined;
  for (const key in line) {
    const value = line[key as keyof NumberedLine];
    if (PLACED.has(key) || value === undefined) continue;
    others ??= {};
    others[key] = value;
  }
  return others;
}

export function packLines(lines: readonly NumberedLine[]): PackedLines {
  const slots: Slot[] = [];
  const roles = new Map<string, number>();
  for (const line of lines) {
    const { depth, role, name, id, target, href } = line;
    const others = othersOf(line);
    const hasHref = href !== undefined;
    const has = (name ? HAS_NAME : 0) | (id ? HAS_ID : 0) | (hasHref ? HAS_HREF : 0) | (others ? HAS_OTHERS : 0);
    // A role is spelled out once, and numbered from then on.
    slots.push(depth * DEPTH + has + (target ? IS_TARGET : 0), roles.get(role) ?? role);
    if (!roles.has(role)) roles.set(role, roles.size);
    if (name) slots.push(name);
    if (id) slots.push(id);
    if (hasHref) slots.push(href);
    if (others) slots.push(others);
  }
  return slots;
}

export function unpackLines(slots: PackedLines): NumberedLine[] {
  const lines: NumberedLine[] = [];
  const roles: string[] = [];
  for (let at = 0; at < slots.length; ) {
    const head = slots[at++] as number;
    const role = slots[at++] as string | number;
    if (typeof role === "string") roles.push(role);
    const line: NumberedLine = {
      depth: Math.floor(head / DEPTH),
      role: typeof role === "string" ? role : (roles[role] as string),
      name: head & HAS_NAME ? (slots[at++] as string) : "",
    };
    if (head & HAS_ID) line.id = slots[at++] as number;
    if (head & IS_TARGET) line.target = true;
    if (head & HAS_HREF) line.href = slots[at++] as string;
    if (head & HAS_OTHERS) Object.assign(line, slots[at++]);
    lines.push(line);
  }
  return lines;
}
