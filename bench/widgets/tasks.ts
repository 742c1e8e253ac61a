// One task for each widget. A second way is what a user would try where the first is not on offer, as on release 0.1.0.
import type { User } from "./user.ts";

type Way = (user: User) => Promise<void>;

export interface Task {
  page: string;
  goal: string;
  ways: Way[];
  /** The application's state afterwards. */
  wanted: unknown;
}

const each = (pages: string[], task: Omit<Task, "page">): Task[] => pages.map((page) => ({ page, ...task }));

const CODE = 'if (ready) {\n  send("a", [1]);\n}';

async function editFarCell(user: User): Promise<void> {
  const cell = /"328"/;
  for (let scrolls = 0; scrolls < 8 && !cell.test(user.tree); scrolls++)
    await user.on(/\[sideways\]/, "scroll", { delta_x: 900 });
  user.reads(/"Week 28/);
  await user.on(cell, "click", { count: 2 });
  await user.on(/textbox .*value="328"/, "type", { text: "7", submit: true });
}

async function editFarCellByKeys(user: User): Promise<void> {
  await user.on(/\b301\b/, "click");
  for (let column = 1; column < 28; column++) await user.act("press", { key: "ArrowRight" });
  await user.act("press", { key: "Enter" });
  await user.on(/textbox .*value="328"/, "type", { text: "7", submit: true });
}

async function reorder(user: User): Promise<void> {
  const move = (name: RegExp, position: string, other: RegExp): Promise<void> =>
    user.on(name, "drag", { to_ref: user.ref(other), position });
  await move(/"Apple"/, "before", /"Damson"/);
  await move(/"Fig"/, "after", /"Banana"/);
  await move(/"Cherry"/, "after", /"Elderberry"/);
  await move(/"Damson"/, "before", /"Banana"/);
}

/** Lifts the item with Space, as lists that can be sorted by keyboard allow. */
async function moveByKeys(user: User, name: RegExp, keys: string[]): Promise<void> {
  await user.on(name, "press", { key: "Space" });
  for (const key of [...keys, "Space"]) await user.act("press", { key });
}

const FORM: [RegExp, string | string[] | boolean][] = [
  [/textbox "Name/, "Ada"],
  [/textbox "Email/, "ada@example.org"],
  [/(spinbutton|textbox) "Age/, "36"],
  [/"Day/, "2026-03-04"],
  [/combobox.*"Favourite/, ["Cherry"]],
  [/combobox.*"Others/, ["Banana", "Fig"]],
  [/radio "Large"/, true],
  [/(switch|checkbox) "News/, true],
  [/checkbox "Terms/, true],
  [/textbox "Notes/, "one\ntwo"],
];

async function fillFieldByField(user: User): Promise<void> {
  for (const [line, value] of FORM) {
    if (value === true) await user.on(line, "click");
    else if (Array.isArray(value)) await user.on(line, "select", { values: value });
    else await user.on(line, "type", { text: value });
  }
  await user.on(/button "Save"/, "click");
}

export const TASKS: Task[] = [
  ...each(["ag-grid", "mui-grid"], {
    goal: "edit a cell in the 28th of 30 virtual columns",
    ways: [editFarCell, editFarCellByKeys],
    wanted: ["Store 3", "Week 28", "328", "7"],
  }),
  ...each(["monaco", "codemirror", "ace"], {
    goal: "read the code, and replace it with indented lines",
    ways: [
      async (user) => {
        user.reads(/let old = 1;/);
        await user.on(/textbox/, "type", { text: CODE });
      },
    ],
    wanted: CODE,
  }),
  {
    page: "xterm",
    goal: "run a command once, and read its output",
    ways: [
      async (user) => {
        await user.on(/textbox/, "type", { text: "ls -l Docs", submit: true });
        user.reads(/ran 10 characters/);
      },
    ],
    wanted: ["ls -l Docs"],
  },
  {
    page: "antd-range",
    goal: "pick a range of days in the calendar",
    ways: [
      async (user) => {
        await user.on(/"Start date"/, "click");
        await user.on(/"(10|2026-03-10)"/, "click");
        await user.on(/"(17|2026-03-17)"/, "click");
        user.reads(/"End date".* value="2026-03-17"/);
      },
    ],
    wanted: ["2026-03-10", "2026-03-17"],
  },
  {
    page: "antd-tree",
    goal: "open two levels, and tick a leaf",
    ways: [
      async (user) => {
        for (const folder of [/treeitem.*Finance/, /treeitem.*Invoices/])
          await user.act("click", { ref: user.ref(/clickable/, folder) });
        await user.act("click", { ref: user.ref(/\] checkbox/, /treeitem.*April/) });
        user.reads(/April.*\[checked\]/);
      },
    ],
    wanted: ["April"],
  },
  {
    page: "mui-tree",
    goal: "open two levels, and select two leaves",
    ways: [
      async (user) => {
        for (const item of [/treeitem "Finance/, /treeitem "Invoices/, /treeitem "March/]) await user.on(item, "click");
        await user.on(/treeitem "Payroll/, "click", { modifiers: ["Control"] });
        user.reads(/"Payroll".*\[(selected|checked)\]/);
      },
      async (user) => {
        for (const item of [/treeitem "Finance/, /treeitem "Invoices/, /treeitem "March/]) await user.on(item, "click");
        await user.on(/treeitem "Payroll/, "press", { key: "Space" });
      },
    ],
    wanted: ["Payroll", "March"],
  },
  ...each(["sortable", "dnd-kit"], {
    goal: "move four items, up and down",
    ways: [reorder],
    wanted: ["Damson", "Banana", "Fig", "Apple", "Elderberry", "Cherry"],
  }),
  {
    page: "pangea-board",
    goal: "move cards between columns, one of them empty",
    ways: [
      async (user) => {
        await user.on(/"Apple"/, "drag", { to_ref: user.ref(/"Damson"/), position: "after" });
        await user.on(/"Fig"/, "drag", { to_ref: user.ref(/"Sent"/) });
      },
      async (user) => {
        await moveByKeys(user, /"Apple"/, ["ArrowRight", "ArrowDown"]);
        await moveByKeys(user, /"Fig"/, ["ArrowRight"]);
      },
    ],
    wanted: { Ordered: ["Banana", "Cherry"], Packed: ["Damson", "Apple", "Elderberry"], Sent: ["Fig"] },
  },
  ...each(["mui-tags", "antd-tags", "vuetify-tags", "fomantic-tags"], {
    goal: "read the tag, and replace it with two others",
    ways: [
      async (user) => {
        user.reads(/Apple/);
        await user.on(/combobox/, "select", { values: ["Cherry", "Fig"] });
      },
    ],
    wanted: ["Cherry", "Fig"],
  }),
  ...each(["mui-slider", "antd-slider", "vuetify-slider"], {
    goal: "read the value, and set another",
    ways: [(user) => user.on(/slider.* value="20"/, "type", { text: "65" })],
    wanted: 65,
  }),
  ...each(["antd-split", "split"], {
    goal: "widen the left pane by 120 pixels",
    ways: [(user) => user.on(/separator|\[draggable\]/, "drag", { dx: 120 })],
    wanted: 520,
  }),
  {
    page: "dropzone",
    goal: "give a file to a drop area that has no input",
    ways: [(user) => user.on(/Drop receipts/, "upload", { file_ids: [user.fileId] })],
    wanted: ["receipt.txt", "12.50"],
  },
  {
    page: "antd-menu",
    goal: "choose from an item's context menu",
    ways: [
      async (user) => {
        await user.on(/"Cherry"/, "click", { button: "right" });
        await user.on(/"Archive"/, "click");
      },
    ],
    wanted: ["Archive", "Cherry"],
  },
  ...each(["antd-form", "vuetify-form"], {
    goal: "fill ten fields and send them",
    ways: [
      (user) =>
        user.act("fill", { fields: FORM.map(([line, value]) => ({ ref: user.ref(line), value })), submit: true }),
      fillFieldByField,
    ],
    wanted: {
      name: "Ada",
      email: "ada@example.org",
      age: 36,
      day: "2026-03-04",
      favourite: "Cherry",
      others: ["Banana", "Fig"],
      size: "Large",
      news: true,
      terms: true,
      notes: "one\ntwo",
    },
  }),
];
