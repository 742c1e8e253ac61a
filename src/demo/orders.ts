import { productsAt } from "./catalogue.ts";

export interface Order {
  customer: string;
  product: string;
  quantity: string;
}

export type Objections = Partial<Record<keyof Order, string>>;

const LONGEST_NAME = 80;
const MOST_ITEMS = 100;

export const PRODUCT_NAMES = productsAt(0).map(({ name }) => name);

export function readOrder(fields: URLSearchParams): Order {
  const text = (name: keyof Order): string => fields.get(name)?.trim() ?? "";
  return { customer: text("customer"), product: text("product"), quantity: text("quantity") };
}

export function objectionsTo({ customer, product, quantity }: Order): Objections {
  const objections: Objections = {};
  if (!customer) objections.customer = "Customer is required.";
  if (customer.length > LONGEST_NAME) objections.customer = `Customer must be at most ${LONGEST_NAME} characters.`;
  if (!PRODUCT_NAMES.includes(product)) objections.product = "Product is required: choose one from the list.";
  if (!/^\d+$/.test(quantity) || Number(quantity) < 1 || Number(quantity) > MOST_ITEMS)
    objections.quantity = `Quantity must be a whole number from 1 to ${MOST_ITEMS}.`;
  return objections;
}
