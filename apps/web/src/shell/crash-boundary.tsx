import { Component, type ReactNode } from 'react';
import { problemOf } from '../api/api-error';
import { Failure } from '../ui/states';

interface State {
  error?: Error;
}

/** Catches a server that is away at the start, and a page whose script an upgrade has replaced. */
export class CrashBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    const detail = problemOf(error)?.detail ?? 'This page could not be loaded. Check your connection.';
    return { error: new Error(detail) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} onRetry={() => location.reload()} /> : this.props.children;
  }
}
