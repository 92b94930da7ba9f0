import { onDemand } from "../on-demand";
import { usePreloaded } from "../use-preloaded";

// Positioning and focus management weigh a fifth of a chat's script, and no page needs them to
// start. So popups are drawn only while open, and are imported from here.

export { usePopup } from "./use-popup";

const load = (): Promise<typeof import("./all")> => import("./all");

export const Confirm = onDemand(async () => (await load()).Confirm);
export const Drawer = onDemand(async () => (await load()).Drawer);
export const Menu = onDemand(async () => (await load()).Menu);
export const Panel = onDemand(async () => (await load()).Panel);

export function usePreloadedPopups(): void {
  usePreloaded(load);
}
