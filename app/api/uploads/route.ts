import { route } from "@/app/api/_http/handler";
import { readBytes, readQuery } from "@/app/api/_http/input";
import { checkFileSize } from "@/lib/domain/attachments";
import { uploadQuery } from "@/lib/domain/requests";

export const POST = route(async ({ skein, principal, request }) => {
  const { name } = readQuery(request, uploadQuery);
  const upload = await skein.attachments.upload(
    principal,
    async () => {
      const bytes = await readBytes(request, (size) => checkFileSize(name, size));
      return { kind: "file", name, bytes };
    },
    request.signal,
  );
  return Response.json(upload, { status: 201 });
});
