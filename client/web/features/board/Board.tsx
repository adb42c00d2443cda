import "./board.css";
import type { Viewport } from "@xyflow/react";
import {
  type MouseEvent,
  type PointerEvent,
  type ReactElement,
  type SyntheticEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import type { Node } from "../../../../schema/node.ts";
import { fitting } from "../../state/camera.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import type { Workspace } from "../../state/workspace.ts";
import { focusBoard } from "../../ui/focus.ts";
import { counted } from "../../ui/format.tsx";
import { useMenu } from "../../ui/Menu.tsx";
import { useFileDrop } from "../../ui/use-file-drop.ts";
import { BoardMenu } from "../commands/BoardMenu.tsx";
import { addNode } from "../editing/creating.ts";
import { addFiles } from "../editing/uploads.ts";
import { anchorAt, onLongPress } from "./context-menu.ts";
import { Flow } from "./Flow.tsx";
import { drawMarquee } from "./marquee.ts";

/** React Flow marks its pane as draggable under the hand tool and while Space is down. Every press is then a pan. */
const isEmptyCanvas = ({ target }: MouseEvent): boolean =>
  target instanceof Element && target.matches(".react-flow__pane:not(.draggable)");

/** A focused media player swallows every key. After a click on its controls, this returns the focus to the board. */
function leavePlayer({ target }: SyntheticEvent): void {
  if (target instanceof Element && target.matches(":hover:focus-within")) focusBoard();
}

function firstViewOf(canvas: Canvas): Node[] {
  const nodes = [...canvas.nodes.values()];
  const marked = nodes.filter(({ params }) => params?.inFirstView === true);
  return marked.length > 0 ? marked : nodes;
}

/** Keeps the camera's size and the `--zoom` of the styles current. Returns the view to start from, once it is known. */
function useInitialView(workspace: Workspace, board: { current: HTMLElement | null }): Viewport | undefined {
  const [start, setStart] = useState<Viewport>();
  useLayoutEffect(() => {
    const element = board.current;
    const { camera } = workspace;
    if (!element) return undefined;
    const measure = (): void => {
      const { canvas } = workspace.state;
      const subjects = [canvas.nodes.values(), firstViewOf(canvas), workspace.selected].map(boundsOf);
      camera.resize({ width: element.clientWidth, height: element.clientHeight }, subjects);
    };
    const unsubscribe = camera.store.subscribe(({ zoom }) => element.style.setProperty("--zoom", String(zoom)));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    const view = fitting(workspace.soleSelected ?? boundsOf(firstViewOf(workspace.state.canvas)), camera.view);
    camera.store.setState(view);
    setStart(view);
    return () => {
      observer.disconnect();
      unsubscribe();
    };
  }, [workspace, board]);
  return start;
}

function Announcement(): ReactElement {
  const workspace = useWorkspace();
  const text = useWatch(({ selection, editing }) => {
    const { soleSelected } = workspace;
    if (soleSelected) return editing ? "" : `${nameOf(soleSelected)}, ${soleSelected.kind}, selected`;
    return selection.size > 0 ? `${counted(selection.size, "node")} selected` : "";
  });
  return (
    <p className="visually-hidden" aria-live="polite">
      {text}
    </p>
  );
}

/** The canvas. It is one stop for the Tab key, and the arrow keys work within it. */
export function Board(): ReactElement {
  const workspace = useWorkspace();
  const { camera, collaborators } = workspace;
  const board = useRef<HTMLDivElement>(null);
  const start = useInitialView(workspace, board);
  const menu = useMenu();
  const takesFiles = useWatch(() => workspace.may("asset.added"));
  const drop = useFileDrop(
    takesFiles ? (files, event) => addFiles(workspace, files, camera.toCanvas(event)) : undefined,
  );

  function press(event: PointerEvent): void {
    if (event.target instanceof Element && !event.target.closest(".editor")) focusBoard();
    if (!isEmptyCanvas(event) || event.button === 1) return;
    // Touch has no hover, so in a bitmap scene the node under the finger has no element yet.
    const node = workspace.nodeAt(camera.toCanvas(event));
    if (node) workspace.select([node.id]);
    else if (event.button === 2 || event.pointerType === "touch") workspace.select([]);
    else drawMarquee(workspace, event);
  }
  function hover(event?: PointerEvent): void {
    camera.pointer = event && camera.toCanvas(event);
    collaborators.show({ cursor: camera.pointer });
    if (event?.buttons) return;
    const painted = camera.pointer && board.current?.querySelector(".bitmap-scene");
    const hovered = painted && camera.pointer ? workspace.nodeAt(camera.pointer)?.id : undefined;
    if (hovered !== workspace.state.hovered) workspace.set({ hovered });
  }

  return (
    <>
      <div
        {...drop}
        ref={board}
        className="board"
        role="application"
        aria-label="Canvas. Alt with an arrow key selects the next node, and a question mark lists every key."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus and handles its own keys
        tabIndex={0}
        onPointerDown={press}
        onPointerDownCapture={(event) =>
          event.pointerType === "touch" && event.isPrimary && onLongPress(event, () => menu.open(anchorAt(event)))
        }
        onContextMenu={(event) => {
          event.preventDefault();
          menu.open(anchorAt(event));
        }}
        onPointerMove={hover}
        onSeekedCapture={leavePlayer}
        onPlayCapture={leavePlayer}
        onPauseCapture={leavePlayer}
        onPointerLeave={() => hover()}
        onDoubleClick={(event) =>
          isEmptyCanvas(event) &&
          workspace.may("node.created") &&
          addNode(workspace, "text", { at: camera.toCanvas(event) })
        }
      >
        {start && <Flow start={start} />}
        <Announcement />
      </div>
      {menu.anchor && <BoardMenu menu={menu} />}
    </>
  );
}
