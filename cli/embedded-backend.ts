import { DEFAULT_PAGE_SIZE } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import type { Core } from "@/lib/host/assembly";
import type { ChatBackend } from "./chat-backend";

export function embeddedBackend(core: Core): ChatBackend {
  const { chats, sessions, approvals, recipes } = core.services;
  return {
    create: (chat) => chats.create(OPERATOR, chat),
    check: (file) => recipes.check(OPERATOR, file),
    send: (id, text) => sessions.send(OPERATOR, id, { text }),
    watch: (id) => sessions.watch(OPERATOR, id),
    messages: (id) => sessions.messages(OPERATOR, id, { view: "people", limit: DEFAULT_PAGE_SIZE }),
    children: (id) => sessions.children(OPERATOR, id),
    answer: (id, askId, answer) => approvals.answer(OPERATOR, id, askId, answer),
    stopAll: (id) => sessions.stop(OPERATOR, id, "tree"),
    remove: (id) => chats.remove(OPERATOR, id),
    linkTo: () => null,
    close: () => core.close(),
  };
}
