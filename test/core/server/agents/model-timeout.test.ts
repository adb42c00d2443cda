import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { clientFor } from "../../../../server/agents/models/client.ts";

test("a model is waited for after `fetch` alone would have given up", async () => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const [url, usual] = [`http://127.0.0.1:${server.address().port}`, getGlobalDispatcher()];
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => {
    setGlobalDispatcher(usual);
    server.close().closeAllConnections();
  });

  const asked = clientFor({ url })
    .get("/slow")
    .then((answer) => answer, String);
  const [, response] = await once(server, "request");
  await expect(fetch(url)).rejects.toMatchObject({ cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
  response.end("At last");

  expect(await asked).toBe("At last");
});
