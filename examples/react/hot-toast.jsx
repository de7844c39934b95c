import { useEffect } from "react";
import { Toaster, toast } from "react-hot-toast";

export function Toasts({ dispatcher }) {
  useEffect(
    () => dispatcher.on("toast", ({ message }, { id }) => toast.error(message, { id: `softland-${id}` })),
    [dispatcher],
  );
  return <Toaster />;
}
