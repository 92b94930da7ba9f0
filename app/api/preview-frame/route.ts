import { publicRoute } from "@/app/api/_http/handler";
import { previewFrame } from "@/lib/net/server/preview-frame";

export const GET = publicRoute(
  { summary: "Get the empty frame in which a preview runs HTML", serves: ["text/html"] },
  previewFrame,
);
