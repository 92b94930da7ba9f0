import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { McpToolSummary } from "@/lib/domain/mcp";

export function ToolList({ tools }: { tools: McpToolSummary[] }): ReactNode {
  return (
    <ul aria-label="Tools" className="flex flex-col gap-2">
      {tools.map(({ name, description, readOnly }) => (
        <li key={name} className="wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-2">
            <code className="text-xs">{name}</code>
            {readOnly && <Badge title="A read-only chat may use it.">Read-only</Badge>}
          </div>
          <p className="line-clamp-2 text-xs text-muted">{description}</p>
        </li>
      ))}
    </ul>
  );
}
