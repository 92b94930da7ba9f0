import { Lock, Pencil, Plus, RefreshCw, Trash2, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { Confirm } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { StatusIcon } from "@/components/ui/status";
import { useCheckMcpServer, useRemoveMcpServer } from "@/lib/client/api/tools";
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
  const [editing, setEditing] = useState<{ existing?: McpServerView } | null>(null);
  return (
    <Section title="MCP servers" text={startsPrograms ? `${ABOUT} ${ABOUT_PROGRAMS}` : ABOUT}>
      <QueryList label="MCP servers" query={{ data: servers, error: null }} empty="No servers yet.">
        {(server) => (
          <Server
            key={server.name}
            server={server}
            onEdit={() => setEditing({ existing: server })}
          />
        )}
      </QueryList>
      {editing ? (
        <McpForm
          key={editing.existing?.name}
          existing={editing.existing}
          takenNames={servers.map(({ name }) => name)}
          onClose={() => setEditing(null)}
        />
      ) : (
        <Button className="self-start" onClick={() => setEditing({})}>
          <Plus />
          Add a server
        </Button>
      )}
    </Section>
  );
}

function Server({ server, onEdit }: { server: McpServerView; onEdit: () => void }): ReactNode {
  const { name, source, transport, url, headerNames, status, error, tools, leftOut } = server;
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveMcpServer(name);
  const check = useCheckMcpServer(name);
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
      {source === "browser" && (
        <>
          <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
        </>
      )}
      {removing && (
        <Confirm
          title="Remove this server?"
          text={`“${name}” and its headers will be forgotten, and agents will lose its tools at once.`}
          verb="Remove"
          action={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}
