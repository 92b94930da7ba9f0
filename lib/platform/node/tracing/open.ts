import { setGlobalErrorHandler } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Observer } from "@/lib/observability/observer";
import { log } from "@/lib/platform/common/console-log";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { TraceProtocol } from "./settings";
import { SpanObserver } from "./span-observer";

/** The library's own 2,048 would drop spans of a wide fan-out. */
const MAX_QUEUED_SPANS = "32768";

export interface Tracing {
  observer: Observer;
  /** Sends what is left. */
  close(): Promise<void>;
}

/** The provider is never made the global one: Next would send it addresses that hold tokens. */
export function openTracing(protocol: TraceProtocol): Tracing {
  const report = (error: unknown): void => log("tracing.failed", errorLogFields(error));
  setGlobalErrorHandler(report);
  process.env.OTEL_BSP_MAX_QUEUE_SIZE ||= MAX_QUEUED_SPANS;
  const exporter = protocol === "http/json" ? new JsonExporter() : new ProtobufExporter();
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "skein" }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  const spans = new SpanObserver(provider.getTracer("skein"));
  return {
    observer: spans,
    close() {
      spans.endAll();
      return provider.shutdown().catch(report);
    },
  };
}
