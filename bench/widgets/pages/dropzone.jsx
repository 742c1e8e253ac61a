import Dropzone from "react-dropzone";
import { mount } from "./_react.jsx";

mount(null, (_, set) => (
  <Dropzone noClick noKeyboard onDrop={async ([file]) => set([file.name, await file.text()])}>
    {({ getRootProps }) => (
      <div {...getRootProps()} style={{ padding: 60 }}>
        Drop receipts here
      </div>
    )}
  </Dropzone>
));
