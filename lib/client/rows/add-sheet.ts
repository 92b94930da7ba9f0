import { request } from "../api/http";
import { pickedFile } from "../attachments/picked-item";
import { upload } from "../attachments/uploads";
import { formatTime } from "../text/format";

/** Puts a file in a chat, or in a new one, with a message that calls no model. */
export async function addSheet(
  file: File,
  chatId: string | undefined,
  options: Parameters<typeof upload>[1],
): Promise<{ chatId: string; path: string }> {
  const { id: uploadId } = await upload(pickedFile(file), options);
  // Not the file's name, since a link that hides attachments still shows the title.
  const title = `Run over a sheet, ${formatTime(Date.now())}`;
  const params = { id: chatId ?? (await request("POST /sessions", { body: { title } })).id };
  const sent = await request("POST /sessions/{id}/messages", {
    params,
    body: { attachments: [uploadId], talk: true },
  });
  // It gets another name if the chat has a file of this one.
  const { messages } = await request("GET /sessions/{id}/messages", { params, query: {} });
  const path = messages.find(({ id }) => id === sent.id)?.notes.attachments?.[0]?.path;
  if (!path) throw new Error("The file was added to the chat. Choose it from the chat’s files.");
  return { chatId: params.id, path };
}
