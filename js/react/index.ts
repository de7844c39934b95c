"use client";

export type { ActiveNotice } from "../ui/store.js";
export { ErrorBoundary, type ErrorBoundaryProps } from "./boundary.js";
export { useNotices, useRunState } from "./hooks.js";
