import { Slider } from "@mui/material";
import { mount } from "./_react.jsx";

mount(20, (value, set) => (
  <Slider aria-label="Volume" sx={{ m: 4, width: 400 }} value={value} onChange={(_, level) => set(level)} />
));
