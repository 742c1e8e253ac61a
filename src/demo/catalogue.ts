// What the demo's supplier sells and has billed. All of it is made up, and none of it is stored.
export interface Product {
  code: string;
  name: string;
  unit: string;
  cents: number;
}

const STEADY: Product[] = [
  { code: "AB-10", name: "Anchor bolts", unit: "Box of 50", cents: 1890 },
  { code: "HR-22", name: "Hemp rope", unit: "Coil of 30 m", cents: 6400 },
  { code: "SC-31", name: "Sail cloth", unit: "Roll of 10 m", cents: 12_750 },
];

/** The price of copper wire differs from each minute to the next. */
export function productsAt(epochMs: number): Product[] {
  const minute = Math.abs(Math.floor(epochMs / 60_000));
  const copper = {
    code: "CW-47",
    name: "Copper wire",
    unit: "Reel of 100 m",
    cents: 4000 + ((minute * 37) % 101) * 10,
  };
  return [...STEADY, copper];
}

export const INVOICES = [
  { number: "INV-1001", date: "2026-09-04", cents: 37_800, status: "Paid" },
  { number: "INV-1002", date: "2026-09-22", cents: 12_800, status: "Paid" },
  { number: "INV-1003", date: "2026-10-09", cents: 127_500, status: "Paid" },
  { number: "INV-1004", date: "2026-11-02", cents: 9450, status: "Open" },
  { number: "INV-1005", date: "2026-11-19", cents: 51_000, status: "Open" },
];

export const dollars = (cents: number): string =>
  (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
