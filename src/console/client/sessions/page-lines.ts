// Reads an observation's tree back into lines.
import type { Observation, Target } from "../../../protocol/observation.ts";
import type { Line } from "../../../protocol/tree.ts";
import type { Point } from "../gestures.ts";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const LINE = new RegExp(
  String.raw`^( *)(?:\[ref=(\w+)\] |\[occluded\] )?([\w-]*)((?: ?${QUOTED})*)((?: \[[^\]]*\])*)` +
    String.raw`(?: value=(${QUOTED}))?(?: options=\[((?:${QUOTED},?)*)\](?: \+(\d+) more)?)?`,
);

export interface ShownLine extends Line {
  text: string;
  /** Options that the tree has left out. */
  moreOptions: number;
}

const textsIn = (part = ""): string[] => part.match(new RegExp(QUOTED, "g"))?.map((text) => JSON.parse(text)) ?? [];

export function linesOf({ tree = "" }: Observation): ShownLine[] {
  return tree.split("\n").map((text) => {
    const [, indent = "", ref, role, texts, states = "", value, options, more] = LINE.exec(text) ?? [];
    const [name = "", ...cells] = textsIn(texts);
    return {
      text: text.trimStart(),
      depth: indent.length,
      ref,
      role: role || "text",
      name,
      cells,
      states: states.match(/[\w-]+/g) ?? [],
      value: textsIn(value)[0],
      options: options === undefined ? undefined : textsIn(options),
      moreOptions: Number(more ?? 0),
    };
  });
}

/** The smallest, where one lies inside another. */
export function targetAt({ targets = [] }: Observation, { x, y }: Point): Target | undefined {
  const area = ({ box }: Target): number => (box ? box.width * box.height : 0);
  return targets
    .filter(({ box }) => box && x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height)
    .toSorted((one, other) => area(one) - area(other))[0];
}

/** Refs are never reused, so a page that shares one with another reading is the same page, whatever its address. */
export function isSamePage(before: Observation, after: Observation): boolean {
  const refsOf = ({ tree }: Observation): string[] => tree?.match(/(?<=^ *\[ref=)\w+/gm) ?? [];
  const [known, present] = [new Set(refsOf(before)), refsOf(after)];
  return known.size + present.length === 0 ? before.url === after.url : present.some((ref) => known.has(ref));
}
