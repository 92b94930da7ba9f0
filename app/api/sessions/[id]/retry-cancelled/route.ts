import { bulkActionRoute } from "../bulk-action";

export const POST = bulkActionRoute("retry-cancelled", "Retry every cancelled descendant");
