import { Lock, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { Confirm } from "@/components/ui/popups";
import { ListRow } from "@/components/ui/query-list";
import { useRemoveConnection } from "@/lib/client/api/models";
import { PROTOCOL_NAMES } from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";

interface Props {
  connection: ModelConnection;
  isDefault: boolean;
  onEdit: () => void;
}

export function ConnectionItem({ connection, isDefault, onEdit }: Props): ReactNode {
  const { name, model, baseUrl, hasKey, source } = connection;
  const { canManage } = useShell();
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveConnection(name);
  const title = (
    <>
      <span>{model ? `${name}/${model}` : name}</span>
      {isDefault && <Badge>Default</Badge>}
      {source === "environment" && (
        <Badge icon={Lock} title="Change it where the server is started.">
          Set by the environment
        </Badge>
      )}
    </>
  );
  const facts = [PROTOCOL_NAMES[connection.protocol], baseUrl, hasKey ? "Key stored" : "No key"];
  return (
    <ListRow title={title} facts={facts.filter(Boolean).join(" · ")}>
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
    </ListRow>
  );
}
