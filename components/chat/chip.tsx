import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Panel, usePopup } from "@/components/ui/popups";

interface ChipProps {
  icon: LucideIcon;
  /** What is being chosen. */
  name: string;
  /** What is chosen now. */
  value: string;
  children: ReactNode;
}

/** A setting in the composer's lower row. */
export function Chip({ icon: Icon, name, value, children }: ChipProps): ReactNode {
  const [trigger, panel] = usePopup("dialog");
  return (
    <div className="flex min-w-0">
      <Button
        variant="ghost"
        size="small"
        aria-label={`${name}: ${value}`}
        className="max-w-full"
        {...trigger}
      >
        <Icon />
        <span className="truncate">{value}</span>
        <ChevronDown className="-ms-0.5 opacity-60 max-sm:hidden" />
      </Button>
      {panel && (
        <Panel {...panel} label={name}>
          {children}
        </Panel>
      )}
    </div>
  );
}
