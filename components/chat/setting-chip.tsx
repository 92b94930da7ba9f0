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
  /** A narrow composer then shows only the icon. */
  isDefault?: boolean;
  children: ReactNode;
}

/** A setting in the composer's lower row. */
export function SettingChip({
  icon: Icon,
  name,
  value,
  isDefault,
  children,
}: ChipProps): ReactNode {
  const [trigger, panel] = usePopup("dialog");
  return (
    <div className={`flex ${isDefault ? "shrink-0" : "min-w-0"}`}>
      <Button
        variant="ghost"
        size="small"
        aria-label={`${name}: ${value}`}
        className="max-w-full"
        {...trigger}
      >
        <Icon />
        <span className={`truncate ${isDefault ? "@max-md:hidden" : ""}`}>{value}</span>
        <ChevronDown className="-ms-0.5 opacity-60 @max-md:hidden" />
      </Button>
      {panel && (
        <Panel {...panel} label={name}>
          {children}
        </Panel>
      )}
    </div>
  );
}
