import { bulkActionRoute } from "../bulk-action";

export const POST = bulkActionRoute("retry-failed", "Retry every failed descendant");
