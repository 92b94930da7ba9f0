import { EventEmitter, once } from "node:events";
import { times } from "../../support/scenario";
import { watch } from "../../support/viewer";
import { asOrder, fetchAll, sentence, type Feature, type Setting } from "./setting";

/** A chat of n messages and n children, and all that reads it. */
export function chatFeatures(setting: Setting): Feature[] {
  const { n, server, chatId } = setting;
  const chat = `/api/sessions/${chatId}`;
  const get = (path: string) => () => fetchAll(setting, path);
  const post = (path: string, body: object) => () => fetchAll(setting, path, { body });
  let token = "";

  async function share(live: boolean): Promise<void> {
    const body = { audience: "public", detail: "full", live };
    ({ token } = await server.http.json<{ token: string }>(`${chat}/shares`, { body }));
  }

  async function snapshot(): Promise<void> {
    const events = new EventEmitter();
    const watching = watch(server.http, chatId, ({ type }) => events.emit(type));
    const [viewer] = await Promise.all([watching, once(events, "snapshot")]);
    viewer.close();
  }

  async function sendMany(): Promise<void> {
    for (const text of times(n - 1, sentence)) {
      await post(`${chat}/messages`, { text, mode: "quiet" })();
    }
    await server.ask(chatId, sentence(n));
  }

  const delegations = times(n, (): [string, object] => ["delegate", { task: "Work." }]);
  return [
    ["Send n messages, one by one", sendMany],
    ["Run n children", () => server.ask(chatId, asOrder(delegations))],
    ["Read a page of up to 1,000 messages", get(`${chat}/messages?limit=1000&view=all`)],
    ["Open the event stream", snapshot],
    ["List the children", get(`${chat}/children`)],
    ["List the results", get(`${chat}/results`)],
    ["List the receipts", get(`${chat}/receipts`)],
    ["Export as Markdown", get(`${chat}/export`)],
    ["Export as JSON", get(`${chat}/export?format=json`)],
    ["Search, indexing all of that", get("/api/search?q=warehouse")],
    ["Branch at the last message", post(`${chat}/branches`, { id: `${n}`, seq: n, text: "No." })],
    ["Share a live link", () => share(true)],
    ["Draw its page", () => fetchAll(setting, `/share/${token}`)],
    ["Share a frozen link", () => share(false)],
    ["Draw the frozen page", () => fetchAll(setting, `/share/${token}`)],
    ["Continue from the link", () => post("/api/shares/continue", { token })()],
    ["Report usage", get("/api/usage")],
    ["Read the audit log", get("/api/audit")],
  ];
}
