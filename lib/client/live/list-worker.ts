import { required } from "@/lib/util/assert";
import { followChatList, type ChatListMessage } from "./chat-list-stream";

// A shared worker: one connection for all of a browser's tabs, hidden ones included. It ends with
// the last of them, and unlike Web Locks it exists on plain HTTP.

const tabs = new Set<MessagePort>();
let isFollowing = false;
/** What a tab that joins an open stream has missed. */
let ready: ChatListMessage | undefined;

function relay(message: ChatListMessage): void {
  if (message.type !== "chats") ready = message.type === "ready" ? message : undefined;
  for (const tab of tabs) tab.postMessage(message);
}

addEventListener("connect", (event) => {
  const tab = required((event as MessageEvent).ports[0], "A tab connects through a port.");
  tabs.add(tab);
  // A tab sends a message only when it is leaving.
  tab.addEventListener("message", () => tabs.delete(tab));
  tab.start();
  if (ready) tab.postMessage(ready);
  if (isFollowing) return;
  // Signing out ends the stream. The next tab to come has signed in again.
  isFollowing = true;
  void followChatList(relay, new AbortController().signal).then(() => (isFollowing = false));
});
