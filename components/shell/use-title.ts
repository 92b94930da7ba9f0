import { useEffect } from "react";

/** Names the tab, for a title that can change after the server has drawn the page. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Skein`;
  }, [title]);
}
