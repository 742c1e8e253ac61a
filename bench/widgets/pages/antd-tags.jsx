import { Select } from "antd";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

const options = FRUIT.map((value) => ({ value }));
mount(["Apple"], (value, set) => (
  <Select mode="multiple" aria-label="Fruit" style={{ width: 400 }} options={options} value={value} onChange={set} />
));
