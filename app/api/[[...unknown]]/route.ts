import { route } from "@/app/api/_http/handler";
import { Problem } from "@/lib/util/problem";

const noSuchRoute = route({ summary: "Refuse an unknown path" }, ({ request }) => {
  throw new Problem(404, `There is no route ${new URL(request.url).pathname}.`);
});

export {
  noSuchRoute as DELETE,
  noSuchRoute as GET,
  noSuchRoute as PATCH,
  noSuchRoute as POST,
  noSuchRoute as PUT,
};
