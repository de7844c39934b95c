// One sheet for every shadow root. `docs/ui.md` lists the `--softland-*` properties and the parts that a page can style.

/** A button is a 44 px target. Its transparent border leaves a face of 30 px. */
const BASE = `
:host { all: initial; display: contents; font-family: inherit; color-scheme: var(--softland-color-scheme, inherit); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
p, ol, pre { margin: 0; padding: 0; }
svg { display: block; width: 16px; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
button {
  min-width: 44px; min-height: 44px; padding: 0 11px; border: 7px solid transparent; border-radius: calc(var(--radius) / 1.5 + 7px);
  background: none; background-clip: padding-box !important; color: inherit; font: inherit; font-size: 0.93em; font-weight: 500; cursor: pointer;
}
button:hover { background: var(--wash); color: var(--text); }
:focus-visible { outline: 2px solid var(--softland-focus, light-dark(#2563eb, #93b4fd)); }
button:focus-visible, input:focus-visible { outline-offset: -5px; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;

/** A narrow card has its buttons under the text, and a wide one beside it. */
const CARD = `
.card {
  --background: var(--softland-background, light-dark(#fff, #1d1d21));
  --text: var(--softland-text, light-dark(#18181b, #f4f4f5));
  --muted: var(--softland-muted, light-dark(#5b5b66, #a9a9b4));
  --border: var(--softland-border, light-dark(#e4e4e9, #36363d));
  --radius: var(--softland-radius, 12px);
  --wash: color-mix(in srgb, var(--text) 6%, transparent);
  container-type: inline-size; display: grid; grid-template-columns: auto auto 1fr auto auto auto; align-content: start; padding: 14px;
  border: 1px solid var(--border); border-radius: var(--radius); background: var(--background); color: var(--muted);
  font-family: var(--softland-font, system-ui, sans-serif); font-size: var(--softland-font-size, 0.875rem);
  line-height: 1.43; text-align: start; overflow-wrap: anywhere;
}
[part~=low] { --tone: var(--softland-low, light-dark(#71717a, #a1a1aa)); }
[part~=medium] { --tone: var(--softland-medium, light-dark(#d97706, #fbbf24)); }
[part~=high] { --tone: var(--softland-high, light-dark(#dc2626, #f87171)); }
[part~=critical] { --tone: var(--softland-critical, light-dark(#be123c, #fb7185)); }
.icon { grid-area: 1 / 1; margin-inline-end: 10px; color: var(--tone); }
.icon svg { width: 1.43em; fill: currentColor; stroke: var(--background); }
.heading { grid-area: 1 / 2 / 2 / 6; color: var(--text); }
.title { font-weight: 600; }
.untitled .title { font-weight: 400; }
.count { display: inline-block; margin-inline-start: 6px; padding: 0 6px; border-radius: 1em; background: var(--wash); font-size: 0.86em; font-variant-numeric: tabular-nums; }
.message { grid-area: 2 / 2 / 3 / 7; font-size: 0.93em; }
.message:has(:not(:empty)) { margin-top: 2px; }
.action { grid-area: 3 / 2; margin: 3px -7px -7px; }
.action, .action:hover { background: var(--softland-accent, var(--text)); color: var(--softland-on-accent, var(--background)); }
.action:hover { opacity: 0.88; }
.action[aria-disabled=true] { background: var(--wash); color: var(--muted); opacity: 1; cursor: not-allowed; }
.toggle { grid-area: 3 / 3; place-self: center start; display: flex; align-items: center; gap: 2px; margin: -7px -14px -14px; padding: 0 7px; white-space: nowrap; }
.action + .toggle { margin: 3px 0 -7px; margin-inline: 4px -7px; }
[aria-expanded=true] svg { rotate: 180deg; }
.dismiss { grid-area: 1 / 6; align-self: start; margin: -12px; margin-inline-start: 0; padding: 7px; }
.fold { grid-area: 4 / 2 / 5 / 7; margin-top: 10px; font-size: 0.93em; }
.details { display: flex; align-items: start; border-radius: calc(var(--radius) / 1.5); background: var(--wash); }
.details button { flex: none; }
pre { flex: 1; padding-block: 13px; padding-inline-start: 12px; color: var(--text); font: 0.92em/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
@container (width > 30rem) {
  .heading, .message { grid-column-end: 4; margin-inline-end: 16px; }
  .action, .toggle, .action + .toggle, .dismiss { grid-area: 1 / 4 / 3; align-self: center; margin: -12px 0; }
  .toggle, .action + .toggle { grid-column: 5; }
  .dismiss { grid-column: 6; margin-inline-end: -10px; }
}
`;

/** The host's one track gives it a width in a parent that shrinks to fit, which a container has not by itself. */
const CHAT = `
:host([data-softland=chat]) { display: grid; grid-template-columns: minmax(0, 48rem); }
:host > .card { margin-block: 8px; padding-block: 12px; border-color: color-mix(in srgb, var(--tone) 14%, var(--border)); background: color-mix(in srgb, var(--tone) 4%, var(--background)); }
.feedback { margin-block: 8px -7px; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 0 8px; }
.row button { margin-inline: -7px; box-shadow: inset 0 0 0 1px var(--border); color: var(--text); font-size: 1em; }
.row [role=status] { scroll-margin: 24px; }
.reason, textarea { display: block; width: 100%; margin-bottom: 4px; font: inherit; }
textarea { margin-top: 4px; padding: 8px; border: 1px solid var(--muted); border-radius: calc(var(--radius) / 1.5); background: var(--background); color: var(--text); resize: vertical; }
.stars { display: flex; margin-inline: -12px; }
[role=radiogroup].row { column-gap: 24px; }
.stars label { position: relative; padding: 12px; }
.stars svg { width: 20px; stroke-width: 1.5; }
.stars input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; border-radius: 12px; appearance: none; cursor: pointer; }
.stars label:is(:hover, :has(:checked, ~ :hover, ~ * :checked)) svg { fill: currentColor; color: var(--text); }
`;

/** A toast behind the front one shrinks to its card's padding, and all but 9 px of that is tucked under. */
const TOASTS = `
.layer { inset: 0; width: auto; height: auto; margin: 0; border: 0; padding: 0; background: none; pointer-events: none; }
.toaster {
  position: fixed; inset-block: var(--softland-inset-block, 0 auto); inset-inline: var(--softland-inset-inline, auto 0);
  width: min(100%, var(--softland-width, 400px)); max-height: 100%; padding: 8px 16px 24px; overflow: hidden auto; scrollbar-width: none;
}
ol { display: flex; flex-direction: column; pointer-events: auto; }
li { --gap: 8px; display: grid; grid: 1fr / 100%; order: var(--depth); z-index: calc(20 - var(--depth)); margin-top: var(--gap); }
li .card { align-self: end; min-height: 0; overflow: clip; }
li .card, dialog .card { box-shadow: var(--softland-shadow, 0 1px 2px #0000000d, 0 4px 14px -2px #0000001f); }
.bottom { padding-block: 24px 8px; }
.bottom ol { flex-direction: column-reverse; }
.bottom li { margin-block: 0 var(--gap); }
.bottom .card { align-self: start; }
li.behind .card { align-self: stretch; }
ol:not(:hover, :focus-within) .behind { --gap: -21px; grid-template-rows: 0fr; scale: calc(1 - var(--depth) / 20) 1; }
ol:not(:hover, :focus-within) .behind .card > * { opacity: 0; translate: 0 30px; }
.pinned .heading { grid-column-end: 4; }
.pinned .action { grid-area: 1 / 4; align-self: center; margin: -12px 0; margin-inline: 6px -10px; }
.pinned :is(.message, .toggle) { display: none; }
@media (width < 1180px) {
  .layer:not([popover]) .toaster { position: absolute; inset: 100% -16px auto; width: auto; max-height: calc(50dvh - 50%); }
}
`;

const DIALOG = `
dialog { width: min(100% - 32px, 380px); max-width: none; border: 0; padding: 0; background: none; overflow: visible; }
dialog::backdrop { background: #09090b80; backdrop-filter: blur(3px); }
dialog .card { position: relative; display: flex; flex-direction: column; max-height: calc(100dvh - 32px); padding: 24px; overflow: auto; outline: none; }
dialog .icon svg { width: 32px; margin-bottom: 14px; }
dialog .title { font-size: 1.25em; }
dialog .message, dialog .action { font-size: 1em; }
dialog .action { min-height: 52px; margin-top: 14px; }
dialog .card .toggle { align-self: center; margin: 2px 0 -14px; }
dialog .dismiss { position: absolute; inset-block-start: 22px; inset-inline-end: 22px; }
`;

const MOTION = `
@media (prefers-reduced-motion: no-preference) {
  li, li .card > *, svg { transition: 0.35s cubic-bezier(0.2, 0.9, 0.3, 1); transition-property: grid-template-rows, margin, scale, translate, rotate, opacity; }
  li, dialog .card { animation: arrive 0.35s cubic-bezier(0.2, 0.9, 0.3, 1); }
  li[inert] { animation: leave 0.2s forwards; }
}
@keyframes arrive { from { grid-template-rows: 0fr; opacity: 0; scale: 0.96; } }
@keyframes leave { to { grid-template-rows: 0fr; margin-block: -15px; opacity: 0; } }
@media (forced-colors: active) { button { border-width: 1px; } }
`;

export const STYLES = BASE + CARD + CHAT + TOASTS + DIALOG + MOTION;
