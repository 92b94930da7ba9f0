import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newBranch } from "@/lib/domain/requests";

export const GET = route<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.branches.versions(principal, params.id)),
);

export const POST = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const branch = await skein.branches.create(
    principal,
    params.id,
    await readBody(request, newBranch),
  );
  return Response.json(branch, { status: 201 });
});
