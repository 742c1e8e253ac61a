import { click, defineJob, drag, type Job, removal, type, upload } from "../job.ts";

const [HOME, AUTHORS, REDIRECTS] = ["/admin/pages/2/", "/admin/snippets/news/author/", "/admin/redirects/"];
const publish = [click("button", "More actions"), click("button", "Publish")];
const tick = (row: string) => click("checkbox", "Select", { row });
const slugOf = (title: string): string => title.toLowerCase().replaceAll(" ", "-");

export const jobs: Job[] = [
  defineJob({
    name: "publish-article",
    start: HOME,
    steps: [
      click("link", "Add child page"),
      type("Title*", "{{title}}"),
      type("Date*", "{{date}}"),
      type("Body", "{{body}}"),
      ...publish,
    ],
    values: [
      { title: "Bridge closed", date: "2027-01-12", body: "Use the ferry until March." },
      { title: "School fair", date: "2027-06-05", body: "Stalls open at nine." },
      { title: "Café opens", date: "2027-02-20", body: "Free coffee on the first day." },
    ],
    turnedDown: { title: "Market day" },
    changes: ({ title, date, body }) => ({
      [`article/${title}/date`]: date,
      [`article/${title}/body`]: `<p>${body}</p>`,
    }),
  }),
  defineJob({
    name: "tag-and-credit-article",
    start: HOME,
    steps: [
      click("link", "{{title}}"),
      click("button", "Choose author"),
      click("link", "{{author}}"),
      type("Tags", "{{tag}}", { submit: true }),
      ...publish,
    ],
    values: [
      { title: "New ferry", author: "Mei Tanaka", tag: "transport" },
      { title: "Harbour reopens", author: "Olaf Berg", tag: "boats" },
      { title: "Library hours", author: "Ines Duarte", tag: "books" },
    ],
    noRecord: { author: "Mei Tan" },
    changes: ({ title, author, tag }) => ({ [`article/${title}/author`]: author, [`article/${title}/tags`]: tag }),
  }),
  defineJob({
    name: "unpublish-articles",
    start: HOME,
    risks: ["delete"],
    steps: [
      tick("{{first}}"),
      tick("{{second}}"),
      click("link", "Unpublish selected pages"),
      click("button", "Yes, unpublish"),
    ],
    values: [
      { first: "Road works", second: "Market day" },
      { first: "New ferry", second: "Library hours" },
      { first: "Harbour reopens again", second: "Road works" },
    ],
    noRecord: { second: "Flower show" },
    changes: ({ first, second }, before) => ({
      ...removal(`article/${first}`, before),
      ...removal(`article/${second}`, before),
    }),
  }),
  defineJob({
    name: "reorder-articles",
    start: `${HOME}?ordering=ord`,
    steps: [
      drag(
        { role: "button", name: "Drag Item", contains: true, row: "{{moved}}" },
        { role: "link", name: "{{below}}" },
        "before",
      ),
    ],
    values: [
      { moved: "Road works", below: "Library hours" },
      { moved: "New ferry", below: "Harbour reopens" },
      { moved: "Library hours", below: "Road works" },
    ],
    noRecord: { moved: "Flower show" },
    changes({ moved, below }, before) {
      const others = (before["menu/home/slugs"] ?? "").split(" ").filter((slug) => slug !== slugOf(moved));
      return { "menu/home/slugs": others.toSpliced(others.indexOf(slugOf(below)), 0, slugOf(moved)).join(" ") };
    },
  }),
  defineJob({
    name: "create-author",
    start: AUTHORS,
    steps: [
      click("link", "Add author"),
      type("Name*", "{{name}}"),
      type("Email*", "{{email}}"),
      click("button", "Save"),
    ],
    values: [
      { name: "Priya Nair", email: "priya@example.test" },
      { name: "Tomás Ó Sé", email: "tomas@example.test" },
      { name: "Wen Li", email: "wen@example.test" },
    ],
    turnedDown: { name: "Olaf Berg" },
    changes: ({ name, email }) => ({ [`author/${name}/email`]: email }),
  }),
  defineJob({
    name: "create-redirect",
    start: REDIRECTS,
    steps: [
      click("link", "Add redirect"),
      type("Redirect from*", "/{{path}}"),
      type("Redirect to any URL", "{{link}}"),
      click("button", "Create"),
    ],
    values: [
      { path: "winter-fair", link: "https://example.test/fairs" },
      { path: "jobs", link: "https://careers.example.test/" },
      { path: "old-news", link: "https://example.test/archive?year=2025" },
    ],
    turnedDown: { link: "not a link" },
    changes: ({ path, link }) => ({ [`redirect/${path}/link`]: link }),
  }),
  defineJob({
    name: "search-and-export-redirects",
    start: REDIRECTS,
    steps: [
      type("Search term", "{{word}}", { submit: true }),
      click("button", "Actions"),
      click("link", "Download CSV"),
    ],
    values: [{ word: "autumn" }, { word: "sale" }, { word: "camp" }],
    changes: () => ({}),
    delivers(text, { word }, before) {
      const wanted = Object.keys(before).filter((key) => key.startsWith("redirect/") && key.includes(word));
      return (
        text
          .match(/^\/[^,]+/gm)
          ?.map((path) => `redirect${path}/link`)
          .sort()
          .join() === wanted.sort().join()
      );
    },
  }),
  defineJob({
    name: "upload-document",
    start: "/admin/documents/multiple/add/",
    steps: [upload({ role: "button", name: "Choose File" }), type("Title*", "{{title}}"), click("button", "Update")],
    values: [
      { file: "minutes.txt", title: "Minutes of March" },
      { file: "budget.txt", title: "Budget 2027" },
      { file: "rota.txt", title: "Night rota" },
    ],
    turnedDown: { file: "minutes.csv" },
    stepsAfterSubmit: 1,
    changes: ({ file, title }) => ({ [`document/${title}/file`]: `documents/${file}` }),
  }),
];
