import { strokeRoute } from "../stroke";

export const POST = strokeRoute("retry-failed", "Retry every failed descendant");
