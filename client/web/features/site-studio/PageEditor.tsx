import { MessageSquare, Sparkles } from "lucide-react";
import { type ComponentProps, type ReactElement, useMemo, useState } from "react";
import { isHtml, type PageSource, partsIn, type SiteSource } from "../../../../projections/render/site/site.ts";
import type { Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { IconButton } from "../../ui/Button.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { AskAbout, type SideTab, TABS } from "../deck-studio/SidePanel.tsx";
import { HtmlFrame } from "../frame/HtmlFrame.tsx";
import { SiteView } from "../site/SiteView.tsx";
import { StylePicker } from "../styles/StylePicker.tsx";
import { OpenPart } from "./OpenPart.tsx";
import { PageTools } from "./PageTools.tsx";
import { Screen } from "./Screen.tsx";
import { PageComments, PartSource } from "./SitePanel.tsx";
import { type DrawnBlock, FROM_MARKDOWN, type PageEditing, usePageEditing } from "./use-page-editing.ts";

interface EditedPageProps {
  editing: PageEditing;
  mayEdit: boolean;
  scale: number;
  sought?: string;
}

function EditedPage({ editing: { frame, shown, onReport }, mayEdit, scale, sought }: EditedPageProps): ReactElement {
  const editing = useMemo(
    () => ({ ...frame, mayEdit, scale, sought, flows: true, filled: FROM_MARKDOWN }),
    [frame, mayEdit, scale, sought],
  );
  return <HtmlFrame shown={shown} title="The page" editing={editing} onReport={onReport} />;
}

interface PageEditorProps extends Pick<ComponentProps<typeof Screen>, "device"> {
  site: SiteSource;
  page: PageSource;
  home: Node;
  /** The page runs as a visitor gets it, and cannot be pointed at. */
  isRunning: boolean;
  tab: SideTab;
  onTab(tab: SideTab): void;
  onPage(page: string): void;
}

/** A page on the stage, and the panel beside it. */
export function PageEditor({ site, page, home, device, isRunning, tab, onTab, onPage }: PageEditorProps): ReactElement {
  const workspace = useWorkspace();
  const { nodes } = useCanvas().canvas;
  const [source, setSource] = useState<{ node: string; clicked?: DrawnBlock; turn?: number }>({ node: page.id });
  const [sought, setSought] = useState<string>();
  const mayType = (id: string): boolean =>
    [nodes.get(id)].some((node) => node && workspace.mayChange(node, "text.edited"));
  const editing = usePageEditing(site, page.id, (clicked) => {
    setSource(({ turn = 0 }) => ({ node: clicked.node, clicked, turn: turn + 1 }));
    if (tab === "style" && mayType(clicked.node)) onTab("source");
  });
  const { pointed, active, sessions } = editing;

  const included = site.files.filter(({ path, asset }) => !asset && path.endsWith(".html"));
  const written = [...partsIn([page]).filter(({ text }) => isHtml(text)), ...included].map(({ id }) => id);
  const opened = workspace.state.past ? [] : [...new Set([...written, ...(tab === "source" ? [source.node] : [])])];
  const [pageNode = home, sourceNode = pageNode] = [nodes.get(page.id), nodes.get(source.node)];
  const mayEdit = mayType(pointed?.node ?? page.id);
  function turnTo(next: SideTab): void {
    onTab(next);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".studio-side textarea")?.focus());
  }
  return (
    <>
      {opened.map((node) => (
        <OpenPart key={node} node={node} isShownHtml={written.includes(node)} onChange={editing.onSession} />
      ))}
      <div className="studio-main">
        <div className="row stage-bar">
          {active && mayEdit && <PageTools editing={active} near={pageNode} />}
          <p className="grow muted small">
            {isRunning
              ? "Links and scripts work here."
              : !pointed && (mayEdit ? "Click text to edit it." : "Click a part to point at it.")}
          </p>
          {workspace.may("comment.added") && (
            <IconButton icon={MessageSquare} label="Comment on this" onClick={() => turnTo("comments")} />
          )}
          {workspace.may("run.started") && (
            <IconButton icon={Sparkles} label="Ask the agent about this" onClick={() => turnTo("agent")} />
          )}
        </div>
        <Screen device={device}>
          {(scale) =>
            isRunning ? (
              <SiteView site={site} page={page.id} onPage={onPage} />
            ) : (
              <EditedPage {...{ editing, mayEdit, scale, sought }} />
            )
          }
        </Screen>
      </div>
      <div className="stack studio-side" data-tab={tab}>
        <Tabs label="Beside the page" options={TABS} value={tab} onChange={onTab} />
        {tab === "style" && <StylePicker whole={home} />}
        {tab === "comments" && <PageComments page={page.id} pointed={pointed} onSeek={setSought} />}
        {tab === "agent" && (
          <AskAbout
            node={pageNode}
            noun="page"
            pointed={pointed && { ...pointed, quote: `${pointed.quote}\nIt is written in node ${pointed.node}.` }}
          />
        )}
        {tab === "source" && (
          <PartSource
            key={`${sourceNode.id} ${source.turn}`}
            {...{ site, page }}
            node={sourceNode}
            shared={sessions.get(sourceNode.id)?.shared}
            clicked={source.clicked}
            onChoose={(node) => setSource({ node })}
          />
        )}
      </div>
    </>
  );
}
