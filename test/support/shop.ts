// A shop's product pages, for extractors. The stored sample was learned from these, so they must not change.
import { z } from "zod";

export const PRODUCT_SCHEMA = z.toJSONSchema(
  z.object({
    name: z.string(),
    price: z.number(),
    sku: z.string(),
    released: z.iso.date(),
    maker: z.string(),
    weight: z.number().nullable(),
    inStock: z.boolean(),
    tags: z.array(z.string()),
    manual: z.url(),
  }),
);

export const CHAIR = {
  name: "Oak chair",
  price: 89.9,
  sku: "C-100",
  released: "2024-03-14",
  maker: "Alder",
  weight: 4.5,
  inStock: true,
  tags: ["oak", "dining"],
};
export const DESK = {
  name: "Standing desk",
  price: 1249,
  sku: "D-220",
  released: "2023-12-01",
  maker: "Birch & Co",
  weight: null,
  inStock: false,
  tags: ["office"],
};
export const LAMP = {
  name: "Arc lamp",
  price: 45,
  sku: "L-31",
  released: "2025-07-09",
  maker: "Lumen",
  weight: 2,
  inStock: true,
  tags: ["brass", "light"],
};

export const dataOf = (product, origin) => ({ ...product, manual: `${origin}/manuals/${product.sku}.pdf` });

const euros = (amount) => `${amount.toLocaleString("de", { minimumFractionDigits: 2 })} €`;

export function productPage({ name, price, sku, released, maker, weight, inStock, tags }, { was, isReversed } = {}) {
  const rows = [
    weight && ["Weight", `${weight.toLocaleString("de")} kg`],
    maker && ["Maker", maker],
    ["Made in", "Portugal"],
    ["Released", released.split("-").reverse().join(".")],
  ].filter(Boolean);
  const card = (title, amount) =>
    `<li class=tile><a href="/p/${amount}"><h4>${title}</h4></a><span class=price>${euros(amount)}</span>`;
  return `<html lang=de><title>${name} | Furnish</title>
    <script type="application/ld+json">${JSON.stringify({ "@type": "Product", sku })}</script>
    <header class=top><nav class=menu><a href="/">Home</a> <a href="/sale">Sale</a></nav></header>
    <main><div class=product><h1>${name}</h1>
      ${price ? `<p class=price>${was ? `<s>${euros(was)}</s> ` : ""}${euros(price)}</p>` : ""}
      <p class=stock>${inStock ? "Ships today" : "Sold out"}</p>
      <table class=specs>${(isReversed ? rows.reverse() : rows).map(([label, text]) => `<tr><th>${label}<td>${text}`).join("")}</table>
      <ul class=tags>${tags.map((tag) => `<li>${tag}`).join("")}</ul><a href="/manuals/${sku}.pdf">Manual</a></div>
      <ul class=related>${card("Stool", 19)}${card("Shelf", 59)}</ul></main>
    <footer class=bottom><p>Furnish, Lisbon</footer>`;
}
