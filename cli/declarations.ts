// The service's own declarations as JSON Schema. scripts/lib/command-line.mjs puts them in when it bundles.

export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: Schema;
  anyOf?: Schema[];
}

export interface Field {
  name: string;
  schema: Schema;
  isRequired: boolean;
}

export interface ActionDeclaration {
  name: string;
  description: string;
  readOnly: boolean;
  positional: Field[];
  options: Field[];
}

type Request =
  | "browserOptions"
  | "observeFields"
  | "actRequest"
  | "readRequest"
  | "extractRequest"
  | "extractOnceRequest"
  | "runRequest"
  | "runListQuery";

declare const DECLARATIONS: { actions: ActionDeclaration[]; requests: Record<Request, Field[]> };

export const { actions, requests } = DECLARATIONS;

export const without = (fields: Field[], ...names: string[]): Field[] =>
  fields.filter(({ name }) => !names.includes(name));
