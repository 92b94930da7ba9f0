import { writeFileSync } from "node:fs";
import { generateFiles } from "./generate";
import { findRoutes } from "./routes";

for (const [path, text] of Object.entries(generateFiles(await findRoutes()))) {
  writeFileSync(path, text);
}
