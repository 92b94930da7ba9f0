import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";
import type { JsonObject } from "@/lib/util/json";
import document from "./document.json";

// `npm run openapi` writes the document from the routes' contracts.
export const GET = publicRoute(
  { summary: "Read this OpenAPI document", answer: json<JsonObject>() },
  ({ skein }) => ({ ...(document as unknown as JsonObject), servers: [{ url: skein.url }] }),
);
