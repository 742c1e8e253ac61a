import { $ } from "./_fomantic.js";
import { app, FRUIT, report } from "./_page.js";

const options = FRUIT.map((name) => `<option ${name === "Apple" ? "selected" : ""}>${name}`).join("");
app.innerHTML = `<div class="ui form"><div class=field><label>Fruit</label><select multiple class="ui dropdown">${options}</select></div></div>`;
$("select").dropdown({ onChange: () => report($("select").val()) });
