import { openApiDocument } from "./document";
import { endpointOf, type FoundRoute } from "./routes";

/** The text of each file that is made from the routes, by its path. */
export function generateFiles(routes: FoundRoute[]): Record<string, string> {
  return {
    "app/api/openapi.json/document.json": `${JSON.stringify(openApiDocument(routes), null, 2)}\n`,
    "lib/api-client/routes.generated.ts": routeIndex(routes),
  };
}

function routeIndex(routes: FoundRoute[]): string {
  const entries = routes.map(
    (found) =>
      `  "${endpointOf(found)}": typeof import("@/${found.file.replace(/\.ts$/, "")}").${found.method};`,
  );
  return `// \`npm run openapi\` writes this file. It holds only types, so no server code follows an import.

export interface Routes {
${entries.join("\n")}
}
`;
}
