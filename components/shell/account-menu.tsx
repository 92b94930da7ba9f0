import { Menu } from "@base-ui/react/menu";
import { Check, ChevronsUpDown, LogOut, Monitor, Moon, Settings, Sun } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Refusal } from "@/components/ui/callout";
import { MENU_ITEM, MenuPopup, MenuSeparator } from "@/components/ui/menu";
import { useAccountChange } from "@/lib/client/account";
import { applyTheme, currentTheme, type Theme, THEMES } from "@/lib/client/theme";
import { useWorkspace } from "./workspace";

const THEME_LOOKS = {
  system: { icon: <Monitor />, name: "System" },
  light: { icon: <Sun />, name: "Light" },
  dark: { icon: <Moon />, name: "Dark" },
};

export function AccountMenu(): ReactNode {
  const { principal, showDrawer } = useWorkspace();
  const signOut = useAccountChange("/auth/sign-out", "/sign-in");
  return (
    <Menu.Root>
      <Refusal error={signOut.error} className="p-2" />
      <Menu.Trigger
        aria-label={`Account: ${principal.name}`}
        className="flex h-10 w-full items-center gap-2 rounded-lg px-2 hover:bg-wash aria-expanded:bg-wash"
      >
        <span className="grid size-6 shrink-0 place-items-center rounded-full bg-accent/12 text-xs font-semibold text-accent uppercase">
          {Array.from(principal.name)[0]}
        </span>
        <span className="flex-1 truncate text-start font-medium">{principal.name}</span>
        <ChevronsUpDown className="size-3.5 text-muted" />
      </Menu.Trigger>
      <MenuPopup side="top">
        <Menu.LinkItem
          closeOnClick
          className={MENU_ITEM}
          render={<Link href="/settings" prefetch={false} onClick={() => showDrawer(false)} />}
        >
          <Settings />
          Settings
        </Menu.LinkItem>
        <MenuSeparator />
        <ThemeChoice />
        <MenuSeparator />
        <Menu.Item className={MENU_ITEM} onClick={() => signOut.mutate(undefined)}>
          <LogOut />
          Sign out
        </Menu.Item>
      </MenuPopup>
    </Menu.Root>
  );
}

function ThemeChoice(): ReactNode {
  const [chosen, setChosen] = useState(currentTheme);
  const choose = (theme: Theme): void => {
    setChosen(theme);
    applyTheme(theme);
  };
  return (
    <Menu.RadioGroup value={chosen} onValueChange={choose}>
      <Menu.GroupLabel className="px-2 py-1 text-xs text-muted">Theme</Menu.GroupLabel>
      {THEMES.map((theme) => (
        <Menu.RadioItem key={theme} value={theme} className={MENU_ITEM}>
          {THEME_LOOKS[theme].icon}
          {THEME_LOOKS[theme].name}
          <Menu.RadioItemIndicator className="ms-auto">
            <Check />
          </Menu.RadioItemIndicator>
        </Menu.RadioItem>
      ))}
    </Menu.RadioGroup>
  );
}
