"use client";

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Palette } from "@/components/palette/palette";
import { onDemand } from "@/components/ui/on-demand";
import { Drawer, usePreloadedPopups } from "@/components/ui/popups";
import { roleOf, type Principal } from "@/lib/domain/principal";
import { COMPOSER_ID, type ShellContextValue, ShellContext } from "./shell-context";
import { Sidebar } from "./sidebar";

const Attention = onDemand(async () => (await import("./attention")).Attention);
const Shortcuts = onDemand(async () => (await import("./shortcuts")).Shortcuts);

/** The sidebar and the page beside it. On a phone the sidebar is a drawer. */
export function Shell({
  principal,
  maxUploadBytes,
  children,
}: {
  principal: Principal;
  maxUploadBytes: number;
  children: ReactNode;
}): ReactNode {
  const [drawerShown, showDrawer] = useState(false);
  const [openChatId, setOpenChatId] = useState<string | null>(null);
  const [shortcutsShown, setShortcutsShown] = useState(false);
  const shell = useMemo((): ShellContextValue => {
    const role = roleOf(principal);
    const rights = { canWrite: role !== "viewer", canManage: role === "admin" };
    const showShortcuts = (): void => setShortcutsShown(true);
    return { principal, maxUploadBytes, ...rights, showDrawer, showShortcuts, setOpenChatId };
  }, [principal, maxUploadBytes]);
  usePreloadedPopups();
  const [paletteShown, showPalette] = useState(false);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const chord = event.metaKey || event.ctrlKey ? event.key.toLowerCase() : "";
      if (chord === "k") showPalette((shown) => !shown);
      else if (chord === "/") setShortcutsShown((shown) => !shown);
      else if (event.shiftKey && event.key === "Escape")
        document.getElementById(COMPOSER_ID)?.focus();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  const openPalette = (): void => {
    showDrawer(false);
    showPalette(true);
  };
  const sidebar = <Sidebar openChatId={openChatId} onSearch={openPalette} />;

  return (
    <ShellContext value={shell}>
      <div className="isolate flex h-dvh overflow-clip">
        <a
          href="#content"
          className="fixed start-2 top-2 z-10 rounded-lg bg-raised px-3 py-2 shadow-float not-focus:sr-only"
        >
          Skip to content
        </a>
        <aside className="hidden w-64 shrink-0 border-e bg-panel md:block">{sidebar}</aside>
        <main id="content" className="flex min-w-0 flex-1 flex-col">
          {children}
        </main>
      </div>
      {drawerShown && (
        <Drawer label="Sidebar" onClose={() => showDrawer(false)}>
          {sidebar}
        </Drawer>
      )}
      {paletteShown && <Palette openChatId={openChatId} onClose={() => showPalette(false)} />}
      {shortcutsShown && <Shortcuts onClose={() => setShortcutsShown(false)} />}
      <Attention />
    </ShellContext>
  );
}
