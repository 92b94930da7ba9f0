export { MessageActions } from "./message-actions";
export { BranchOriginLink } from "./branch-origin-link";
