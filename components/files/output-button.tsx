import { Maximize2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { usePopup } from "@/components/ui/popups";
import type { ToolCallPart } from "@/lib/domain/message";
import { pluralize } from "@/lib/util/text";

const FullOutput = onDemand(async () => (await import("./full-output")).FullOutput);

export function OutputButton({ call, chars }: { call: ToolCallPart; chars: number }): ReactNode {
  const [trigger, popup] = usePopup("dialog");
  return (
    <>
      <Button size="small" className="self-start" {...trigger}>
        <Maximize2 />
        Open all {pluralize(chars, "character")}
      </Button>
      {popup && <FullOutput call={call} {...popup} />}
    </>
  );
}
