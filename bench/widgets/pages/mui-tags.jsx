import { Autocomplete, TextField } from "@mui/material";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

mount(["Apple"], (value, set) => (
  <Autocomplete
    multiple
    options={FRUIT}
    value={value}
    onChange={(_, tags) => set(tags)}
    renderInput={(field) => <TextField {...field} label="Fruit" />}
  />
));
