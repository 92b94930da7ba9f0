import { strokeRoute } from "../stroke";

export const POST = strokeRoute("cancel-queued", "Cancel every queued descendant");
