import type { Metadata, Viewport } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { MissingScripts } from "@/components/shell/missing-scripts";
import { THEME_COOKIE, parseTheme } from "@/lib/client/browser/theme";
// Pages reuse what their layout has loaded. Without this, the error page, the not-found page and the
// page itself would each bring a copy of the links, buttons and icons: 10 kB more on every page.
import "./error";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Skein", template: "%s · Skein" },
  description: "A team chat where agents delegate, and no delegated work is lost.",
};

/** On a phone, the keyboard shrinks the page and so leaves the composer in view. */
export const viewport: Viewport = { interactiveWidget: "resizes-content" };

export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const theme = parseTheme((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        {children}
        <MissingScripts />
      </body>
    </html>
  );
}
