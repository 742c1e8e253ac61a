import { editor } from "monaco-editor";
import { app, report } from "./_page.js";

app.style.height = "300px";
const view = editor.create(app, { value: "let old = 1;", language: "cpp", ariaLabel: "Code" });
view.onDidChangeModelContent(() => report(view.getValue()));
