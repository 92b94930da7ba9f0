import type { ReactNode } from "react";
import { CopyField } from "@/components/ui/copy-field";

interface Props {
  label: string;
  secret: string;
  advice: string;
}

/** A link or key of which the server keeps only a hash. */
export function OneTimeSecret({ label, secret, advice }: Props): ReactNode {
  return (
    <div className="flex flex-col gap-2 rounded-xl border border-good/25 bg-good/6 p-3">
      <output className="wrap-anywhere">
        <span className="font-medium">Copy it now: it is shown only once.</span>{" "}
        <span className="text-soft">{advice}</span>
      </output>
      <CopyField label={label} text={secret} />
    </div>
  );
}
