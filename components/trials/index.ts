import { onDemand } from "@/components/ui/on-demand";

export const TrialsButton = onDemand(async () => (await import("./trials-button")).TrialsButton);
export const TrialsBadge = onDemand(async () => (await import("./trials-badge")).TrialsBadge);
export const TrialBanner = onDemand(async () => (await import("./trial-banner")).TrialBanner);
