// Runs in the browser, with the page script's own reading and the matcher: mutate, then ask for the old elements.
import { PageControls } from "../../../src/element/controls.ts";
import { decodeId, encodeId } from "../../../src/element/encoded-id.ts";
import { match } from "../../../src/element/match.ts";
import { elementWithId } from "../../../src/page/elements.ts";
import { Refusal } from "../../../src/page/errors.ts";
import { read } from "../../../src/page/read/read.ts";
import type { Outcome, Probe } from "../report.ts";
import { type Application, DECISIONS, newApplication, newEntry, pick, type Random, render } from "./application.ts";

const MUTATIONS_OF_ONE_PAGE = 5;

const MUTATIONS: Record<string, (application: Application, random: Random) => unknown> = {
  reorder: ({ entries }, random) =>
    entries.push(...entries.splice(random(entries.length), 1).concat(entries.splice(0, 1))),
  insert: ({ entries, view }, random) => entries.splice(random(entries.length + 1), 0, newEntry(random, view)),
  remove: ({ entries }, random) => entries.splice(random(entries.length), 1),
  "replace a row": ({ entries, view }, random) => entries.splice(random(entries.length), 1, newEntry(random, view)),
  tick: (application, random) => Object.assign(application, { tick: application.tick + 1 + random(9) }),
  rename: (application, random) => Object.assign(application, { decision: pick(random, DECISIONS) }),
  "swap the panel's record": (application, random) =>
    Object.assign(application, { shown: newEntry(random, application.view) }),
  "change the view": (application) => Object.assign(application, { view: application.view + 5 }),
};

/** Rewrites the old nodes in place, as a list without keys does. */
function reuseNodes(old: Node, fresh: Node): void {
  if (old instanceof Text) old.data = fresh.textContent ?? "";
  if (!(old instanceof Element && fresh instanceof Element)) return;
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const children = [...fresh.childNodes];
  while (old.childNodes.length > children.length) old.lastChild?.remove();
  children.forEach((child, index) => {
    const current = old.childNodes[index];
    if (current?.nodeName === child.nodeName) reuseNodes(current, child);
    else if (current) current.replaceWith(child);
    else old.append(child);
  });
}

function show(application: Application, reusesNodes: boolean): void {
  const body = document.createElement("body");
  body.innerHTML = render(application);
  if (reusesNodes) reuseNodes(document.body, body);
  else document.body.replaceChildren(...body.childNodes);
  if (!location.pathname.includes(`/${application.view}/`)) history.replaceState(null, "", `/${application.view}/work`);
}

function readPage(): PageControls {
  const { lines } = read({ maxChars: 100_000, longestText: 100_000, topOrigin: location.origin, details: true });
  return new PageControls({ url: location.href, lines: lines.map((line) => ({ ...line, ref: line.id?.toString() })) });
}

function elementOf(ref: string): HTMLElement | undefined {
  try {
    return elementWithId(Number(ref)) as HTMLElement;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function judge(truth: string, found: HTMLElement | undefined, wasReused: boolean): Outcome {
  if (found) return found.dataset.truth === truth ? "found" : "wrong";
  if (!document.querySelector(`[data-truth="${truth}"]`)) return "rightly refused";
  return wasReused ? "refused, node reused" : "needlessly refused";
}

function trial(application: Application, random: Random): Probe[] {
  const before = readPage();
  const remembered = before.all.flatMap((control) => {
    const element = elementOf(control.ref);
    const truth = element?.dataset.truth;
    return truth ? { control, element, truth, encodedId: encodeId(before, control) } : [];
  });
  const [mutation, mutate] = pick(random, Object.entries(MUTATIONS));
  const reusesNodes = random(2) === 0;
  mutate(application, random);
  show(application, reusesNodes);
  const probe = (by: Probe["by"], truth: string, outcome: Outcome): Probe => {
    const example = `${truth}: ${application.list}, ${application.panel}, ${application.entries.length} rows`;
    return { mutation, by, outcome, example };
  };

  // A caller may or may not observe again before it uses its old ref.
  if (random(2) === 0) readPage();
  const byRef = remembered.map(({ control, element, truth }) =>
    probe("ref", truth, judge(truth, elementOf(control.ref), element.isConnected && element.dataset.truth !== truth)),
  );
  const after = readPage();
  const byId = remembered.map(({ control, truth, encodedId }) => {
    const identity = decodeId(encodedId, after);
    const found = identity && match(identity, after.all, { oldName: control.name });
    return probe(
      "encodedId",
      truth,
      judge(truth, found && "element" in found ? elementOf(found.element.ref) : undefined, false),
    );
  });
  return [...byRef, ...byId];
}

function runTrials(seed: number, count: number): Probe[] {
  let state = seed;
  const random: Random = (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
  let application = newApplication(random);
  return Array.from({ length: count }, (_, index) => {
    if (index % MUTATIONS_OF_ONE_PAGE === 0) {
      application = newApplication(random);
      show(application, false);
    }
    return trial(application, random);
  }).flat();
}

Object.assign(globalThis, { runTrials });
