export const app = document.getElementById("app");

/** The application's own state, by which a task is judged. */
export function report(state) {
  // A title's spaces are collapsed.
  document.title = JSON.stringify(state).replaceAll(" ", "\\u0020");
}

export const FRUIT = ["Apple", "Banana", "Cherry", "Damson", "Elderberry", "Fig"];
export const COLUMNS = Array.from({ length: 30 }, (_, index) => `Week ${index + 1}`);
export const ROWS = Array.from({ length: 200 }, (_, row) => ({
  id: row,
  name: `Store ${row + 1}`,
  ...Object.fromEntries(COLUMNS.map((column, index) => [column, `${(row + 1) * 100 + index + 1}`])),
}));

/** A tree with the given names for its fields. */
export function folders(key, label) {
  const node = (name, ...children) => ({ [key]: name, [label]: name, ...(children.length > 0 && { children }) });
  return [
    node("Finance", node("Invoices", node("March"), node("April")), node("Payroll")),
    node("Legal", node("Contracts")),
  ];
}
