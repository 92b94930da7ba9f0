import dynamic from "next/dynamic";

// Most pages show no attachment, so these are drawn only when there is one.

export const loadTrayItems = (): Promise<typeof import("./tray-items")> => import("./tray-items");

export const TrayItems = dynamic(async () => (await loadTrayItems()).TrayItems, { ssr: false });
export const SentAttachments = dynamic(
  async () => (await import("./sent-attachments")).SentAttachments,
);
