import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { app, COLUMNS, ROWS, report } from "./_page.js";

ModuleRegistry.registerModules([AllCommunityModule]);
app.style.height = "400px";
createGrid(app, {
  rowData: ROWS,
  columnDefs: [{ field: "name", pinned: "left" }, ...COLUMNS.map((field) => ({ field, editable: true }))],
  onCellValueChanged: ({ data, colDef, oldValue, newValue }) => report([data.name, colDef.field, oldValue, newValue]),
});
