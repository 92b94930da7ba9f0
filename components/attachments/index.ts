import { onDemand } from "@/components/ui/on-demand";

// Most pages show no attachment, so these are drawn only when there is one.

export const loadTrayItems = (): Promise<typeof import("./tray-items")> => import("./tray-items");

export const TrayItems = onDemand(async () => (await loadTrayItems()).TrayItems);
export const SentAttachments = onDemand(
  async () => (await import("./sent-attachments")).SentAttachments,
  { isDrawnByServer: true },
);
