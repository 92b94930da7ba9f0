import { usePathname, useSearchParams } from "next/navigation";
import { useMemo, useSyncExternalStore } from "react";
import { onWindowEvents } from "../browser/window-events";

const INSPECTOR_TABS = ["tree", "timeline", "results", "comments", "model", "receipts"] as const;
export type InspectorTab = (typeof INSPECTOR_TABS)[number];

/** Null removes a parameter. Any name but these and the chat's belongs to the open tab. */
export interface InspectorNavigation extends Record<string, string | null | undefined> {
  inspect?: InspectorTab | null;
  child?: string | null;
  /** Set while the inspector fills the window by choice. */
  full?: "1" | null;
}

export interface InspectorLocation {
  /** Null while the inspector is closed. */
  tab: InspectorTab | null;
  /** The selected child, which stays selected from tab to tab. */
  childId: string | null;
  /** One of the tab's own parameters. */
  get: (name: string) => string | null;
}

/** The inspector hands the focus back to this button when it closes. */
export const INSPECT_BUTTON_ID = "inspect-button";

/** These belong to the chat beside the inspector. */
const CHAT_PARAMS = ["message", "mark"];

const NAVIGATION_EVENT = "inspector-moved";
const onNavigation = onWindowEvents(NAVIGATION_EVENT, "popstate");

/**
 * The router reports navigation in a transition, which streaming children keep interrupting. So the
 * address is read from the window, except on the way to another page, where the router is ahead.
 */
export function useInspectorLocation(): InspectorLocation {
  const [path, routed] = [usePathname(), String(useSearchParams())];
  const search = useSyncExternalStore(
    onNavigation,
    () => (location.pathname === path ? location.search : routed),
    () => routed,
  );
  const query = useMemo(() => new URLSearchParams(search), [search]);
  return {
    tab: INSPECTOR_TABS.find((tab) => tab === query.get("inspect")) ?? null,
    childId: query.get("child"),
    get: (name) => query.get(name),
  };
}

/** The next query string. Leaving a tab drops its parameters, and closing drops the child too. */
export function queryAfterNavigation(query: string, navigation: InspectorNavigation): string {
  const before = new URLSearchParams(query);
  const staysOnTab =
    navigation.inspect === undefined || navigation.inspect === before.get("inspect");
  const lasting =
    navigation.inspect === null ? CHAT_PARAMS : [...CHAT_PARAMS, "inspect", "child", "full"];
  const after = new URLSearchParams(
    [...before].filter(([name]) => staysOnTab || lasting.includes(name)),
  );
  for (const [name, value] of Object.entries(navigation)) {
    if (value) after.set(name, value);
    else if (value !== undefined) after.delete(name);
  }
  return after.size === 0 ? "" : `?${after}`;
}

/**
 * Changes the address without asking the server for the page. `replace` is for what Back should
 * skip, such as typing; browsers refuse more than about ten changes a second.
 */
export function navigateInspector(
  navigation: InspectorNavigation,
  how: "push" | "replace" = "push",
): void {
  const query = queryAfterNavigation(location.search, navigation);
  if (query === location.search) return;
  history[`${how}State`](null, "", location.pathname + query);
  dispatchEvent(new Event(NAVIGATION_EVENT));
}
