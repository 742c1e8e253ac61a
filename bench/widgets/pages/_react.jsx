import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, report } from "./_page.js";

/** Mounts `render(value, setValue)`, and reports the value. */
export function mount(initial, render) {
  function App() {
    const [value, setValue] = useState(initial);
    report(value);
    return render(value, setValue);
  }
  createRoot(app).render(<App />);
}
