import dynamic from "next/dynamic";

// A chat can be read and written in before these have arrived.

const load = (): Promise<typeof import("./all")> => import("./all");

export const MessageActions = dynamic(async () => (await load()).MessageActions, { ssr: false });
export const BranchOriginLink = dynamic(async () => (await load()).BranchOriginLink, {
  ssr: false,
});
