import { html } from "hono/html";
import { type Markup, pageResponse, renderPage } from "../console/page.ts";
import style from "../generated/demo-style.txt";
import { dollars, INVOICES, type Product } from "./catalogue.ts";
import { type Objections, type Order, PRODUCT_NAMES } from "./orders.ts";

export const LOGIN = { user: "demo", password: "demo-password" };

async function page(title: string, content: Markup, status = 200): Promise<Response> {
  const body = html`<header><b>Harbour Supplies</b><nav><a href="/demo/invoices">Invoices</a> <a href="/demo/prices">Prices</a> <a href="/demo/order">New order</a></nav></header>
<main><h1>${title}</h1>${content}</main>
<footer><small>A made-up supplier, for trying Tiller. Nothing here is kept.</small></footer>`;
  return pageResponse(
    await renderPage({ title: `${title} – Harbour Supplies`, style, postsForms: true, body }),
    status,
  );
}

const table = (headings: string[], rows: (Markup | string)[][]): Markup =>
  html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>`;

export const errorPage = (title: string, text: string, status: number): Promise<Response> =>
  page(title, html`<p role="alert">${text}</p>`, status);

export function signInPage(refused?: { user: string }): Promise<Response> {
  const form = html`${refused && html`<p role="alert">Sign-in failed: the user or the password is wrong.</p>`}
<form method="post" action="/demo/login">
<label>User <input name="user" value="${refused?.user}" autocomplete="username" autocapitalize="off"></label>
<label>Password <input name="password" type="password" autocomplete="current-password"></label>
<button>Sign in</button></form>
<p><small>Sign in as ${LOGIN.user}, with the password ${LOGIN.password}.</small></p>`;
  return page("Sign in", form, refused ? 422 : 200);
}

export function invoicesPage(): Promise<Response> {
  const rows = INVOICES.map(({ number, date, cents, status }) => [
    number,
    date,
    dollars(cents),
    status,
    html`<a href="/demo/invoices/${number}.csv">Download</a>`,
  ]);
  const signOut = html`<form method="post" action="/demo/logout"><button class="plain">Sign out</button></form>`;
  return page("Invoices", html`${table(["Invoice", "Date", "Total", "Status", "File"], rows)}${signOut}`);
}

export function pricesPage(products: Product[]): Promise<Response> {
  const rows = products.map(({ code, name, unit, cents }) => [
    html`<a href="/demo/prices/${code}">${name}</a>`,
    unit,
    dollars(cents),
  ]);
  const note = html`<p><small>Copper follows the market, and changes every minute.</small></p>`;
  return page("Prices", html`${table(["Product", "Unit", "Price"], rows)}${note}`);
}

export const productPage = ({ code, name, unit, cents }: Product): Promise<Response> =>
  page(
    name,
    html`<dl><dt>Code</dt><dd>${code}</dd><dt>Unit</dt><dd>${unit}</dd><dt>Price</dt><dd>${dollars(cents)}</dd></dl>`,
  );

export function orderPage(order?: Order, objections: Objections = {}): Promise<Response> {
  const complaints = Object.entries(objections).map(([name, text]) => html` <span id="${name}-error">${text}</span>`);
  const named = (name: keyof Order): Markup =>
    html`name="${name}" id="${name}"${objections[name] && html` aria-invalid="true" aria-describedby="${name}-error"`}`;
  const options = PRODUCT_NAMES.map(
    (name) => html`<option${name === order?.product ? " selected" : ""}>${name}</option>`,
  );
  const form = html`${complaints.length > 0 ? html`<p role="alert">The order was not placed.${complaints}</p>` : ""}
<form method="post" action="/demo/order">
<label for="customer">Customer</label><input ${named("customer")} value="${order?.customer}">
<label for="product">Product</label><select ${named("product")}><option value="">Choose one</option>${options}</select>
<label for="quantity">Quantity</label><input ${named("quantity")} value="${order?.quantity}" inputmode="numeric">
<button>Place order</button></form>`;
  return page("New order", form, complaints.length > 0 ? 422 : 200);
}

export const confirmationPage = ({ customer, product, quantity }: Order): Promise<Response> =>
  page("Thank you", html`<p role="status">Order placed: ${quantity} × ${product} for ${customer}.</p>`);
