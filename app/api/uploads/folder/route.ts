import { route } from "@/app/api/_http/handler";
import { readBytes, readQuery } from "@/app/api/_http/input";
import { checkFolderSize } from "@/lib/domain/attachments";
import { uploadQuery } from "@/lib/domain/requests";

/** For the form's own lines, which name each file. */
const FRAMING_BYTES = 5_000_000;

export const POST = route(async ({ skein, principal, request }) => {
  const { name } = readQuery(request, uploadQuery);
  const type = request.headers.get("content-type") ?? "";
  const upload = await skein.attachments.upload(
    principal,
    async () => {
      const bytes = await readBytes(request, (size) => checkFolderSize(0, size - FRAMING_BYTES));
      return { kind: "folder", name, bytes, type };
    },
    request.signal,
  );
  return Response.json(upload, { status: 201 });
});
