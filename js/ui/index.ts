export { mountNotices, type NoticesOptions } from "./mount.js";
export { noticeStore, type NoticeStore } from "./notice-store.js";
export type { ActiveNotice, Notices } from "./store.js";
