import { type ComponentProps, type ReactNode, useState } from "react";
import { SteadyButton } from "./steady-button";

interface Props extends Omit<ComponentProps<typeof SteadyButton>, "onClick" | "onError"> {
  action: () => Promise<unknown>;
  /** Called with null at each press, and then with the error if the action fails. */
  onError: (error: Error | null) => void;
}

/**
 * A button that is disabled while its action runs. It is for the parts of a shared page, which has
 * no room for React Query. A transition will not do: navigation would wait for the action to end.
 */
export function ActionButton({ action, onError, disabled, ...props }: Props): ReactNode {
  const [isPending, setPending] = useState(false);
  const run = (): void => {
    setPending(true);
    onError(null);
    action()
      .catch(onError)
      .finally(() => setPending(false));
  };
  return <SteadyButton {...props} disabled={disabled || isPending} onClick={run} />;
}
