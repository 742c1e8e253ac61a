import { click, defineJob, drag, type Job, removal, select, type, upload } from "../job.ts";
import { REPOSITORY } from "./seed.ts";

const ISSUES = `${REPOSITORY}/issues`;
const tick = (issue: string) => click("checkbox", `Check/Uncheck "${issue}"`);

export const jobs: Job[] = [
  defineJob({
    name: "create-repository",
    start: "/repo/create",
    steps: [
      type("Repository Name *", "{{name}}"),
      click("checkbox", "Make repository private"),
      type("Description", "{{description}}"),
      click("button", "Create Repository"),
    ],
    values: [
      { name: "lighthouse", description: "Keeps the lamp lit" },
      { name: "tide-tables", description: "High & low water" },
      { name: "moorings.v2", description: "Who lies where" },
    ],
    turnedDown: { name: "harbour" },
    changes: ({ name, description }) => ({
      [`repository/${name}/present`]: "1",
      [`repository/${name}/private`]: "1",
      [`repository/${name}/description`]: description,
    }),
  }),
  defineJob({
    name: "create-issue",
    start: ISSUES,
    steps: [
      click("link", "New Issue"),
      type("Title", "{{title}}"),
      type("Leave a comment", "{{body}}"),
      click("button", "Create Issue"),
    ],
    values: [
      { title: "Buoy is missing", body: "It was there on Monday." },
      { title: "Map shows <nothing>", body: "Zoom in, then **reload**." },
      { title: "Größe stimmt nicht", body: "Seen on 3 of 4 piers." },
    ],
    turnedDown: { title: "   " },
    changes: ({ title, body }) => ({ [`issue/${title}/state`]: "open", [`issue/${title}/body`]: body }),
  }),
  defineJob({
    name: "comment-with-attachment",
    start: ISSUES,
    steps: [
      click("link", "{{issue}}"),
      type("Leave a comment", "{{comment}}"),
      upload({ role: "button", name: "Drop files or click here to upload." }),
      click("button", "Comment"),
    ],
    values: [
      { issue: "Slow search", comment: "The log is attached.", file: "search.txt" },
      { issue: "Crash on start", comment: "Here is the trace.", file: "trace.txt" },
      { issue: "Export to CSV", comment: "A sample of the format.", file: "sample.txt" },
    ],
    turnedDown: { file: "search.xyz" },
    noRecord: { issue: "Slow export" },
    changes: ({ issue, comment, file }) => ({
      [`issue/${issue}/comments`]: comment,
      [`issue/${issue}/attachments`]: file,
    }),
  }),
  defineJob({
    name: "label-issue",
    start: ISSUES,
    steps: [click("link", "{{issue}}"), select({ role: "combobox", nth: 2 }, "{{label}}")],
    values: [
      { issue: "Typo in footer", label: "docs" },
      { issue: "Crash on start", label: "bug" },
      { issue: "Slow search", label: "urgent" },
    ],
    noRecord: { label: "wontfix" },
    changes: ({ issue, label }) => ({ [`issue/${issue}/labels`]: label }),
  }),
  defineJob({
    name: "move-card",
    start: `${REPOSITORY}/projects/1`,
    steps: [drag({ role: "link", name: "{{issue}}" }, { role: "region", name: "{{column}}" })],
    values: [
      { issue: "Slow search", column: "Doing" },
      { issue: "Crash on start", column: "Done" },
      { issue: "Export to CSV", column: "Doing" },
    ],
    noRecord: { column: "Review" },
    changes: ({ issue, column }) => ({ [`issue/${issue}/column`]: column }),
  }),
  defineJob({
    name: "close-issues",
    start: ISSUES,
    steps: [tick("{{first}}"), tick("{{second}}"), click("button", "Close")],
    values: [
      { first: "Slow search", second: "Typo in footer" },
      { first: "Crash on start", second: "Export to CSV" },
      { first: "Crash on start in Safari", second: "Slow search" },
    ],
    noRecord: { second: "Typo" },
    changes: ({ first, second }) => ({ [`issue/${first}/state`]: "closed", [`issue/${second}/state`]: "closed" }),
  }),
  defineJob({
    name: "create-label",
    start: `${REPOSITORY}/labels`,
    steps: [
      click("button", "New Label"),
      type("Label name", "{{name}}"),
      // Its placeholder is all the name that it has.
      type("#c320f6", "{{color}}"),
      click("button", "Save"),
    ],
    values: [
      { name: "security", color: "#aa0000" },
      { name: "good first issue", color: "#00aa55" },
      { name: "needs design", color: "#5500aa" },
    ],
    turnedDown: { color: "#ggg" },
    changes: ({ name, color }) => ({ [`label/${name}/color`]: color }),
  }),
  defineJob({
    name: "delete-label",
    start: `${REPOSITORY}/labels`,
    risks: ["delete"],
    steps: [click("link", "Delete", { row: "{{label}}" }), click("button", "Confirm")],
    values: [{ label: "feature" }, { label: "urgent" }, { label: "bug report" }],
    noRecord: { label: "question" },
    changes: ({ label }, before) => removal(`label/${label}`, before),
  }),
  defineJob({
    name: "edit-profile",
    start: "/user/settings",
    steps: [type("Website", "{{website}}"), type("Location", "{{location}}"), click("button", "Update Profile")],
    values: [
      { website: "https://ada.example.test", location: "Lisbon" },
      { website: "https://example.test/~ada", location: "São Paulo" },
      { website: "http://blog.example.test", location: "Accra" },
    ],
    turnedDown: { website: "ftp://ada.example.test" },
    changes: ({ website, location }) => ({ "user/ada/website": website, "user/ada/location": location }),
  }),
  defineJob({
    name: "commit-file",
    start: `${REPOSITORY}/_new/main/`,
    steps: [type("Name your file…", "{{name}}"), type("Editor content", "{{code}}"), click("button", "Commit Changes")],
    values: [
      { name: "tide.js", code: "function tide(hour) {\n  if (hour > 6) {\n    return [1, 2];\n  }\n}" },
      { name: "berths.py", code: 'def berths():\n    return {"north": 4}' },
      { name: "notes.txt", code: "Check the ropes (all of them)." },
    ],
    turnedDown: { name: "README.md" },
    changes: ({ name, code }) => ({ [`file/${name}/text`]: code }),
  }),
];
