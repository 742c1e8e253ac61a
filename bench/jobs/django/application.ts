import path from "node:path";
import { startDjangoSite } from "../django-site.ts";
import { type Application, signInJob } from "../job.ts";
import { jobs } from "./jobs.ts";

const QUERIES = {
  customer: "select name record, email, country, newsletter, notes, contract from shop_customer",
  product: `select name record, price, stock, (
    select group_concat(t.name, ', ' order by t.name) from shop_product_tags join shop_tag t on t.id = tag_id
    where product_id = p.id) tags from shop_product p`,
  order: `select number record, name customer, due, status, (
    select group_concat(quantity || ' ' || p.name) from shop_line join shop_product p on p.id = product_id
    where order_id = o.id) lines from shop_order o join shop_customer c on c.id = customer_id`,
};

export const django: Application = {
  name: "django",
  start: () => startDjangoSite(path.join(import.meta.dirname, "site"), "shop", QUERIES),
  signIn: signInJob("/admin/", ["Username:", "Password:", "Log in"]),
  jobs,
};
