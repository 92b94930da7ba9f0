import { Component, type ReactNode } from "react";
import { ErrorMessage } from "./callout";

interface Props {
  /** Such as "The inspector". */
  name: string;
  className?: string;
  children: ReactNode;
}

/** Keeps the page working when one part of it throws while it is drawn. */
export class ErrorBoundary extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    const { name, className, children } = this.props;
    if (!this.state.hasFailed) return children;
    const error = new Error(`${name} could not be shown. Reload the page to try again.`);
    return <ErrorMessage error={error} className={className} />;
  }
}
