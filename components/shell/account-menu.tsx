import { useMutation } from "@tanstack/react-query";
import {
  Bell,
  BellOff,
  ChevronsUpDown,
  Keyboard,
  LogOut,
  Monitor,
  Moon,
  Settings,
  Sun,
} from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Avatar } from "@/components/ui/avatar";
import { ErrorMessage } from "@/components/ui/callout";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import type { MenuItem } from "@/components/ui/popups/menu";
import { request } from "@/lib/client/api/http";
import { noteSignOut } from "@/lib/client/api/sign-in";
import { clearDrafts } from "@/lib/client/browser/drafts";
import {
  canNotify,
  areNotificationsEnabled,
  setNotificationsEnabled,
} from "@/lib/client/browser/notifications";
import { applyTheme, currentTheme, type Theme, THEMES } from "@/lib/client/browser/theme";
import { outbox } from "@/lib/client/outbox/outbox";
import { useShell } from "./shell-context";

const THEME_OPTIONS = {
  system: { icon: Monitor, name: "System theme" },
  light: { icon: Sun, name: "Light theme" },
  dark: { icon: Moon, name: "Dark theme" },
};

export function themeItems(): (MenuItem & { theme: Theme })[] {
  return THEMES.map((theme) => ({
    ...THEME_OPTIONS[theme],
    theme,
    checked: theme === currentTheme(),
    onSelect: () => applyTheme(theme),
  }));
}

function notificationItems(choose: (wanted: boolean) => void): MenuItem[] {
  if (!canNotify()) return [];
  return areNotificationsEnabled()
    ? [{ icon: BellOff, name: "Turn off notifications", onSelect: () => choose(false) }]
    : [{ icon: Bell, name: "Turn on notifications", onSelect: () => choose(true) }];
}

/** Loads the next page afresh, so that nothing cached for one person is shown to another. */
async function signOut(): Promise<void> {
  await request("POST /auth/sign-out");
  clearDrafts();
  outbox.erase();
  noteSignOut();
  window.location.replace("/sign-in");
}

export function AccountMenu(): ReactNode {
  const { principal, showDrawer, showShortcuts } = useShell();
  const router = useRouter();
  const signingOut = useMutation({ mutationFn: signOut });
  const notifying = useMutation({ mutationFn: setNotificationsEnabled });
  const [trigger, menu] = usePopup("menu");
  const [isAsking, setAsking] = useState(false);
  const askOrSignOut = (): void =>
    outbox.get().messages.length > 0 ? setAsking(true) : signingOut.mutate();
  const openSettings = (): void => {
    showDrawer(false);
    router.push("/settings");
  };
  return (
    <>
      <ErrorMessage error={signingOut.error ?? notifying.error} className="p-2" />
      <button
        type="button"
        aria-label={`Account: ${principal.name}`}
        className="flex h-10 w-full items-center gap-2 rounded-lg px-2 hover:bg-wash aria-expanded:bg-wash"
        {...trigger}
      >
        <Avatar name={principal.name} />
        <span className="flex-1 truncate text-start font-medium">{principal.name}</span>
        <ChevronsUpDown className="size-3.5 text-muted" />
      </button>
      {menu && (
        <Menu
          {...menu}
          label="Account"
          side="top"
          groups={[
            [
              { icon: Settings, name: "Settings", onSelect: openSettings },
              { icon: Keyboard, name: "Keyboard shortcuts", onSelect: showShortcuts },
              ...notificationItems(notifying.mutate),
            ],
            themeItems(),
            [{ icon: LogOut, name: "Sign out", onSelect: askOrSignOut }],
          ]}
        />
      )}
      {isAsking && (
        <Confirm
          title="Sign out with unsent messages?"
          text="Signing out erases them. The New chat page lists them all."
          verb="Sign out"
          action={signingOut}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
