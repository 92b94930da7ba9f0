import dynamic from "next/dynamic";
import { usePreloaded } from "../use-preloaded";

// Positioning and focus management weigh a fifth of a chat's script, and no page needs them to
// start. So popups are drawn only while open, and are imported from here.

export { usePopup } from "./use-popup";

const load = (): Promise<typeof import("./all")> => import("./all");

export const Confirm = dynamic(async () => (await load()).Confirm, { ssr: false });
export const Drawer = dynamic(async () => (await load()).Drawer, { ssr: false });
export const Menu = dynamic(async () => (await load()).Menu, { ssr: false });
export const Panel = dynamic(async () => (await load()).Panel, { ssr: false });

export function usePreloadedPopups(): void {
  usePreloaded(load);
}
