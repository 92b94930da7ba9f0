// Knip finds the entry points of Next, Vitest and the npm scripts by itself. The rest are files
// that are bundled or started by their path.

const paths = { "@/*": ["../*"] };

/** @type {import("knip").KnipConfig} */
export default {
  workspaces: {
    ".": {
      entry: [
        "cli/main.ts",
        "lib/platform/edge/worker.ts",
        "lib/platform/node/workers/*.worker.ts",
        "e2e/**/*.spec.ts",
        "e2e/support/acp-agent.js",
        "test/**/*.test-d.ts",
        "test/external/dsh-runtime.js",
        "test/web/unruly-server.js",
      ],
      ignoreBinaries: ["bwrap"],
      ignoreDependencies: [
        // The `built:` modules of edge/modules.js.
        "built",
        // The tests start these as programs.
        "@modelcontextprotocol/server-everything",
        "@modelcontextprotocol/server-filesystem",
      ],
    },
    bench: {
      entry: ["main.ts", "{programs,peers}/*.ts", "scenarios/soak/probe.js"],
      paths,
      // Pinned for deepagents, which needs them.
      ignoreDependencies: ["@langchain/core", "@langchain/langgraph"],
    },
    edge: {
      entry: ["launcher/main.ts"],
      paths,
      // The build and the launcher load these by their path, and wrangler deploys.
      ignoreDependencies: ["@opennextjs/cloudflare", "workerd", "wrangler"],
    },
  },
};
