import { createRequire } from "node:module";
import type { LoadPriceList } from "@/lib/models/price-list";

/** Required, not imported, so that it can wait for its first use and still answer at once. */
export const loadPriceList: LoadPriceList = () =>
  createRequire(import.meta.url)("@pydantic/genai-prices") as ReturnType<LoadPriceList>;
