export { MessageActions } from "./message-actions";
export { Origin } from "./origin";
