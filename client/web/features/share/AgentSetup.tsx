import { type ReactElement, useState } from "react";
import { useWorkspace } from "../../state/context.ts";
import { CopyButton } from "../../ui/Button.tsx";
import { SERVER_URL } from "../../ui/mount.ts";
import { Tabs } from "../../ui/Tabs.tsx";

/** What to paste into an outside agent so that it joins with this token. */
export function AgentSetup({ token }: { token: string }): ReactElement {
  const { project } = useWorkspace();
  const [way, setWay] = useState<"http" | "stdio" | "sdk">("http");
  const url = SERVER_URL;
  const mcp = (pentimento: object): string => JSON.stringify({ mcpServers: { pentimento } }, null, 2);
  const text = {
    http: mcp({ type: "http", url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } }),
    stdio: mcp({ command: "pentimento", args: ["mcp"], env: { PENTIMENTO_URL: url, PENTIMENTO_TOKEN: token } }),
    sdk: `import { connect } from "pentimento/client";\n\nconst project = await connect(${JSON.stringify({ url, project: project.id, token }, null, 2)});`,
  }[way];
  return (
    <div className="stack">
      <div className="row">
        <Tabs
          label="Connect by"
          options={{ http: "MCP over HTTP", stdio: "MCP over stdio", sdk: "SDK" }}
          value={way}
          onChange={setWay}
        />
        <span className="grow" />
        <CopyButton text={text} label="Copy this" />
      </div>
      <pre className="verbatim setup">{text}</pre>
      {way === "stdio" && (
        <p className="muted small">
          The agent's machine needs the command <code>pentimento</code>. Run <code>npm link</code> in a built clone, or
          use MCP over HTTP, which needs nothing installed.
        </p>
      )}
    </div>
  );
}
