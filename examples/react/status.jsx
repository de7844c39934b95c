import { ErrorBoundary, useNotices, useRunState } from "softland/react";

export function Status({ dispatcher, children }) {
  const state = useRunState(dispatcher);
  const { toasts, dismiss } = useNotices(dispatcher);
  return (
    <>
      <output>{state}</output>
      <ul aria-live="polite">
        {toasts.map(({ id, notice }) => (
          <li key={id}>
            {notice.title} <button onClick={() => dismiss(id)}>Dismiss</button>
          </li>
        ))}
      </ul>
      <ErrorBoundary dispatcher={dispatcher}>{children}</ErrorBoundary>
    </>
  );
}
