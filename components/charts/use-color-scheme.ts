import { useSyncExternalStore } from "react";
import type { ColorScheme } from "@/lib/charts/theme";
import { currentTheme } from "@/lib/client/browser/theme";

const DARK = "(prefers-color-scheme: dark)";

function onChange(listener: () => void): () => void {
  const [system, page] = [matchMedia(DARK), new MutationObserver(listener)];
  system.addEventListener("change", listener);
  page.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => {
    system.removeEventListener("change", listener);
    page.disconnect();
  };
}

export function useColorScheme(): ColorScheme {
  return useSyncExternalStore(onChange, () => {
    const theme = currentTheme();
    if (theme !== "system") return theme;
    return matchMedia(DARK).matches ? "dark" : "light";
  });
}
