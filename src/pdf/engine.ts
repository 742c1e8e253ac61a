// Bundled by itself, to src/generated/pdf-engine.js, so that the allowance applies to nothing else.
export { extractFormFields, extractTextItems, getDocumentProxy } from "unpdf";
export { allowance } from "./allowance.ts";
