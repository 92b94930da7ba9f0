import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { change } from "@/app/api/tools/change";
import { searchEndpointInput } from "@/lib/domain/web-search";

export const PUT = route((call) =>
  change(call, "tools/search", "saved", async (admin) =>
    admin.saveSearch(await readBody(call.request, searchEndpointInput)),
  ),
);

export const DELETE = route((call) =>
  change(call, "tools/search", "removed", (admin) => admin.removeSearch()),
);
