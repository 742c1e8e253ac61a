import { Dropdown } from "antd";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

const items = ["Rename", "Archive"].map((key) => ({ key, label: key }));
mount(null, (_, set) =>
  FRUIT.map((name) => (
    <Dropdown key={name} trigger={["contextMenu"]} menu={{ items, onClick: ({ key }) => set([key, name]) }}>
      <p>{name}</p>
    </Dropdown>
  )),
);
