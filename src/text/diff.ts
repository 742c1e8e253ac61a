/** Indexes into `values` of a longest strictly rising run, by patience sorting. */
function longestRise(values: readonly number[]): number[] {
  const tails: number[] = [];
  const previous: number[] = [];
  values.forEach((value, index) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[tails[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    previous[index] = tails[low - 1] ?? -1;
    tails[low] = index;
  });
  const run: number[] = [];
  for (let index = tails.at(-1) ?? -1; index >= 0; index = previous[index] as number) run.push(index);
  return run.reverse();
}

/** Pairs the nth occurrence of a line with its nth on the other side, or only lines that occur once on each. */
function pairLines(before: readonly string[], after: readonly string[], uniqueOnly: boolean): [number, number][] {
  const [oldPlaces, newPlaces] = [before, after].map((lines) => Map.groupBy(lines.keys(), (index) => lines[index]));
  const pairs = [...(oldPlaces ?? [])].flatMap(([line, olds]) => {
    const news = newPlaces?.get(line) ?? [];
    if (uniqueOnly && (olds.length > 1 || news.length > 1)) return [];
    return olds.slice(0, news.length).map((old, nth): [number, number] => [old, news[nth] as number]);
  });
  pairs.sort(([a], [b]) => a - b);
  return longestRise(pairs.map(([, fresh]) => fresh)).map((index) => pairs[index] as [number, number]);
}

function diffInto(output: string[], allBefore: readonly string[], allAfter: readonly string[], rounds: number): void {
  let [start, oldEnd, newEnd] = [0, allBefore.length, allAfter.length];
  while (start < oldEnd && start < newEnd && allBefore[start] === allAfter[start]) start++;
  while (oldEnd > start && newEnd > start && allBefore[oldEnd - 1] === allAfter[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  const [before, after] = [allBefore.slice(start, oldEnd), allAfter.slice(start, newEnd)];
  if (rounds === 0 || before.length === 0 || after.length === 0) {
    for (const line of before) output.push(`- ${line}`);
    for (const line of after) output.push(`+ ${line}`);
    return;
  }
  let [oldFrom, newFrom] = [0, 0];
  for (const [old, fresh] of [...pairLines(before, after, rounds > 1), [before.length, after.length] as const]) {
    if (old > oldFrom || fresh > newFrom)
      diffInto(output, before.slice(oldFrom, old), after.slice(newFrom, fresh), rounds - 1);
    [oldFrom, newFrom] = [old + 1, fresh + 1];
  }
}

/**
 * The lines removed and added, in reading order. Lines with refs are unique, which anchors the comparison and keeps
 * it near linear where a general diff is quadratic.
 */
export function diffTrees(before: string, after: string): string {
  const output: string[] = [];
  const linesOf = (tree: string): string[] => (tree === "" ? [] : tree.split("\n"));
  diffInto(output, linesOf(before), linesOf(after), 2);
  return output.join("\n");
}
