import { Lock, RefreshCw, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { ListRow } from "@/components/ui/query-list";
import { StatusIcon } from "@/components/ui/status";
import { request } from "@/lib/client/api/http";
import { useChange } from "@/lib/client/api/resource";
import type { McpServerView } from "@/lib/domain/mcp";
import { pluralize } from "@/lib/util/text";
import { McpForm } from "./mcp-form";
import { ToolList } from "./tool-list";

const STATES = {
  connecting: { mark: "running", word: "Connecting" },
  ready: { mark: "completed", word: "Ready" },
  failed: { mark: "failed", word: "Failed" },
} as const;

const ABOUT = "Their tools are offered to every agent, and a person approves their use.";
const ABOUT_PROGRAMS = "Servers that run as programs are named by the operator, in skein.json.";

export function McpServers({
  servers,
  startsPrograms,
}: {
  servers: McpServerView[];
  startsPrograms: boolean;
}): ReactNode {
  return (
    <ResourceSection
      title="MCP servers"
      text={startsPrograms ? `${ABOUT} ${ABOUT_PROGRAMS}` : ABOUT}
      items={servers}
      empty="No servers yet."
      nameOf={({ name }) => name}
      row={(server, buttons) => <Server key={server.name} server={server} buttons={buttons} />}
      canChange={({ source }) => source === "browser"}
      removal={({ name, version }) => ({
        verb: "Remove",
        what: "this server",
        text: `“${name}” and its headers will be forgotten, and agents will lose its tools at once.`,
        send: () => request("DELETE /tools/mcp/{name}", { params: { name }, query: { version } }),
      })}
      add="Add a server"
      form={(editor) => <McpForm {...editor} servers={servers} />}
    />
  );
}

function Server({ server, buttons }: { server: McpServerView; buttons: ReactNode }): ReactNode {
  const { name, source, transport, url, headerNames, status, error, tools, leftOut } = server;
  const check = useChange(() => request("POST /tools/mcp/{name}/check", { params: { name } }));
  const { mark, word } = STATES[check.isPending ? "connecting" : status];
  const title = (
    <>
      {name}
      {source === "operator" && (
        <Badge icon={Lock} title="Change it where the server is started.">
          skein.json
        </Badge>
      )}
      {server.trusted && <Badge title="Its tools need no approval.">Trusted</Badge>}
      <output className="flex items-center gap-1 text-xs text-muted">
        <StatusIcon status={mark} className="size-3.5" />
        {word}
      </output>
    </>
  );
  const place = url ?? (transport === "stdio" ? "A program on the server" : "Over HTTP");
  const headers = headerNames.length > 0 ? ` · ${headerNames.join(", ")} stored` : "";
  const count =
    pluralize(tools.length, "tool") + (leftOut > 0 ? `, and ${leftOut} not offered` : "");
  const below = (
    <>
      <ErrorMessage error={check.error ?? (error === null ? null : new Error(error))} />
      {tools.length + leftOut > 0 && (
        <div className="-mt-1">
          <Disclosure icon={<Wrench />} summary={count}>
            <ToolList tools={tools} />
          </Disclosure>
        </div>
      )}
    </>
  );
  return (
    <ListRow title={title} facts={place + headers} below={below}>
      <IconButton
        icon={RefreshCw}
        label={`Check ${name}`}
        disabled={check.isPending}
        onClick={() => check.mutate()}
      />
      {buttons}
    </ListRow>
  );
}
