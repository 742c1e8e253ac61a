// Reads the wire contract into a form that either language can be written from.
import fs from "node:fs";
import { build } from "esbuild";
import { root } from "../lib/paths.mjs";

/**
 * @typedef {import("zod").z.core.JSONSchema.JSONSchema} Schema
 * @typedef {{ name: string, schema: Schema, isRequired: boolean }} Field
 * @typedef {{ name: string, fields: Field[], isRequest: boolean, isOpen: boolean }} Shape
 * @typedef {{ name: string, description: string, readOnly: boolean, result: string, positional: Field[], options: Field[] }} Action
 * @typedef {{ shapes: Shape[], actions: Action[], errorCodes: string[] }} Contract
 */

/** Exports of src/protocol, and the body of a callback. Each becomes a type of the same name. */
const REQUESTS = `browserOptions sessionOptions browserChange sessionChange
  observeRequest stepInput actRequest extractRequest newCredential
  credentialChange runTarget condition scriptItem runRequest recordRequest resumeRequest automationRequest automationChange
  listingQuery runListQuery newKey usageQuery
  readRequest extractOnceRequest extractorExample extractorRequest examplesRequest`;
const ANSWERS = `browserInfo sessionInfo sessionEvent outcome pageMessage stepRequest target observation preview snapshot findResult textResult provenance
  candidate observeAnswer actAnswer extractWarning extractSource extractAnswer credentialInfo profileInfo fileInfo fileList runError
  runStep stepTrace recordedScript automationInput
  runFile runUsage callbackState runSummary runInfo runAccepted runList automationSummary automationInfo
  automationCreated automationList planInfo planList keyInfo issuedKey grantInfo diagnostics quantities usageReport callback
  readAnswer extractorField exampleWarning extractorSummary extractorInfo extractorList`;

/** The requests whose fields become a command's options. */
const COMMAND_REQUESTS = `browserOptions actRequest readRequest extractOnceRequest extractRequest runRequest
  runListQuery`;

/** Optional, but given so often that a method takes them by position. */
const USUAL_FIELDS = ["delta_y", "to_ref"];

/** @param {string} name */
export const pascalCase = (name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

/** @param {Field[]} fields */
const positionalOf = (fields) =>
  fields.filter((field) => field.isRequired || fields.length === 1 || USUAL_FIELDS.includes(field.name));

/** Bundled, because the declarations import files that only the Worker's build makes. */
async function loadService() {
  const protocol = fs.readdirSync(`${root}/src/protocol`).filter((name) => name.endsWith(".ts"));
  const modules = [...protocol.map((name) => `src/protocol/${name}`), "src/actions/registry.ts"];
  const contents = `export { z } from "zod"; ${modules.map((file) => `export * from "./${file}";`).join("")}`;
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    metafile: true,
    stdin: { contents, resolveDir: root },
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    // The command line reads these too, on whatever Node the machine has.
    target: "node20",
    plugins: [
      {
        name: "no-built-files",
        setup(bundler) {
          bundler.onResolve({ filter: /^[./]+\/generated\// }, ({ path }) => ({ path, namespace: "blank" }));
          bundler.onLoad({ filter: /./, namespace: "blank" }, () => ({ contents: "", loader: "text" }));
        },
      },
    ],
  });
  const service = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0]?.text ?? "").toString("base64")}`
  );
  return { service, sources: Object.keys(metafile.inputs) };
}

/** Gives every object with fields a name, since Python has no anonymous ones. Inner shapes come first. */
class Shapes {
  /** @type {Shape[]} */
  list = [];
  /** @type {Map<string, string>} */
  #namesByStructure = new Map();

  /**
   * @param {string} name
   * @param {Schema} object
   * @param {boolean} isRequest
   */
  add(name, object, isRequest) {
    const isOpen = typeof object.additionalProperties === "object";
    this.list.push({ name, fields: this.fieldsOf(name, object, isRequest), isRequest, isOpen });
  }

  /**
   * @param {string} owner
   * @param {Schema} object
   * @param {boolean} isRequest
   * @returns {Field[]}
   */
  fieldsOf(owner, { properties = {}, required = [] }, isRequest) {
    return Object.entries(properties).map(([name, schema]) => ({
      name,
      schema: this.#named(owner + pascalCase(name), /** @type {Schema} */ (schema), isRequest),
      isRequired: required.includes(name),
    }));
  }

  /**
   * @param {string} name
   * @param {Schema} schema
   * @param {boolean} isRequest
   * @returns {Schema}
   */
  #named(name, schema, isRequest) {
    const inner = (/** @type {unknown} */ part, partName = name) =>
      this.#named(partName, /** @type {Schema} */ (part), isRequest);
    if (schema.anyOf) return { ...schema, anyOf: schema.anyOf.map((option) => inner(option)) };
    if (Array.isArray(schema.type)) return { ...schema, anyOf: schema.type.map((type) => ({ type })) };
    if (schema.items) return { ...schema, items: inner(schema.items, name.replace(/s$/, "")) };
    if (!schema.properties) {
      const values = schema.additionalProperties;
      return values ? { ...schema, additionalProperties: inner(values, name.replace(/s$/, "")) } : schema;
    }
    const structure = JSON.stringify([schema.properties, schema.required]);
    if (!this.#namesByStructure.has(structure)) {
      this.#namesByStructure.set(structure, name);
      this.add(name, schema, isRequest);
    }
    return { $ref: this.#namesByStructure.get(structure), description: schema.description };
  }
}

/** @returns {Promise<Contract>} */
export async function readContract() {
  const { service } = await loadService();
  const { z } = service;
  const shapes = new Shapes();
  const callback = service.runInfo
    .omit({ callback: true, last_observation: true })
    .extend({ type: z.string().describe("Such as run.succeeded"), timestamp: z.string() });
  const exported = { ...service, callback };
  for (const [io, names] of Object.entries({ output: ANSWERS, input: REQUESTS })) {
    const registry = z.registry();
    for (const name of names.split(/\s+/)) registry.add(exported[name], { id: pascalCase(name) });
    const { schemas } = z.toJSONSchema(registry, { io });
    for (const [name, schema] of Object.entries(schemas)) shapes.add(name, schema, io === "input");
  }
  const observeOptions = z.toJSONSchema(z.strictObject(service.observeFields));
  shapes.add("ObserveOptions", observeOptions, true);

  /** @type {Action[]} */
  const actions = [];
  for (const { name, description, readOnly, params } of service.actionDeclarations) {
    const fields = shapes.fieldsOf(pascalCase(name), z.toJSONSchema(params, { io: "input" }), true);
    const positional = positionalOf(fields);
    const options = fields.filter((field) => !positional.includes(field));
    const result = readOnly ? `${pascalCase(name)}Result` : "Observation";
    actions.push({ name, description, readOnly, result, positional, options });
  }
  return { shapes: shapes.list, actions, errorCodes: Object.keys(service.ERROR_STATUS) };
}

/** What cli/declarations.ts describes, and the files that it was read from. */
export async function readCommands() {
  const { service, sources } = await loadService();
  /** @type {(request: unknown) => Field[]} */
  const fieldsOf = (request) => {
    const { properties = {}, required = [] } = service.z.toJSONSchema(request, { io: "input" });
    return Object.entries(properties).map(([name, schema]) => ({ name, schema, isRequired: required.includes(name) }));
  };
  const actions = [];
  for (const { name, description, readOnly, params } of service.actionDeclarations) {
    const fields = fieldsOf(params);
    const positional = positionalOf(fields);
    actions.push({
      name,
      description,
      readOnly,
      positional,
      options: fields.filter((one) => !positional.includes(one)),
    });
  }
  const requests = Object.fromEntries(COMMAND_REQUESTS.split(/\s+/).map((name) => [name, fieldsOf(service[name])]));
  requests.observeFields = fieldsOf(service.z.object(service.observeFields));
  return { declarations: { actions, requests }, sources };
}
