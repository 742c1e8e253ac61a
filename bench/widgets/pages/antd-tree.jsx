import { Tree } from "antd";
import { folders } from "./_page.js";
import { mount } from "./_react.jsx";

const data = folders("key", "title");
mount([], (value, set) => <Tree checkable treeData={data} checkedKeys={value} onCheck={set} />);
