import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";
import { app, report } from "./_page.js";

const listener = EditorView.updateListener.of(({ state }) => report(state.doc.toString()));
new EditorView({ doc: "let old = 1;", parent: app, extensions: [basicSetup, javascript(), listener] });
