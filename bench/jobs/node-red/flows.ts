// The flows that Node-RED starts each job with.
export interface FlowNode {
  id: string;
  type: string;
  /** The id of its flow. */
  z?: string;
  label?: string;
  name?: string;
  wires?: string[][];
  [property: string]: unknown;
}

function node(type: string, name: string, column: number, row: number, properties: object): FlowNode {
  const id = name.toLowerCase().replaceAll(" ", "-");
  return { id, type, name, z: "orders", x: 130 + column * 210, y: 80 + row * 80, wires: [[]], ...properties };
}

const inject = { props: [{ p: "payload" }, { p: "topic", vt: "str" }], payloadType: "str", payload: "go", repeat: "" };
const code = { func: "return msg;", outputs: 1, timeout: 0, noerr: 0, initialize: "", finalize: "", libs: [] };

export const FLOWS: FlowNode[] = [
  ...["Orders", "Billing", "Reports", "Archive"].map((label) => ({ id: label.toLowerCase(), type: "tab", label })),
  ...["Morning", "Noon", "Evening"].map((name, row) => node("inject", name, 0, row, inject)),
  ...["Add tax", "Round", "Format"].map((name, row) => node("function", name, 1, row, code)),
  ...["Log", "Audit", "Trace"].map((name, row) => node("debug", name, 2, row, { active: true, wires: [] })),
];
