import { trace as otel, ROOT_CONTEXT, SpanStatusCode, TraceFlags } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import type { Logger } from "pino";
import type { CommitObserver } from "../../core/bridge/room.ts";
import { type FinishedSpan, type OpenCalls, spansOf } from "./spans.ts";

export interface TracingSettings {
  /** Where to post OTLP. */
  url: string;
  service: string;
}

/** An OTLP exporter that logs failures, since the SDK silently drops a batch that it cannot deliver. */
function exporterFor(url: string, log: Logger): SpanExporter {
  const otlp = new OTLPTraceExporter({ url, timeoutMillis: 3_000 });
  return {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error) log.warn({ err: result.error, spans: spans.length }, "Spans were not exported");
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
}

/** Spans are made from committed events, so the runtime has no tracing code and outside agents are traced too. */
export function trace(
  activity: CommitObserver,
  { url, service }: TracingSettings,
  log: Logger,
): { close(): Promise<void> } {
  let ids = { traceId: "", spanId: "" };
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": service }),
    idGenerator: { generateTraceId: () => ids.traceId, generateSpanId: () => ids.spanId },
    spanProcessors: [new BatchSpanProcessor({ exporter: exporterFor(url, log), scheduledDelayMillis: 1_000 })],
  });
  const tracer = provider.getTracer("pentimento");

  function send({ traceId, spanId, parentId, name, kind, start, end, attributes, failed }: FinishedSpan): void {
    ids = { traceId, spanId };
    const parent = parentId && { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED };
    const context = parent ? otel.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    const span = tracer.startSpan(name, { kind, attributes, startTime: new Date(start) }, context);
    if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(end));
  }

  const calls: OpenCalls = new Map();
  activity.on("stored", (stored) => spansOf(stored, calls).forEach(send));
  // A failed last export has been logged above.
  return { close: () => provider.shutdown().catch(() => undefined) };
}
