// What the routes' examples share. They work on the demo site of a service that `npm start` serves.
export const DEMO = "http://127.0.0.1:8787/demo";

export const EXAMPLE_RUN = {
  url: `${DEMO}/order`,
  script: [
    { action: { type: "type", text: "{{customer}}" }, target: { name: "Customer" } },
    { action: { type: "select", values: ["Hemp rope"] }, target: { name: "Product" } },
    { action: { type: "type", text: "3" }, target: { name: "Quantity" } },
    { action: { type: "click" }, target: { name: "Place order" }, allow_risks: ["purchase"] },
    { expect: { text: "Order placed" } },
  ],
};

export const EXAMPLE_INPUTS = { customer: "Alder Ltd" };

export const PRODUCT_SCHEMA = { type: "object", properties: { name: { type: "string" }, price: { type: "number" } } };
