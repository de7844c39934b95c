import { Component, createElement, type ErrorInfo, type ReactNode } from "react";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import type { Notice } from "../types.js";
import { label } from "../ui/labels.js";

export interface ErrorBoundaryProps {
  dispatcher: Dispatcher;
  /** Shown in place of children that threw. `reset` renders them again. */
  fallback?: (notice: Notice, reset: () => void) => ReactNode;
  children?: ReactNode;
}

interface BoundaryState {
  /** Boxed, since `null` and `undefined` can be thrown too. */
  caught: { error: unknown } | undefined;
}

/** Shows a safe notice in place of children that throw, and reports the error with the source "react". */
export class ErrorBoundary extends Component<ErrorBoundaryProps, BoundaryState> {
  override state: BoundaryState = { caught: undefined };

  readonly #reset = (): void => this.setState({ caught: undefined });

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { caught: { error } };
  }

  override componentDidCatch(error: unknown, { componentStack }: ErrorInfo): void {
    // Names only: the sanitizer would take the whole stack away.
    const components = componentStack?.match(/(?<=^\s*(?:at )?)[A-Z][\w$]*/gm)?.slice(0, 20);
    this.props.dispatcher.trackError(error, { source: "react", metadata: { components } });
  }

  override render(): ReactNode {
    const { dispatcher, fallback, children } = this.props;
    controlsOf(dispatcher);
    if (!this.state.caught) return children;
    const notice = dispatcher.explain(this.state.caught.error);
    if (fallback) return fallback(notice, this.#reset);
    return createElement(
      "div",
      { role: "alert" },
      createElement("strong", null, notice.title),
      createElement("p", null, notice.message),
      createElement("button", { type: "button", onClick: this.#reset }, label(dispatcher.locale, "action.retry")),
    );
  }
}
