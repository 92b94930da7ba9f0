/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  headers: () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
        // An address can hold a token.
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
