import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { Markdown } from "@/components/ui/markdown";

interface Props {
  text: string;
  unfinished?: boolean;
}

/** What this session's agent says. */
export function Reply({ text, unfinished }: Props): ReactNode {
  return (
    <article data-testid="message" aria-label="Agent">
      <Markdown text={text} unfinished={unfinished} className="text-base" />
    </article>
  );
}

export function Reasoning({ text, unfinished }: Props): ReactNode {
  return (
    <Disclosure icon={<Brain />} summary="Reasoning">
      <Markdown text={text} unfinished={unfinished} className="text-soft" />
    </Disclosure>
  );
}
