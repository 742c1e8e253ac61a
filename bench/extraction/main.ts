// npm run extraction -- FOLDER [templates|products|pdfs] [PATTERN]   docs/extractors.md says what the folder holds.

import path from "node:path";
import { startService } from "../support/service.ts";
import { Bench } from "./bench.ts";
import { measurePdfs } from "./pdfs.ts";
import { measureProducts } from "./products.ts";
import { startStandIns } from "./stand-ins.ts";
import { measureTemplates } from "./templates.ts";

const SECTIONS = { templates: measureTemplates, products: measureProducts, pdfs: measurePdfs };

const [folder, section, pattern = ""] = process.argv.slice(2);
if (!folder || (section && !Object.hasOwn(SECTIONS, section))) {
  console.error("Usage: npm run extraction -- FOLDER [templates|products|pdfs] [PATTERN]");
  process.exit(2);
}

const standIns = await startStandIns();
const service = await startService({ env: standIns.env });
try {
  const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { ttl_seconds: 3600 });
  const bench = new Bench(service, standIns, id);
  for (const [name, measure] of Object.entries(SECTIONS))
    if (name === (section ?? name))
      await measure(bench, path.resolve(process.env.INIT_CWD ?? ".", folder, name), (each) =>
        new RegExp(pattern).test(each),
      );
} finally {
  await service.stop();
  standIns.stop();
}
