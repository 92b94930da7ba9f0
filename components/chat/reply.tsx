import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { Prose } from "@/components/ui/prose";
import { useLive } from "@/lib/client/use-live";
import { isShared } from "@/lib/domain/session";

interface Props {
  text: string;
  unfinished?: boolean;
}

/** What this session's agent says. */
export function Reply({ text, unfinished }: Props): ReactNode {
  const hasCompany = useLive((state) => isShared(state.session));
  return (
    <>
      {hasCompany && <p className="mb-1 text-xs font-medium text-muted">Agent</p>}
      <article data-testid="message" aria-label="Agent">
        <Prose text={text} unfinished={unfinished} className="text-base" />
      </article>
    </>
  );
}

export function Reasoning({ text, unfinished }: Props): ReactNode {
  return (
    <Disclosure icon={<Brain />} summary="Reasoning">
      <Prose text={text} unfinished={unfinished} className="text-soft" />
    </Disclosure>
  );
}
