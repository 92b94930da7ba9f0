import { Lock, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { Confirm } from "@/components/ui/popups";
import { useRemoveConnection } from "@/lib/client/models";
import { PROTOCOL_NAMES } from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";

interface Props {
  connection: ModelConnection;
  isDefault: boolean;
  onEdit: () => void;
}

export function ConnectionItem({ connection, isDefault, onEdit }: Props): ReactNode {
  const { name, model, baseUrl, hasKey, source } = connection;
  const { canManage } = useWorkspace();
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveConnection(name);
  return (
    <li className="flex items-center gap-1 py-3 ps-4 pe-3">
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium wrap-anywhere">{model ? `${name}/${model}` : name}</span>
          {isDefault && <Badge>Default</Badge>}
          {source === "environment" && (
            <Badge icon={Lock} title="Change it where the server is started.">
              Set by the environment
            </Badge>
          )}
        </div>
        <p className="mt-1 text-xs text-muted wrap-anywhere">
          {`${PROTOCOL_NAMES[connection.protocol]} · `}
          {baseUrl && `${baseUrl} · `}
          {hasKey ? "Key stored" : "No key"}
        </p>
      </div>
      {canManage && source === "browser" && (
        <>
          <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
        </>
      )}
      {removing && (
        <Confirm
          title="Remove this connection?"
          text={`“${name}” and its key will be forgotten. Chats that use it will need another model.`}
          verb="Remove"
          action={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
