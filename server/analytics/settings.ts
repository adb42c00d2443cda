import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import * as z from "zod";
import { HttpUrl } from "../../schema/values.ts";
import type { AnalyticsSettings } from "./analytics.ts";
import type { KafkaSettings } from "./stream/kafka-messages.ts";

const isBroker = (address: string): boolean => {
  const port = Number(address.match(/^[\w.-]+:(\d+)$/)?.[1]);
  return port > 0 && port <= 65_535;
};

const PemFile = z.string().transform((path, context) => {
  try {
    const pem = readFileSync(path, "utf8");
    if (!pem.includes("-----BEGIN ")) context.addIssue(`must name a PEM file, and ${path} is not one`);
    return pem;
  } catch (error) {
    context.addIssue(`must name a PEM file (${error})`);
    return z.NEVER;
  }
});

const Switch = z.stringbool("must be true or false");

const Environment = z
  .object({
    KAFKA_BROKERS: z
      .string()
      .transform((list) => list.split(",").map((address) => address.trim()))
      .refine((brokers) => brokers.every(isBroker), "must be HOST:PORT, or several separated by commas"),
    KAFKA_TOPIC_PREFIX: z.string().regex(/^[\w.-]{1,200}$/, "must be letters, digits, dots, hyphens and underscores"),
    KAFKA_TLS: Switch,
    KAFKA_TLS_CA: PemFile,
    KAFKA_TLS_CERT: PemFile,
    KAFKA_TLS_KEY: PemFile,
    KAFKA_SASL_MECHANISM: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["plain", "scram-sha-256", "scram-sha-512"], "must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512")),
    KAFKA_SASL_USERNAME: z.string(),
    KAFKA_SASL_PASSWORD: z.string(),
    OTEL_EXPORTER_OTLP_ENDPOINT: HttpUrl,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: HttpUrl,
    OTEL_EXPORTER_OTLP_PROTOCOL: z.literal("http/protobuf", "must be http/protobuf, the only one that is spoken"),
    OTEL_SERVICE_NAME: z.string(),
    PENTIMENTO_METRICS_TOKEN: z.string().regex(/^[!-~]+$/, "must be visible ASCII without spaces"),
  })
  .partial();
type Environment = z.infer<typeof Environment>;

function assertTogether(env: Environment, ...names: (keyof Environment)[]): void {
  const given = names.find((name) => name in env);
  const missing = names.find((name) => !(name in env));
  if (given && missing) throw new Error(`${given} is set, so ${missing} must be too.`);
}

function tlsOf(env: Environment): KafkaSettings["ssl"] {
  assertTogether(env, "KAFKA_TLS_CERT", "KAFKA_TLS_KEY");
  const { KAFKA_TLS: isOn, KAFKA_TLS_CA: ca, KAFKA_TLS_CERT: cert, KAFKA_TLS_KEY: key } = env;
  if (!ca && !cert) return isOn;
  if (isOn === false) throw new Error("KAFKA_TLS is false, but a certificate is set. Unset one of them.");
  try {
    // A mismatched pair fails here, at start-up, and not at the first connection.
    createSecureContext({ ca, cert, key });
    return { ca, cert, key };
  } catch (error) {
    throw new Error(`KAFKA_TLS_CERT and KAFKA_TLS_KEY are not a certificate and its key (${error}).`);
  }
}

function kafkaOf(env: Environment): KafkaSettings | undefined {
  const { KAFKA_BROKERS: brokers, KAFKA_TOPIC_PREFIX: topicPrefix = "pentimento" } = env;
  if (!brokers) return undefined;
  assertTogether(env, "KAFKA_SASL_MECHANISM", "KAFKA_SASL_USERNAME", "KAFKA_SASL_PASSWORD");
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username = "",
    KAFKA_SASL_PASSWORD: password = "",
  } = env;
  // kafkajs types each mechanism apart, though these three take the same fields.
  const sasl = mechanism && ({ mechanism, username, password } as KafkaSettings["sasl"]);
  return { brokers, topicPrefix, ssl: tlsOf(env), sasl };
}

/** A variable that is set to nothing counts as not set. */
export function readAnalyticsSettings(variables: NodeJS.ProcessEnv): AnalyticsSettings {
  const { data: env, error } = Environment.safeParse(
    Object.fromEntries(Object.entries(variables).filter(([, value]) => value)),
  );
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join("")} ${message}.`).join("\n"));
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/+$/, "");
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base}/v1/traces`);
  return {
    kafka: kafkaOf(env),
    tracing: url ? { url, service: env.OTEL_SERVICE_NAME ?? "pentimento" } : undefined,
    metricsToken: env.PENTIMENTO_METRICS_TOKEN,
  };
}
