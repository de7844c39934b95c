// Many apps never say that a run has begun. A press on one of their controls is the next best sign.

/** @internal */
export const CONTROLS = "button, a, [role=button], [role=menuitem], [type=submit], [type=button], [type=file]";

/** @internal */
export const TEXT_BOXES = "textarea, input, [contenteditable]";

/** @internal Calls `listener` ahead of the app's own handlers, until the result is called. */
export function onAttempt(listener: (press: Event) => void): () => void {
  const types = ["click", "keydown"];
  function hear(event: Event): void {
    const controls = event.type === "click" ? CONTROLS : (event as KeyboardEvent).key === "Enter" && TEXT_BOXES;
    // The notices' own controls are in shadow roots, so their events have a plain host as the target.
    if (controls && (event.target as Element).closest?.(controls)) listener(event);
  }
  // React Native has no document.
  const page = globalThis.document as Document | undefined;
  for (const type of types) page?.addEventListener(type, hear, true);
  return () => types.forEach((type) => page?.removeEventListener(type, hear, true));
}
