// Actions that bring fields to a state, and fail unless the page keeps it.
import { z } from "zod";
import type { Located } from "../browser/tab-access.ts";
import type { FieldKind } from "../page/contract.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { elementRef } from "../protocol/observation.ts";
import { findPlaceholders } from "../secrets/placeholders.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { type Effects, watchEffects } from "./effects.ts";
import { chooseOptions, literalRanges, optionValues, pressEnter, replaceText, typedText } from "./keyboard.ts";
import { clickElement, locate } from "./pointer.ts";

const MOST_FIELDS = 100;
const yesOrNo = z
  .string()
  .trim()
  .pipe(z.stringbool({ truthy: ["true", "yes", "on", "1"], falsy: ["false", "no", "off", "0"] }));

async function setChecked(context: ActionContext, located: Located, checked: boolean): Promise<void> {
  const { access } = context;
  const { frame, document, id } = located;
  let state = await access.ask(document, "beginCheck", { id, checked });
  // A box with three states may pass through the other one, or through "mixed".
  for (let clicks = 0; state !== checked; clicks++) {
    const before = state;
    const effects = watchEffects(access, frame);
    await clickElement(context, located);
    const wrong = await effects.faultIn(async () => {
      const now = await access.ask(document, "checkState", undefined);
      return now?.state === checked ? undefined : now;
    });
    if (!wrong) return;
    state = wrong.state;
    if (clicks > 0 || state === before || (state !== "mixed" && before !== "mixed"))
      throw new TillerError(
        "not_actionable",
        `The ${wrong.control} was clicked, but it is not ${checked ? "on" : "off"}.`,
        { effect: "done" },
      );
  }
}

export const check = defineAction({
  name: "check",
  description: "Turn a checkbox, switch or radio button on or off",
  params: z.strictObject({ ref: elementRef, checked: z.boolean() }),
  run: async (context, { ref, checked }) => setChecked(context, await locate(context, ref), checked),
});

const field = z.strictObject({
  ref: elementRef,
  value: z.union(
    [typedText, z.number(), z.boolean(), optionValues],
    "expected text, a number, true or false, or a list of options",
  ),
  literal_ranges: literalRanges,
});
type Field = z.output<typeof field>;

async function setField(context: ActionContext, located: Located, kind: FieldKind, given: Field): Promise<void> {
  const { value, literal_ranges } = given;
  if (kind === "toggle") {
    const { data: checked } = yesOrNo.safeParse(String(value));
    if (checked === undefined) throw new TillerError("not_actionable", "The control takes true or false.");
    return setChecked(context, located, checked);
  }
  if (Array.isArray(value)) return chooseOptions(context, located, value);
  const text = String(value);
  if (kind === "list") return chooseOptions(context, located, [text]);
  if (typeof value === "boolean") throw new TillerError("not_actionable", "The field takes text, not true or false.");
  const type = (): Promise<void> => replaceText(context, located, { text, literal_ranges });
  if (kind === "text" || text === "" || findPlaceholders(text, literal_ranges).length > 0) return type();
  // Only leaving such a field shows whether it takes text that is none of its options.
  await chooseOptions(context, located, [text]).catch(async (refusal: unknown) => {
    if (!hasCode(refusal, "not_actionable")) throw refusal;
    await type().catch(() => Promise.reject(refusal));
    if (!(await context.access.ask(located.document, "keepsTextWhenLeft", located.id))) throw refusal;
  });
}

/** An earlier field may yet enable this one, or load its options. */
async function fillField(context: ActionContext, given: Field, earlier: Effects | undefined): Promise<Located> {
  const located = await locate(context, given.ref);
  const { access } = context;
  const attempt = async (): Promise<void> =>
    setField(context, located, await access.ask(located.document, "beginField", located.id), given);
  await attempt().catch(async (error: unknown) => {
    if (!earlier || !hasCode(error, "not_actionable") || error.details?.effect) throw error;
    await earlier.settle();
    await attempt();
  });
  return located;
}

/** Says how far the call got. A withheld step is no error, and passes as it is. */
function afterFields(error: unknown, done: readonly string[], failed?: string): unknown {
  if (!(error instanceof TillerError)) return error;
  const progress = done.length > 0 ? `Done: ${done.join(", ")}.` : "No field was filled.";
  // A client repeats a call on `stale_frame`.
  const code = error.code === "stale_frame" && done.length > 0 ? "element_not_found" : error.code;
  const details = { ...error.details, done, failed, ...(done.length > 0 && { effect: "done" as const }) };
  return new TillerError(
    code,
    `${failed ? `Field ${failed}` : "Not submitted"}: ${error.message} ${progress}`,
    details,
  );
}

/** A page may empty or reset a field because of a later one, as a postcode when the country changes. */
async function findUndone({ access }: ActionContext, filled: Map<string, Located>): Promise<string | undefined> {
  const looks = [...filled].map(async ([ref, { document, id }]) =>
    !document.isGone && (await access.ask(document, "isUndone", id)) ? ref : undefined,
  );
  return (await Promise.all(looks)).find(Boolean);
}

async function submitForm(context: ActionContext, fields: Located[]): Promise<void> {
  const { frame, document } = fields.at(-1) as Located;
  const ids = fields.filter((other) => other.document === document).map(({ id }) => id);
  await context.access.ask(document, "focusSubmitter", ids);
  await pressEnter(context, frame, document);
}

export const fill = defineAction({
  name: "fill",
  description: "Set several fields in order: text, an option or options, or true or false. submit sends their form",
  params: z.strictObject({ fields: z.array(field).min(1).max(MOST_FIELDS), submit: z.boolean().optional() }),
  async run(context, { fields, submit }) {
    const { access, screen } = context;
    // Before as well as after filling, so that a withheld step leaves the form as it was.
    const last = submit && (await access.locate((fields.at(-1) as Field).ref).catch(() => undefined));
    if (last) await screen(last.frame, { id: last.id }, { kind: "key", key: "Enter" });

    const filled = new Map<string, Located>();
    let effects: Effects | undefined;
    for (const given of fields) {
      try {
        const watch = effects ?? watchEffects(access, (await access.locate(given.ref)).frame);
        filled.set(given.ref, await fillField(context, given, effects));
        effects = watch;
      } catch (error) {
        throw afterFields(error, [...filled.keys()], given.ref);
      }
    }
    const documents = new Set([...filled.values()].map(({ document }) => document));
    await Promise.allSettled([...documents].map((document) => access.ask(document, "endField", undefined)));
    const undone = await effects?.faultIn(() => findUndone(context, filled));
    if (undone) {
      const error = new TillerError("not_actionable", "The page undid it afterwards.", { effect: "done" as const });
      throw afterFields(
        error,
        [...filled.keys()].filter((ref) => ref !== undone),
        undone,
      );
    }
    // A code may have submitted itself.
    if (!submit || effects?.hasLeft()) return;
    await submitForm(context, [...filled.values()]).catch((error: unknown) => {
      throw afterFields(error, [...filled.keys()]);
    });
  },
});
