// Wrangler bundles these as strings.
declare module "*.txt" {
  const text: string;
  export default text;
}
declare module "*.html" {
  const text: string;
  export default text;
}
// Built from src/pdf/engine.ts, which gives its types.
declare module "*/pdf-engine.js";
