import { useEffect } from "react";
import { useNotices } from "softland/react";
import { Toaster, toast } from "sonner";

function Toast({ active, handler, dismiss, expire, act }) {
  useEffect(() => {
    const { id, notice, label, isLasting, isWaiting } = active;
    function onClick(event) {
      event.preventDefault(); // softland decides whether the toast goes.
      act(id);
      handler(notice);
    }
    toast.error(notice.title, {
      id: `softland-${id}`,
      description: notice.message,
      action: handler && !isWaiting ? { label, onClick } : undefined,
      duration: isLasting || handler ? Infinity : 6000,
      onDismiss: () => dismiss(id),
      onAutoClose: () => expire(id),
    });
  }, [active, handler, dismiss, expire, act]);
}

export function Toasts({ dispatcher, actions = {} }) {
  const { toasts, dismiss, expire, act } = useNotices(dispatcher);
  useEffect(() => dispatcher.on("removed", ({ id }) => toast.dismiss(`softland-${id}`)), [dispatcher]);
  return (
    <>
      <Toaster closeButton />
      {toasts.map((active) => (
        <Toast key={active.id} handler={actions[active.notice.action]} {...{ active, dismiss, expire, act }} />
      ))}
    </>
  );
}
