import Sortable from "sortablejs";
import { app, FRUIT, report } from "./_page.js";

app.innerHTML = `<ul>${FRUIT.map((name) => `<li data-id=${name} style="padding:12px">${name}`).join("")}</ul>`;
const list = Sortable.create(app.firstChild, { animation: 150, onEnd: () => report(list.toArray()) });
