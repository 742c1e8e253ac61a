// A model reads every tool's schema on every turn, so it is told only what it needs. Calls are checked against the whole.
import { z } from "zod";

/** Limits that a model does not reach by accident, and that the refusal names if it does. */
const UNSTATED = [
  "$schema",
  "additionalProperties",
  "propertyNames",
  "pattern",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];
const LARGEST_STATED_MAXIMUM = 65_536;

/** Accepted as on the HTTP API, but of no use to a model. */
const UNLISTED_FIELDS = [
  "literal_ranges",
  "includeTree",
  "fidelity",
  "cache",
  "variables",
  "region",
  "tier",
  "timeoutMs",
];

export function leanSchema(schema: z.ZodType, unlisted = UNLISTED_FIELDS): Record<string, unknown> {
  const { $schema: _dialect, ...lean } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema: node }) {
      for (const keyword of UNSTATED) delete node[keyword];
      if (Number(node.minimum) <= 1) delete node.minimum;
      if (Number(node.maximum) > LARGEST_STATED_MAXIMUM) delete node.maximum;
      if (Array.isArray(node.default)) delete node.default;
      for (const [name, field] of Object.entries(node.properties ?? {})) {
        const isIgnored = typeof field === "object" && /^(Ignored|Refused)/.test(field.description ?? "");
        if (isIgnored || unlisted.includes(name)) delete node.properties?.[name];
      }
    },
  });
  return lean;
}
