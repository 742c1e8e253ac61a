import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { app, report } from "./_page.js";

const terminal = new Terminal({ rows: 10 });
const commands = [];
let line = "";
terminal.open(app);
terminal.write("$ ");
terminal.onData((data) => {
  for (const character of data) {
    if (character === "\r") {
      commands.push(line);
      report(commands);
      terminal.write(`\r\nran ${line.length} characters\r\n$ `);
      line = "";
    } else {
      line += character;
      terminal.write(character);
    }
  }
});
