import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import type { ShownFiles } from "@/components/files/mention-context";
import { Disclosure } from "@/components/ui/disclosure";
import { Prose } from "@/components/ui/prose";
import { useLive } from "@/lib/client/live/use-live";
import { isShared } from "@/lib/domain/session";

interface Props {
  text: string;
  unfinished?: boolean;
  streaming?: boolean;
  files?: ShownFiles;
}

/** What this session's agent says. */
export function Reply(props: Props): ReactNode {
  const hasCompany = useLive((state) => isShared(state.session));
  return (
    <>
      {hasCompany && <p className="my-1 text-xs font-medium text-muted">Agent</p>}
      <article data-testid="message" aria-label="Agent">
        <Prose {...props} className="text-base" />
      </article>
    </>
  );
}

export function Reasoning(props: Props): ReactNode {
  return (
    <Disclosure icon={<Brain />} summary="Reasoning">
      <Prose {...props} className="text-soft" />
    </Disclosure>
  );
}
