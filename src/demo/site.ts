// A little supplier's portal to try Tiller on. It needs no key, so it keeps nothing: all state is in a cookie or the URL.
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { INVOICES, type Product, productsAt } from "./catalogue.ts";
import { objectionsTo, readOrder } from "./orders.ts";
import {
  confirmationPage,
  errorPage,
  invoicesPage,
  LOGIN,
  orderPage,
  pricesPage,
  productPage,
  signInPage,
} from "./pages.ts";

const COOKIE = "demo_user";
const COOKIE_OPTIONS = { path: "/demo", httpOnly: true, sameSite: "Lax" } as const;

const formOf = async ({ req }: Context): Promise<URLSearchParams> => new URLSearchParams(await req.text());
const notFound = (): Promise<Response> => errorPage("Not found", "There is no such page.", 404);

const signedIn: MiddlewareHandler = async (context, next) =>
  getCookie(context, COOKIE) === LOGIN.user ? next() : context.redirect("/demo/login");

/** `?at=` stands in for the clock. */
function withProducts({ req }: Context, show: (products: Product[]) => Promise<Response>): Promise<Response> {
  // An offset's plus sign arrives as a space unless it was encoded.
  const at = req
    .query("at")
    ?.trim()
    .replace(/(?<=:\d\d) (?=\d)/, "+");
  const time = at ? Date.parse(/^\d{4}-\d\d-\d\d/.test(at) ? at : "") : Date.now();
  if (Number.isNaN(time)) return errorPage("Prices", "at must be a time, such as 2026-11-02T09:30Z.", 400);
  return show(productsAt(time));
}

export const demoSite = new Hono()
  .get("/", (context) => context.redirect("/demo/invoices"))
  .get("/login", () => signInPage())
  .post("/login", async (context) => {
    const form = await formOf(context);
    const user = form.get("user")?.trim() ?? "";
    if (user.toLowerCase() !== LOGIN.user || form.get("password") !== LOGIN.password) return signInPage({ user });
    setCookie(context, COOKIE, LOGIN.user, { ...COOKIE_OPTIONS, maxAge: 86_400 });
    return context.redirect("/demo/invoices", 303);
  })
  .post("/logout", (context) => {
    deleteCookie(context, COOKIE, COOKIE_OPTIONS);
    return context.redirect("/demo/login", 303);
  })
  .get("/invoices", signedIn, invoicesPage)
  .get("/invoices/:file", signedIn, (context) => {
    const invoice = INVOICES.find(({ number }) => `${number}.csv` === context.req.param("file"));
    if (!invoice) return notFound();
    const { number, date, cents, status } = invoice;
    return context.body(`invoice,date,total,status\n${number},${date},${(cents / 100).toFixed(2)},${status}\n`, 200, {
      "content-type": "text/csv",
      "content-disposition": `attachment; filename="${number}.csv"`,
    });
  })
  .get("/prices", (context) => withProducts(context, pricesPage))
  .get("/prices/:code", (context) =>
    withProducts(context, (products) => {
      const product = products.find(({ code }) => code === context.req.param("code").toUpperCase());
      return product ? productPage(product) : notFound();
    }),
  )
  .get("/order", () => orderPage())
  .post("/order", async (context) => {
    const order = readOrder(await formOf(context));
    const objections = objectionsTo(order);
    if (Object.keys(objections).length > 0) return orderPage(order, objections);
    return context.redirect(`/demo/order/placed?${new URLSearchParams({ ...order })}`, 303);
  })
  .get("/order/placed", ({ req }) => {
    const order = readOrder(new URL(req.url).searchParams);
    return Object.keys(objectionsTo(order)).length > 0 ? notFound() : confirmationPage(order);
  })
  .get("/*", notFound);
