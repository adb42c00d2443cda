import { expect, onTestFinished, test, vi } from "vitest";
import { readEnvironment, storageSettings } from "../../../../server/cli/settings.ts";

function settingsWith(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const env = readEnvironment();
  return { ...env, ...storageSettings("data", env) };
}

test.each([
  ["DATABASE_URL", "mysql://user:hunter2@localhost/canvas"],
  ["PENTIMENTO_ADMIN_TOKEN", "hunter2 with spaces"],
  ["PENTIMENTO_ALLOWED_ORIGINS", "https://a.example,b.example"],
  ["PENTIMENTO_EVENTS_PER_SECOND", "-1"],
  ["PENTIMENTO_LEASE_SECONDS", "0"],
  ["PENTIMENTO_LOG_LEVEL", "loud"],
  ["PENTIMENTO_PUBLIC_URL", "canvas.example.com"],
  ["PENTIMENTO_PUBLIC_URL", "https://example.com/canvas"],
  ["PENTIMENTO_S3_URL", "s3://bucket"],
  ["PENTIMENTO_S3_URL", "https://key:hunter2@bucket.example"],
])("a wrong %s is named, and its value is not repeated", (name, value) => {
  expect(() => settingsWith({ [name]: value })).toThrow(new RegExp(`^${name} (?!.*hunter2)`));
});

test("a bucket without its keys names the one that is missing", () => {
  const variables = {
    PENTIMENTO_S3_URL: "https://bucket.example",
    AWS_ACCESS_KEY_ID: "key",
    AWS_SECRET_ACCESS_KEY: "",
  };
  expect(() => settingsWith(variables)).toThrow("AWS_SECRET_ACCESS_KEY must be set");
});

test("origins are read as people write them", () => {
  expect(
    settingsWith({
      PENTIMENTO_PUBLIC_URL: "https://Canvas.Example:443/",
      PENTIMENTO_ALLOWED_ORIGINS: "https://a.example/, *",
    }),
  ).toMatchObject({
    PENTIMENTO_PUBLIC_URL: "https://canvas.example",
    PENTIMENTO_ALLOWED_ORIGINS: ["https://a.example", "*"],
  });
});
