"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { missingScripts } from "@/lib/client/browser/scripts";
import { useExternalStore } from "@/lib/client/state/use-external-store";

/** Says why a part of the page that loads on demand has not appeared. */
export function MissingScripts(): ReactNode {
  const { count, doesServerAnswer } = useExternalStore(missingScripts, (missing) => missing);
  if (count === 0) return null;
  return (
    <output className="fixed inset-x-3 top-14 z-20 mx-auto flex w-fit items-center gap-3 rounded-xl border bg-raised px-3 py-2 shadow-float">
      Part of this page has not loaded.{" "}
      {doesServerAnswer ? (
        <>
          Skein may have been updated.
          <Button size="small" onClick={() => location.reload()}>
            Reload
          </Button>
        </>
      ) : (
        "It will appear when Skein is back."
      )}
    </output>
  );
}
