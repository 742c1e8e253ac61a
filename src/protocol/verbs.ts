import { z } from "zod";
import { EFFECTS } from "./errors.ts";
import { choice, identifier } from "./input.ts";
import { consequences } from "./outcome.ts";
import { provenance } from "./provenance.ts";
import { DESTINATION_RISKS, GATE_RISKS } from "./session.ts";

export const STEP_ACTIONS = [
  "click",
  "type",
  "select",
  "press",
  "scroll",
  "navigate",
  "upload",
  "wait",
  "check",
  "drag",
  "pdf",
] as const;
export type StepAction = (typeof STEP_ACTIONS)[number];

const STEP_FAILURES = ["element_not_found", "not_actionable", "timeout", "navigated_away", "error"] as const;

const FIDELITIES = ["full", "economy", "lean"] as const;
export type Fidelity = (typeof FIDELITIES)[number];

const CONSENT_MODES = ["reject", "accept", "off"] as const;
export type ConsentMode = (typeof CONSENT_MODES)[number];

export const MAX_STEPS = 20;

const instruction = z.string().trim().max(2000);
const timeoutMs = z.int().min(1000).max(180_000).optional().describe("For the whole call; 30,000 by default");

export const variablesInput = z.record(z.string(), z.unknown());
export type Variables = z.output<typeof variablesInput>;

export const candidate = z.object({
  encodedId: z.string().nullable().describe("Opaque; recognises its element after a reload or in another session"),
  action: z.enum(STEP_ACTIONS),
  role: z.string(),
  name: z.string().optional(),
  description: z.string(),
  value: z.string().optional(),
  options: z.array(z.string()).optional().describe("What a select offers"),
});
export type Candidate = z.output<typeof candidate>;

export const observeRequest = z.strictObject({
  instruction: instruction.optional().describe("What to look for. Without it no model is called"),
  fidelity: choice(FIDELITIES).optional().describe("All text; controls, headings and labels (default); controls only"),
  scope: z.string().trim().min(1).max(1000).optional().describe("An encodedId, ref, landmark role or CSS selector"),
  includeTree: z.boolean().optional(),
  consent: choice(CONSENT_MODES).optional().describe("What to do with a cookie banner; reject by default"),
  timeoutMs,
});
export type ObserveRequest = z.output<typeof observeRequest>;

const consentReport = z.object({
  mode: z.enum(CONSENT_MODES).describe("The mode that applied"),
  outcome: z
    .enum(["none", "rejected", "accepted", "hidden", "left", "skipped"])
    .describe("hidden: it went unanswered; left: it is still there"),
  handler: z.string().optional().describe('The autoconsent rule, or "fallback"'),
  reason: z.string().optional(),
});
export type ConsentReport = z.output<typeof consentReport>;

export const observeAnswer = z.object({
  candidates: z.array(candidate),
  url: z.string(),
  stats: z.object({
    fidelity: z.enum(FIDELITIES),
    lines: z.int().describe("Lines of the reading at this fidelity, before any cut"),
    chars: z.int().describe("Their length as text"),
    controls: z.int().describe("Controls in the reading that can be acted on"),
    candidates: z.int(),
    truncated: z.boolean().describe("The candidates, the tree or the model's reading left something out"),
    consent: consentReport,
  }),
  tree: z.string().optional(),
  provenance,
});
export type ObserveAnswer = z.output<typeof observeAnswer>;

export const withheld = z.object({
  kind: z.enum(["gate", "destination"]),
  risk: z.enum([...GATE_RISKS, ...DESTINATION_RISKS]),
  approval: z.string().optional().describe("Given in approve, it lets this control through once"),
});
export type Withheld = z.output<typeof withheld>;

const pixels = z.number().min(-10_000).max(10_000).optional();

/** As the actions of the same name take them. */
export const stepOptions = z.object({
  checked: z.boolean().optional().describe("For check and click: the state to bring about"),
  count: z.int().min(1).max(3).optional().describe("For click: 2 is a double click"),
  button: choice(["left", "right", "middle"]).optional(),
  modifiers: z.array(z.string().max(20)).max(4).optional().describe("Control, Shift, Alt or Meta"),
  position: choice(["before", "after", "on"]).optional().describe("For drag, beside to"),
  dx: pixels,
  dy: pixels,
});
export type StepOptions = z.output<typeof stepOptions>;

const stepResult = candidate.omit({ options: true }).extend({
  ...stepOptions.shape,
  to: candidate.pick({ encodedId: true, role: true, name: true, description: true }).optional(),
  ok: z.boolean(),
  failure: z.enum(STEP_FAILURES).optional(),
  withheld: withheld.optional(),
  code: z.string().optional().describe('The error code behind a failure of "error"'),
  message: z.string().optional().describe("Why it failed, was withheld or needed no click"),
  details: z
    .object({ effect: z.enum(EFFECTS) })
    .optional()
    .describe("Whether a step that failed had an effect"),
  ...consequences.shape,
});
export type StepResult = z.output<typeof stepResult>;

const ignored = z.unknown().optional().describe("Ignored, so that an answer's steps can be sent back as they are");

const stepElement = {
  encodedId: z.string().trim().max(600).nullish().describe("From observe or act; or a ref; or null, to go by name"),
  role: z.string().trim().max(100).optional(),
  name: z.string().max(4000).nullish(),
  description: z.string().max(4000).optional(),
};

export const stepInput = z.strictObject({
  action: choice(STEP_ACTIONS),
  ...stepElement,
  ...stepOptions.shape,
  to: z.object(stepElement).optional().describe("Where a drag ends; a candidate will do"),
  value: z
    .union([z.string().max(16_384), z.number()])
    .nullish()
    .describe("The text, option, key, pixels, milliseconds, file id or URL that the action needs"),
  options: ignored,
  ok: ignored,
  failure: ignored,
  withheld: ignored,
  code: ignored,
  message: ignored,
  outcome: ignored,
  messages: ignored,
  dialogs: ignored,
  errors: ignored,
  requests: ignored,
  details: ignored,
});
export type StepInput = z.output<typeof stepInput>;

export const actRequest = z
  .strictObject({
    instruction: instruction.min(1).optional().describe("What to do; a model plans it"),
    steps: z.array(stepInput).min(1).max(MAX_STEPS).optional().describe("Replayed with no model"),
    variables: variablesInput.optional().describe("Values for {{name}} in the instruction or the steps"),
    credentialIds: z.array(identifier).max(8).optional().describe("Credentials whose placeholders may resolve"),
    approve: z
      .array(z.string().trim().max(100))
      .max(MAX_STEPS)
      .optional()
      .describe("Approvals of withheld steps. Each holds once, for 5 minutes, while its form's values are unchanged"),
    cache: z.boolean().optional().describe("False neither reads nor saves a plan; true by default"),
    timeoutMs,
  })
  .refine(({ instruction, steps }) => !instruction !== !steps, "give exactly one of instruction and steps");
export type ActRequest = z.output<typeof actRequest>;

export const actAnswer = z.object({ ok: z.boolean(), steps: z.array(stepResult), url: z.string(), provenance });
export type ActAnswer = z.output<typeof actAnswer>;
