import { bulkActionRoute } from "../bulk-action";

export const POST = bulkActionRoute("cancel-queued", "Cancel every queued descendant");
