import { onDemand } from "@/components/ui/on-demand";

// A chat can be read and written in before these have arrived.

const load = (): Promise<typeof import("./all")> => import("./all");

export const MessageActions = onDemand(async () => (await load()).MessageActions);
export const BranchOriginLink = onDemand(async () => (await load()).BranchOriginLink);
