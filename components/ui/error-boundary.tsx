import { Component, type ReactNode } from "react";
import { ErrorMessage } from "./callout";

type Props = { children: ReactNode } & (
  | { fallback: ReactNode }
  /** Says that the part with this name, such as "The inspector", could not be shown. */
  | { name: string; className?: string }
);

/** Keeps the page working when one part of it throws while it is drawn. */
export class ErrorBoundary extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    if ("fallback" in this.props) return this.props.fallback;
    const { name, className } = this.props;
    const error = new Error(`${name} could not be shown. Reload the page to try again.`);
    return <ErrorMessage error={error} className={className} />;
  }
}
