import { defineConfig } from "oxlint";

/** The folders of lib/, apart from the browser's own. Each may import only from those before it. */
const LAYERS = [
  "util",
  "domain",
  "tables",
  "charts",
  "api-client",
  "net",
  "db",
  "store",
  "access",
  "accounts",
  "models",
  "recipes",
  "live",
  "agent",
  "activations",
  "workflows",
  "tools",
  "observability",
  "services",
  "host",
  "platform",
];
/** The layers that a browser gets too. */
const SHARED_LAYERS = ["util", "domain", "tables", "charts", "api-client"];
const SERVER_LAYERS = LAYERS.filter((layer) => !SHARED_LAYERS.includes(layer));
const TESTS = ["**/*.test.ts", "**/*.test.tsx", "test/**", "e2e/**"];

/** Matches an import from one of these folders, whether by `@/` or by a relative path. */
const from = (folders, message) => ({ regex: `^(@/|(\\.\\./)+)(${folders.join("|")})/`, message });

const noFramework = {
  regex: "^(next|react|react-dom)(/|$)",
  message: "The engine imports nothing from Next or React.",
};
const noNode = {
  regex: "^(node:|undici$|@libsql/|@/(lib/platform|cli)/)",
  message: "Only lib/platform and cli may know which platform this is.",
};
const onlyWorkerdModules = {
  regex:
    "^(node:(child_process|worker_threads|net|dns|http)|undici$|sharp$|@libsql/)|(\\.|platform)/node/",
  message: "This folder runs at the edge, which has no processes, threads or sockets.",
};
const noLaterLayer = (layer) =>
  from(
    [...LAYERS.slice(LAYERS.indexOf(layer) + 1), "client"]
      .flatMap((later) => [later, `lib/${later}`])
      .concat("cli", "components", "app"),
    `lib/${layer} may import only from the layers before it.`,
  );
const noServerLayer = from(
  SERVER_LAYERS.map((layer) => `lib/${layer}`),
  "Of the server's layers, a browser gets only lib/util, lib/domain, lib/tables, lib/charts and lib/api-client.",
);

const refuse = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

export default defineConfig({
  // Their packages are installed only for the comparison.
  ignorePatterns: ["bench/peers"],
  plugins: ["eslint", "typescript", "unicorn", "oxc", "import", "react", "jsx-a11y", "nextjs"],
  options: { typeAware: true, denyWarnings: true, reportUnusedDisableDirectives: "error" },
  categories: { correctness: "error" },
  rules: {
    eqeqeq: "error",
    "max-depth": ["error", 4],
    "max-lines": ["error", { max: 400 }],
    "no-shadow": "error",
    "no-var": "error",
    "prefer-const": "error",
    "import/no-cycle": ["error", { ignoreTypes: false }],
    "import/no-duplicates": "error",
    "react/no-danger": "error",
    "react/rules-of-hooks": "error",
    "typescript/ban-ts-comment": "error",
    "typescript/no-misused-promises": "error",
    "typescript/no-unnecessary-type-assertion": "error",
    "typescript/only-throw-error": "error",
    "typescript/return-await": ["error", "error-handling-correctness-only"],
    "typescript/switch-exhaustiveness-check": [
      "error",
      { considerDefaultExhaustiveForUnions: true },
    ],
    "unicorn/prefer-node-protocol": "error",
  },
  overrides: [
    {
      files: ["**/*.ts", "**/*.tsx"],
      excludeFiles: TESTS,
      rules: {
        "typescript/explicit-function-return-type": ["error", { allowExpressions: true }],
        "typescript/no-explicit-any": "error",
        "typescript/no-unsafe-argument": "error",
        "typescript/no-unsafe-assignment": "error",
        "typescript/no-unsafe-call": "error",
        "typescript/no-unsafe-member-access": "error",
        "typescript/no-unsafe-return": "error",
      },
    },
    {
      files: ["lib/**", "cli/**"],
      excludeFiles: TESTS,
      rules: { "typescript/no-non-null-assertion": "error" },
    },
    ...LAYERS.map((layer) => ({
      files: [`lib/${layer}/**`],
      rules: {
        ...refuse(noLaterLayer(layer), noFramework, noNode),
        "no-restricted-globals": ["error", "process", "Buffer", "setImmediate", "require"],
      },
    })),
    {
      files: ["lib/platform/node/**"],
      rules: { ...refuse(noLaterLayer("platform")), "no-restricted-globals": "off" },
    },
    {
      files: ["cli/**"],
      rules: refuse(from(["lib/client", "components", "app"], "The command has no pages.")),
    },
    {
      files: ["lib/platform/common/**", "lib/platform/edge/**"],
      rules: {
        ...refuse(noLaterLayer("platform"), noFramework, onlyWorkerdModules),
        "no-restricted-globals": ["error", "process", "require"],
      },
    },
    {
      files: ["lib/client/**"],
      rules: refuse(noServerLayer, noNode, {
        // Its files lie one folder deep, so `../live` is its own.
        regex: `^(@/|(\\.\\./){2,})(${[...SERVER_LAYERS, "components", "app"].join("|")})/`,
        message:
          "lib/client imports only from lib/util, lib/domain, lib/tables, lib/charts and lib/api-client.",
      }),
    },
    {
      files: ["components/**"],
      rules: refuse(noServerLayer, noNode, from(["app"], "Components come before pages."), {
        regex: "^next/dynamic$",
        message: "It breaks the page if the server is down. Use onDemand.",
      }),
    },
    { files: ["app/**"], rules: refuse(noNode) },
    {
      files: TESTS,
      rules: {
        "import/no-cycle": "error",
        "max-lines": "off",
        "no-restricted-imports": "off",
        "no-restricted-globals": "off",
      },
    },
  ],
});
