import { useEffect } from "react";
import { useNotices } from "softland/react";
import { Toaster, toast } from "sonner";

function Toast({ id, notice: { title, message }, dismiss }) {
  useEffect(() => {
    toast.error(title, { id, description: message, onDismiss: () => dismiss(id), onAutoClose: () => dismiss(id) });
  }, [id, title, message, dismiss]);
}

export function Toasts({ dispatcher }) {
  const { toasts, dismiss } = useNotices(dispatcher);
  return (
    <>
      <Toaster />
      {toasts.map(({ id, notice }) => (
        <Toast key={id} id={id} notice={notice} dismiss={dismiss} />
      ))}
    </>
  );
}
