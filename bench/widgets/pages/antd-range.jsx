import { DatePicker } from "antd";
import dayjs from "dayjs";
import { mount } from "./_react.jsx";

mount(null, (_, set) => (
  <DatePicker.RangePicker defaultPickerValue={dayjs("2026-03-01")} onChange={(_, days) => set(days)} />
));
