/** @type {import("next").NextConfig} */
const config = {
  // Lists the parts of Next that serving needs, which are all that the package holds of it.
  output: "standalone",
  poweredByHeader: false,
  agentRules: false,
  // Puts every page's title and preview in its head, for any program that unfurls a link.
  htmlLimitedBots: /.*/,
  experimental: {
    agentUpgrade: false,
    // Loading every route at once takes half of the start. Each takes milliseconds at its first use.
    preloadEntriesOnStart: false,
    // Neither pages nor images are cached on disk, so Skein's own folder can be read-only.
    isrFlushToDisk: false,
    // A link that is followed during an outage waits, where it would end on the browser's error page.
    // The option is experimental, so Next is pinned and `e2e/on-demand.spec.ts` checks what it does.
    useOffline: true,
    // Fewer and larger scripts compress better.
    turbopackChunking: { minChunkSize: 200_000, maxMergeChunkSize: 600_000 },
  },
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Pages get more: see lib/net/server/page-headers.ts.
  headers: () => [
    { source: "/:path*", headers: [{ key: "X-Content-Type-Options", value: "nosniff" }] },
  ],
};

export default config;
