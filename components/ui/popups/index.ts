import dynamic from "next/dynamic";
import { useEffect } from "react";

// Positioning and focus management weigh a fifth of a chat's script, and no page needs them to
// start. So popups are drawn only while open, and are imported from here.

export { usePopup } from "./use-popup";

const load = (): Promise<typeof import("./all")> => import("./all");

export const Confirm = dynamic(async () => (await load()).Confirm, { ssr: false });
export const Drawer = dynamic(async () => (await load()).Drawer, { ssr: false });
export const Menu = dynamic(async () => (await load()).Menu, { ssr: false });
export const Panel = dynamic(async () => (await load()).Panel, { ssr: false });

const SETTLED_MS = 2_000;

/** Fetches them once the page has settled, so that they open even while the server is away. */
export function usePreloadedPopups(): void {
  useEffect(() => {
    // A failure is reported when a popup is wanted.
    const timer = setTimeout(() => void load().catch(() => {}), SETTLED_MS);
    return () => clearTimeout(timer);
  }, []);
}
