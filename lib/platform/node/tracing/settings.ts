import { z } from "zod";
import { parseInput } from "@/lib/domain/requests";
import type { Environment } from "@/lib/models/environment";

const PROTOCOLS = ["http/protobuf", "http/json"] as const;
export type TraceProtocol = (typeof PROTOCOLS)[number];

const address = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const protocol = z.enum(PROTOCOLS, "must be http/protobuf or http/json");

const variables = z.object({
  OTEL_TRACES_EXPORTER: z.enum(["otlp"], "must be otlp or none").optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: address.optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: address.optional(),
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol.optional(),
});

/** Null unless the operator has asked for traces. OpenTelemetry reads its other variables itself. */
export function traceProtocolFrom(environment: Environment): TraceProtocol | null {
  const { OTEL_SDK_DISABLED, OTEL_TRACES_EXPORTER } = environment;
  if (OTEL_SDK_DISABLED?.toLowerCase() === "true" || OTEL_TRACES_EXPORTER === "none") return null;
  const { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: own, ...reasons } = parseInput(
    variables,
    environment,
  );
  if (Object.keys(reasons).length === 0) return null;
  // The general one may be meant for other signals, so it is checked only if it applies.
  const general = z.object({ OTEL_EXPORTER_OTLP_PROTOCOL: protocol.default("http/protobuf") });
  return own ?? parseInput(general, environment).OTEL_EXPORTER_OTLP_PROTOCOL;
}
