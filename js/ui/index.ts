export { mountNotices, type NoticesOptions } from "./mount.js";
