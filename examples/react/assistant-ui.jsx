import { ErrorPrimitive, MessagePrimitive, useAuiState } from "@assistant-ui/react";

export function MessageError({ dispatcher }) {
  const error = useAuiState(({ message }) => message.status?.error);
  return (
    <MessagePrimitive.Error>
      <ErrorPrimitive.Root>
        <ErrorPrimitive.Message>{error && dispatcher.explain(error).message}</ErrorPrimitive.Message>
      </ErrorPrimitive.Root>
    </MessagePrimitive.Error>
  );
}
