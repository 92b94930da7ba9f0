"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";

/** A page of settings is a row here and a page that draws `Section`s. */
const PAGES: { href: string; name: string; forAdmins?: true }[] = [
  { href: "/settings", name: "Models" },
  { href: "/settings/tools", name: "Tools", forAdmins: true },
  { href: "/settings/sharing", name: "Sharing", forAdmins: true },
  { href: "/settings/people", name: "People" },
  { href: "/settings/account", name: "Account" },
  { href: "/settings/usage", name: "Usage", forAdmins: true },
  { href: "/settings/caps", name: "Caps" },
  { href: "/settings/audit", name: "Audit log", forAdmins: true },
];

export function settingsPagesFor(canManage: boolean): typeof PAGES {
  return PAGES.filter(({ forAdmins }) => canManage || !forAdmins);
}

export function SettingsFrame({ children }: { children: ReactNode }): ReactNode {
  const { canManage } = useShell();
  const path = usePathname();
  return (
    <Page title="Settings">
      <nav aria-label="Settings" className="-mx-2.5 flex flex-wrap gap-0.5">
        {settingsPagesFor(canManage).map(({ href, name }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={href === path ? "page" : undefined}
            className="flex h-8 items-center rounded-lg px-2.5 font-medium text-muted hover:text-ink aria-[current]:bg-wash aria-[current]:text-ink touch:h-11"
          >
            {name}
          </Link>
        ))}
      </nav>
      {children}
    </Page>
  );
}
