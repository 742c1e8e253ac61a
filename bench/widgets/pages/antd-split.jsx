import { Splitter } from "antd";
import { mount } from "./_react.jsx";

mount(null, (_, set) => (
  <Splitter style={{ width: 800, height: 200 }} onResizeEnd={([left]) => set(Math.round(left / 10) * 10)}>
    <Splitter.Panel defaultSize={400}>Files</Splitter.Panel>
    <Splitter.Panel>Preview</Splitter.Panel>
  </Splitter>
));
