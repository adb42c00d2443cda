import type { KafkaConfig } from "kafkajs";

/** What the server and its Kafka thread exchange. All of it is plain data, which can be copied between threads. */

export interface KafkaSettings {
  brokers: string[];
  topicPrefix: string;
  /** True for TLS with the system's authorities, or certificates and a key as PEM. */
  ssl?: boolean | { ca?: string; cert?: string; key?: string };
  sasl?: KafkaConfig["sasl"];
}

export interface TextMessage {
  key: string;
  value: string;
  headers: Record<string, string>;
}

/** `connect` lists the topics that must exist. */
export type KafkaRequest = { connect: string[] } | { topic: string; messages: TextMessage[] };

export interface KafkaReply {
  error?: string;
  isTooLarge?: boolean;
}
