import { RichTreeView } from "@mui/x-tree-view";
import { folders } from "./_page.js";
import { mount } from "./_react.jsx";

const data = folders("id", "label");
mount([], (value, set) => (
  <RichTreeView multiSelect items={data} selectedItems={value} onSelectedItemsChange={(_, ids) => set(ids)} />
));
