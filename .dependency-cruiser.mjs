// Which folder of src may import which. A folder that is not listed may import nothing, and nothing may import it.
const PURE = ["protocol", "text", "element", "policy", "outcome"];
const STORAGE = [...PURE, "runtime", "secrets", "account", "files", "extractors"];
const SESSION = [...STORAGE, "page", "browser", "actions", "session"];

const LAYERS = {
  protocol: [],
  text: ["protocol"],
  element: ["protocol", "text"],
  policy: ["protocol", "text"],
  outcome: ["protocol", "text"],
  page: PURE,
  runtime: ["protocol"],
  secrets: [...PURE, "runtime"],
  account: ["protocol", "runtime"],
  pdf: ["protocol"],
  extractors: ["protocol", "text", "runtime"],
  files: ["protocol", "runtime", "pdf"],
  browser: [...PURE, "runtime", "page"],
  actions: [...STORAGE, "page", "browser"],
  session: SESSION,
  agent: SESSION,
  verbs: [...SESSION, "agent"],
  runs: [...SESSION, "agent", "verbs"],
  console: ["protocol", "text"],
  demo: ["console"],
  api: [...SESSION, "agent", "verbs", "runs", "console", "demo"],
};

export default {
  allowed: [
    ...Object.entries(LAYERS).map(([layer, below]) => ({
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${[layer, ...below].join("|")})/` },
    })),
    { from: { path: "^(durable-objects/|src/index\\.ts$)" }, to: {} },
  ],
  allowedSeverity: "error",
  forbidden: [
    { name: "no-cycle", severity: "error", from: {}, to: { circular: true } },
    {
      name: "page-code-stays-in-the-page",
      severity: "error",
      from: { pathNot: "^src/page/" },
      to: { path: "^src/page/", pathNot: "^src/page/contract\\.ts$" },
    },
  ],
  options: { tsPreCompilationDeps: true, includeOnly: "^(src/(?!generated)|durable-objects)" },
};
