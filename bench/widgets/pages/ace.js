import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript.js";
import { app, report } from "./_page.js";

app.style.height = "300px";
const view = ace.edit(app, { value: "let old = 1;", useWorker: false, mode: "ace/mode/javascript" });
view.on("change", () => report(view.getValue()));
