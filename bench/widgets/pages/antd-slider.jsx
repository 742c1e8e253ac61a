import { Slider } from "antd";
import { mount } from "./_react.jsx";

mount(20, (value, set) => (
  <Slider ariaLabelForHandle="Volume" style={{ margin: 40, width: 400 }} value={value} onChange={set} />
));
