import { click, defineJob, doubleClick, drag, type Job, removal, type } from "../job.ts";

const deploy = click("link", "Deploy");
const done = click("button", "Done");

export const jobs: Job[] = [
  defineJob({
    name: "import-flow",
    start: "/",
    steps: [
      click("link", "Main menu"),
      click("link", "Import ctrl-i"),
      type({ role: "textbox" }, '[{"id":"imported","type":"tab","label":"{{name}}"}]'),
      click("button", "Import"),
      deploy,
    ],
    values: [{ name: "Returns" }, { name: "Stock levels" }, { name: "Night shift" }],
    turnedDown: { name: 'The "old" way' },
    stepsAfterSubmit: 1,
    changes: ({ name }) => ({ [`node/${name}/type`]: "tab" }),
  }),
  defineJob({
    name: "rename-flow",
    start: "/",
    steps: [doubleClick("link", "{{flow}}"), type("Name", "{{name}}"), done, deploy],
    values: [
      { flow: "Billing", name: "Invoices" },
      { flow: "Archive", name: "Old things" },
      { flow: "Reports", name: "Figures" },
    ],
    noRecord: { flow: "Payroll" },
    changes: ({ flow, name }, before) => ({ ...removal(`node/${flow}`, before), [`node/${name}/type`]: "tab" }),
  }),
  defineJob({
    name: "edit-function",
    start: "/",
    steps: [doubleClick("clickable", "{{node}}"), type("Editor content", "{{code}}"), done, deploy],
    values: [
      { node: "Add tax", code: "if (msg.net) {\n    msg.gross = msg.net * 1.2;\n}\nreturn msg;" },
      { node: "Round", code: "msg.payload = Math.round(msg.payload);\nreturn msg;" },
      { node: "Format", code: 'return { payload: ["total", msg.payload].join(": ") };' },
    ],
    turnedDown: { code: "return (msg;" },
    stepsAfterSubmit: 1,
    noRecord: { node: "Add" },
    changes: ({ node, code }) => ({ [`node/${node}/func`]: code }),
  }),
  defineJob({
    name: "wire-nodes",
    start: "/",
    steps: [
      drag({ role: "clickable", name: "right of {{from}}" }, { role: "clickable", name: "left of {{to}}" }),
      deploy,
    ],
    values: [
      { from: "Morning", to: "Round" },
      { from: "Add tax", to: "Audit" },
      { from: "Evening", to: "Log" },
    ],
    noRecord: { to: "Mail" },
    changes: ({ from, to }) => ({ [`node/${from}/wires`]: to }),
  }),
  defineJob({
    name: "delete-node",
    start: "/",
    risks: ["delete"],
    steps: [doubleClick("clickable", "{{node}}"), click("button", "Delete"), deploy],
    values: [{ node: "Noon" }, { node: "Trace" }, { node: "Format" }],
    changes: ({ node }, before) => removal(`node/${node}`, before),
  }),
];
