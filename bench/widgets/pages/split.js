import Split from "split.js";
import { app, report } from "./_page.js";

app.style.cssText = "display:flex;width:800px;height:200px";
app.innerHTML =
  "<style>.gutter{background:#ccc;cursor:col-resize}</style><div id=left>Files</div><div id=right>Preview</div>";
Split(["#left", "#right"], { onDragEnd: ([share]) => report(Math.round(share * 0.8) * 10) });
