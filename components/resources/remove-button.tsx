import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Confirm } from "@/components/ui/popups";
import { useChange } from "@/lib/client/api/resource";

export interface Removal {
  verb: "Remove" | "Delete" | "Revoke";
  /** Follows the verb in the question, as in "this server". */
  what: string;
  /** What follows from it. */
  text: string;
  send: () => Promise<unknown>;
}

interface Props extends Removal {
  /** Tells this button from those of the other rows. */
  name?: string;
  onDone?: () => void;
}

/** Asks before it removes something. */
export function RemoveButton({ verb, what, text, send, name, onDone }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const remove = useChange(send);
  const label = name === undefined ? verb : `${verb} ${name}`;
  const ask = (): void => {
    remove.reset();
    setAsking(true);
  };
  return (
    <>
      {verb === "Revoke" ? (
        <Button variant="ghost" aria-label={label} onClick={ask}>
          {verb}
        </Button>
      ) : (
        <IconButton icon={Trash2} label={label} onClick={ask} />
      )}
      {isAsking && (
        <Confirm
          title={`${verb} ${what}?`}
          text={text}
          verb={verb}
          action={remove}
          onDone={onDone}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
