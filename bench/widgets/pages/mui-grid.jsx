import { DataGrid } from "@mui/x-data-grid";
import { COLUMNS, ROWS } from "./_page.js";
import { mount } from "./_react.jsx";

const columns = [{ field: "name" }, ...COLUMNS.map((field) => ({ field, editable: true, width: 200 }))];

mount(null, (_, set) => (
  <div style={{ height: 400 }}>
    <DataGrid
      rows={ROWS}
      columns={columns}
      processRowUpdate={(row, old) => {
        const column = COLUMNS.find((field) => row[field] !== old[field]);
        set([row.name, column, old[column], row[column]]);
        return row;
      }}
    />
  </div>
));
