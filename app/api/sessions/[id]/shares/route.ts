import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newShare, type ShareList, type Share } from "@/lib/domain/shares";

export const GET = route(
  { summary: "List a session's share links", params: SESSION_PARAMS, answer: json<ShareList>() },
  async ({ skein, principal, params }) => {
    const { shareTokens, url } = skein;
    const rows = await skein.shares.list(principal, params.id);
    const shares = await Promise.all(rows.map((row) => shareTokens.describe(row)));
    const shownFiles = await skein.shares.shownFiles(principal, params.id);
    const hasRowsRun = await skein.rowsRuns.existWithin(principal, params.id);
    return {
      shares,
      shownFiles,
      address: url,
      hasRowsRun,
      publicLinks: await skein.sharing.allowsPublicLinks(),
    };
  },
);

export const POST = route(
  {
    summary: "Create a share link",
    params: SESSION_PARAMS,
    body: newShare,
    status: 201,
    answer: json<Share>(),
  },
  async ({ skein, principal, params, body }) => {
    const share = await skein.shares.create(principal, params.id, body);
    return skein.shareTokens.describe(share);
  },
);
