// Turns the routes' Zod schemas into the components of the OpenAPI document.
import { z } from "zod";
import { accountInfo, issuedKey, keyInfo } from "../../protocol/accounts.ts";
import { errorEnvelope } from "../../protocol/errors.ts";
import { fileInfo } from "../../protocol/files.ts";
import { queryFlag } from "../../protocol/input.ts";
import { deletion } from "../../protocol/listing.ts";
import { findResult, observation, preview, target, textResult } from "../../protocol/observation.ts";
import { provenance } from "../../protocol/provenance.ts";
import { runError, runInfo, runRequest, runSummary } from "../../protocol/runs.ts";
import { condition, runTarget, scriptItem } from "../../protocol/script.ts";
import { browserInfo, sessionInfo } from "../../protocol/session.ts";
import { usageReport } from "../../protocol/usage.ts";
import { credentialChange, credentialInfo, profileInfo } from "../../protocol/vault.ts";
import { actRequest, candidate, stepInput } from "../../protocol/verbs.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Direction = "input" | "output";

export const COMPONENT_PATH = "#/components/schemas/";

/** Shapes that several routes share. Any other is named after its route. */
const SHARED: Record<Direction, Record<string, z.ZodType>> = {
  input: {
    ActRequest: actRequest,
    Condition: condition,
    CredentialChange: credentialChange,
    RunRequest: runRequest,
    RunTarget: runTarget,
    Script: runRequest.shape.script.unwrap(),
    ScriptItem: scriptItem,
    Step: stepInput,
  },
  output: {
    Account: accountInfo,
    Browser: browserInfo,
    Candidate: candidate,
    Credential: credentialInfo,
    Deletion: deletion,
    ErrorAnswer: errorEnvelope,
    FindResult: findResult,
    IssuedKey: issuedKey,
    Key: keyInfo,
    Observation: observation,
    Preview: preview,
    Profile: profileInfo,
    Provenance: provenance,
    Run: runInfo,
    RunError: runError,
    RunSummary: runSummary,
    Session: sessionInfo,
    Target: target,
    TextResult: textResult,
    Usage: usageReport,
    WorkspaceFile: fileInfo,
  },
};

function dropImpliedBounds(schema: JsonSchema): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.format) delete schema.pattern;
}

/** The schemas of one direction: what callers send, or what they are answered. */
export class Components {
  readonly #io: Direction;
  readonly #registry = z.registry<{ id: string }>();
  readonly #names = new Map<z.ZodType, string>();

  constructor(io: Direction) {
    this.#io = io;
    for (const [name, schema] of Object.entries(SHARED[io])) this.refer(schema, name);
  }

  /** A schema keeps the first name that it was given. */
  refer(schema: z.ZodType, name: string): JsonSchema {
    if (!this.#names.has(schema)) {
      this.#names.set(schema, name);
      this.#registry.add(schema, { id: name });
    }
    return { $ref: COMPONENT_PATH + this.#names.get(schema) };
  }

  toJsonSchemas(): Record<string, JsonSchema> {
    const { schemas } = z.toJSONSchema(this.#registry, {
      io: this.#io,
      uri: (name) => COMPONENT_PATH + name,
      override: ({ jsonSchema }) => {
        dropImpliedBounds(jsonSchema);
        // A later release may add fields to an answer, and a generated client must not refuse them.
        if (this.#io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      },
    });
    return Object.fromEntries(Object.entries(schemas).map(([name, { $schema, $id, id, ...schema }]) => [name, schema]));
  }
}

export function querySchema(query: z.ZodType): JsonSchema {
  return z.toJSONSchema(query, {
    io: "input",
    override: ({ zodSchema, jsonSchema }) => {
      dropImpliedBounds(jsonSchema);
      if (Object.is(zodSchema, queryFlag)) jsonSchema.type = "boolean";
    },
  });
}
