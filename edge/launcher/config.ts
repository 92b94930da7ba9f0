import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import wrangler from "../wrangler.json";

const ENTRY = "worker.js";
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const text = JSON.stringify;

/**
 * wrangler.json in workerd's own format, which can take variables from the environment and so
 * keeps secrets off the disk. `dist` is edge/dist, which must be workerd's import path too.
 */
export function workerdConfig(
  dist: string,
  storage: string,
  variables: Record<string, string>,
): string {
  const { assets, compatibility_date, compatibility_flags, durable_objects } = wrangler;
  const { name: teams, class_name: className } = durable_objects.bindings[0]!;
  const { run_worker_first, html_handling } = assets;
  const others = readdirSync(join(dist, "worker")).filter((name) => name !== ENTRY);
  const modules = [ENTRY, ...others].map((name) => {
    const kind = name.endsWith(".wasm") ? "wasm" : "esModule";
    return `(name = ${text(name)}, ${kind} = embed ${text(`/worker/${name}`)})`;
  });
  const bindings = [
    `(name = ${text(teams)}, durableObjectNamespace = ${text(className)})`,
    `(name = ${text(assets.binding)}, service = (name = "assets", entrypoint = "AssetWorker"))`,
    ...Object.keys(variables)
      .filter((name) => name !== teams && name !== assets.binding)
      .map((name) => `(name = ${text(name)}, fromEnvironment = ${text(name)})`),
  ];
  const { NODE_EXTRA_CA_CERTS: authorityFile = "" } = variables;
  const authorities =
    existsSync(authorityFile) && readFileSync(authorityFile, "utf8").match(CERTIFICATE);
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "skein", worker = (
      modules = [${modules.join(", ")}],
      compatibilityDate = ${text(compatibility_date)},
      compatibilityFlags = ${text(compatibility_flags)},
      bindings = [${bindings.join(", ")}],
      durableObjectNamespaces = [(className = ${text(className)}, uniqueKey = "teams", enableSql = true)],
      durableObjectStorage = (localDisk = "storage"),
    )),
    (name = "assets", assets = (
      path = ${text(join(dist, "assets"))},
      config = ${text(text({ run_worker_first, html_handling }))},
      userWorker = "skein",
    )),
    (name = "storage", disk = (path = ${text(storage)}, writable = true)),
    # As on Node, models and MCP servers may be at private addresses.
    (name = "internet", network = (
      allow = ["public", "private"],
      tlsOptions = (trustBrowserCas = true, trustedCertificates = ${text(authorities || [])}),
    )),
  ],
  sockets = [
    (name = "http", http = (), service = "skein"),
    (name = "launcher", http = (), service = (name = "skein", entrypoint = "launcher")),
  ],
);
`;
}
