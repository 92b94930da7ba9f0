import { required } from "@/lib/util/assert";
import { followChatList, type ChatListMessage } from "./chat-list-stream";

// A shared worker: one connection for all of a browser's tabs, hidden ones included. It ends with
// the last of them, and unlike Web Locks it exists on plain HTTP.

const tabs = new Set<MessagePort>();
let following: AbortController | undefined;
/** What a tab that joins an open stream has missed. */
let ready: ChatListMessage | undefined;

function relay(message: ChatListMessage): void {
  if (message.type !== "chats") ready = message.type === "ready" ? message : undefined;
  for (const tab of tabs) tab.postMessage(message);
}

function leave(tab: MessagePort): void {
  tabs.delete(tab);
  if (tabs.size > 0) return;
  // Tabs that are signed out keep the worker alive, and it would go on being refused.
  following?.abort();
  following = ready = undefined;
}

addEventListener("connect", (event) => {
  const tab = required((event as MessageEvent).ports[0], "A tab connects through a port.");
  tabs.add(tab);
  // A tab sends a message only when it is leaving.
  tab.addEventListener("message", () => leave(tab));
  tab.start();
  if (ready) tab.postMessage(ready);
  if (following) return;
  following = new AbortController();
  // The worker is named by the id of its person.
  void followChatList(self.name, relay, following.signal);
});
