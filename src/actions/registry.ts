import { z } from "zod";
import { lowerTrimmed } from "../protocol/input.ts";
import { answerBanner } from "./banner.ts";
import type { ActionDeclaration } from "./declaration.ts";
import { drag, dragAt } from "./drag.ts";
import { find } from "./find.ts";
import { check, fill } from "./forms.ts";
import { insertText, press, select, type } from "./keyboard.ts";
import { back, forward, navigate, reload } from "./navigation.ts";
import { pdf } from "./pdf.ts";
import { click, clickAt, hover, scroll } from "./pointer.ts";
import { text } from "./reading.ts";
import { closeTab, dialogPolicy, newTab, switchTab } from "./tabs.ts";
import { upload } from "./upload.ts";
import { wait } from "./wait.ts";

const declared = [
  click,
  hover,
  type,
  select,
  press,
  scroll,
  clickAt,
  insertText,
  wait,
  navigate,
  back,
  forward,
  reload,
  switchTab,
  closeTab,
  newTab,
  dialogPolicy,
  find,
  text,
  upload,
  drag,
  dragAt,
  check,
  fill,
  pdf,
] as const;

type ActionOf<Declaration> =
  Declaration extends ActionDeclaration<infer Name, infer Params> ? { type: Name } & Fields<z.output<Params>> : never;
/** Zod types an object without fields as one that can have none, not even `type`. */
type Fields<Params> = string extends keyof Params ? unknown : Params;

export type Action = ActionOf<(typeof declared)[number]>;

export const actionDeclarations: readonly ActionDeclaration[] = declared;

const byName = new Map([...actionDeclarations, answerBanner].map((declaration) => [declaration.name, declaration]));

export function declarationOf({ type }: { type: string }): ActionDeclaration {
  return byName.get(type) as ActionDeclaration;
}

const REFUSED_FIELDS = ["selector", "force"];

function tidyAction(body: unknown, context: z.RefinementCtx): unknown {
  if (typeof body !== "object" || body === null || Array.isArray(body)) return body;
  for (const field of REFUSED_FIELDS.filter((name) => name in body)) {
    context.addIssue({
      code: "custom",
      path: [field],
      message:
        "not accepted. Name the element by its ref from observe or find; a covered one has to be uncovered first",
    });
  }
  return { ...body, type: lowerTrimmed((body as { type?: unknown }).type) };
}

/** Any action, with the further fields that `extra` gives for its kind. */
export function actionSchemaWith<Extra>(
  extra: (declaration: ActionDeclaration) => z.ZodRawShape,
): z.ZodType<Action & Extra> {
  const options = actionDeclarations.map((declaration) =>
    declaration.params
      .safeExtend({ type: z.literal(declaration.name), ...extra(declaration) } as never)
      .describe(declaration.description),
  );
  const error = `expected one of ${actionDeclarations.map(({ name }) => name).join(", ")}`;
  const union = z.discriminatedUnion("type", options as unknown as [z.ZodObject], {
    error: (issue) => (issue.code === "invalid_union" ? error : undefined),
  });
  return z.preprocess(tidyAction, union) as unknown as z.ZodType<Action & Extra>;
}

export const actionSchema: z.ZodType<Action> = actionSchemaWith(() => ({}));
