import { click, defineJob, type Job, recordsWith, removal, select, type, upload } from "../job.ts";

const [CUSTOMERS, PRODUCTS, ORDERS] = ["/admin/shop/customer/", "/admin/shop/product/", "/admin/shop/order/"];
const save = click("button", "Save");
const selectAll = click("checkbox", "Select all objects on this page for an action");
const tick = (record: string) => click("checkbox", `Select this object for an action - ${record}`);
const apply = (action: string) => [select("Action:", action), click("button", "Go")];

export const jobs: Job[] = [
  defineJob({
    name: "create-customer",
    start: CUSTOMERS,
    steps: [
      click("link", "Add customer"),
      type("Name:", "{{name}}"),
      type("Email:", "{{email}}"),
      select("Country:", "{{country}}"),
      click("checkbox", "Newsletter"),
      save,
    ],
    values: [
      { name: "Oak Partners", email: "hello@oak.test", country: "Ghana" },
      { name: "Pine & Quince", email: "pq@pine.test", country: "Peru" },
      { name: "Søren's Rowan ApS", email: "post@rowan.test", country: "Germany" },
    ],
    turnedDown: { name: "Cedar Co" },
    noRecord: { country: "Atlantis" },
    changes: ({ name, email, country }) => ({
      [`customer/${name}/email`]: email,
      [`customer/${name}/country`]: country,
      [`customer/${name}/newsletter`]: "1",
    }),
  }),
  defineJob({
    name: "search-and-edit-customer",
    start: CUSTOMERS,
    steps: [type("Search", "{{name}}", { submit: true }), click("link", "{{name}}"), type("Email:", "{{email}}"), save],
    values: [
      { name: "Cedar Co", email: "accounts@cedar.test" },
      { name: "Alder Ltd", email: "new@alder.test" },
      { name: "Müller GmbH", email: "buero@mueller.test" },
    ],
    turnedDown: { email: "accounts@cedar" },
    noRecord: { name: "Alder" },
    changes: ({ name, email }) => ({ [`customer/${name}/email`]: email }),
  }),
  defineJob({
    name: "upload-contract",
    start: CUSTOMERS,
    steps: [click("link", "{{name}}"), upload({ role: "button", name: "Contract:" }), save],
    values: [
      { name: "Elm Trading", file: "elm.txt" },
      { name: "Birch & Sons", file: "birch.txt" },
      { name: "Larch SA", file: "terms.txt" },
    ],
    turnedDown: { file: "elm.csv" },
    changes: ({ name, file }) => ({ [`customer/${name}/contract`]: file }),
  }),
  defineJob({
    name: "delete-customer",
    start: CUSTOMERS,
    risks: ["delete"],
    steps: [click("link", "{{name}}"), click("link", "Delete"), click("button", "Yes, I’m sure")],
    values: [{ name: "Maple Foods" }, { name: "Larch SA" }, { name: "Hazel Inc" }],
    turnedDown: { name: "Cedar Co" },
    noRecord: { name: "Maple" },
    changes: ({ name }, before) => removal(`customer/${name}`, before),
  }),
  defineJob({
    name: "filter-and-export",
    start: CUSTOMERS,
    steps: [click("link", "{{country}}"), selectAll, ...apply("Export as CSV")],
    values: [{ country: "Japan" }, { country: "Germany" }, { country: "Peru" }],
    noRecord: { country: "Chile" },
    changes: () => ({}),
    delivers: (text, { country }, before) =>
      text.match(/^[^,\n]+/gm)?.join() === recordsWith(before, "customer", "country", country).sort().join(),
  }),
  defineJob({
    name: "filter-and-subscribe",
    start: CUSTOMERS,
    steps: [click("link", "{{country}}"), selectAll, ...apply("Subscribe to the newsletter")],
    values: [{ country: "Ghana" }, { country: "Japan" }, { country: "Peru" }],
    changes: ({ country }, before) =>
      Object.fromEntries(
        recordsWith(before, "customer", "country", country).map((name) => [`customer/${name}/newsletter`, "1"]),
      ),
  }),
  defineJob({
    name: "edit-stock-in-list",
    start: PRODUCTS,
    steps: [type({ role: "spinbutton", row: "{{product}}" }, "{{stock}}"), save],
    values: [
      { product: "Lamp", stock: "7" },
      { product: "Watering can", stock: "140" },
      { product: "Kettle XL", stock: "3" },
    ],
    turnedDown: { stock: "-4" },
    noRecord: { product: "Sofa" },
    changes: ({ product, stock }) => ({ [`product/${product}/stock`]: stock }),
  }),
  defineJob({
    name: "tag-product",
    start: PRODUCTS,
    steps: [
      click("link", "{{product}}"),
      select({ role: "listbox", nth: 1 }, "{{tag}}"),
      click("button", "Choose selected tags"),
      save,
    ],
    values: [
      { product: "Teapot", tag: "Fragile" },
      { product: "Kettle", tag: "Sale" },
      { product: "Rake", tag: "Garden" },
    ],
    noRecord: { tag: "Outdoor" },
    changes: ({ product, tag }) => ({ [`product/${product}/tags`]: tag }),
  }),
  defineJob({
    name: "create-order",
    start: `${ORDERS}add/`,
    steps: [
      type("Number:", "{{number}}"),
      select("Customer:", "{{customer}}"),
      type("Due:", "{{due}}"),
      click("button", "Add another Line"),
      select({ role: "combobox", name: "Product" }, "{{product}}"),
      type({ role: "spinbutton" }, "{{quantity}}"),
      save,
    ],
    values: [
      { number: "SO-201", customer: "Fir Works", due: "2027-03-15", product: "Lamp", quantity: "4" },
      { number: "SO-202", customer: "Alder Ltd", due: "2027-04-01", product: "Kettle", quantity: "12" },
      { number: "SO-203", customer: "Müller GmbH", due: "2027-05-20", product: "Rake", quantity: "1" },
    ],
    turnedDown: { due: "2027-02-30" },
    noRecord: { customer: "Walnut plc" },
    changes: ({ number, customer, due, product, quantity }) => ({
      [`order/${number}/customer`]: customer,
      [`order/${number}/due`]: due,
      [`order/${number}/status`]: "Open",
      [`order/${number}/lines`]: `${quantity} ${product}`,
    }),
  }),
  defineJob({
    name: "ship-orders",
    start: ORDERS,
    steps: [tick("{{first}}"), tick("{{second}}"), ...apply("Mark as shipped")],
    values: [
      { first: "SO-101", second: "SO-103" },
      { first: "SO-102", second: "SO-104" },
      { first: "SO-104", second: "SO-101" },
    ],
    turnedDown: { second: "SO-105" },
    noRecord: { second: "SO-10" },
    changes: ({ first, second }) => ({ [`order/${first}/status`]: "Shipped", [`order/${second}/status`]: "Shipped" }),
  }),
];
