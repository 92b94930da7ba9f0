/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  agentRules: false,
  // Puts every page's title and preview in its head, for any program that unfurls a link.
  htmlLimitedBots: /.*/,
  experimental: { agentUpgrade: false },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Pages get more: see lib/host/page-headers.ts.
  headers: () => [
    { source: "/:path*", headers: [{ key: "X-Content-Type-Options", value: "nosniff" }] },
  ],
};

export default config;
