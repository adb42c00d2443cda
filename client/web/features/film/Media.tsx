import { type ReactElement, useEffect, useRef } from "react";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";

/** How far a file may be from the playhead before it is moved. A move during play is heard, so that allows more. */
const DRIFT = { playing: 0.3, paused: 0.02 };

interface MediaProps {
  node: Node;
  /** In the file. Before 0 it only loads. */
  time: number;
  isPlaying: boolean;
  volume: number;
  loops?: boolean;
}

/** A video or a sound that follows the playhead. */
export function Media({ node, time, isPlaying, volume, loops }: MediaProps): ReactElement {
  const { project } = useWorkspace();
  const element = useRef<HTMLVideoElement & HTMLAudioElement>(null);
  useEffect(() => {
    const media = element.current;
    if (!media) return;
    const length = media.duration || Infinity;
    const wanted = Math.max(0, loops ? time % length : Math.min(time, length));
    const runs = isPlaying && time >= 0 && wanted < length;
    media.volume = Math.min(volume, 1);
    const isOff = Math.abs(media.currentTime - wanted) > (runs ? DRIFT.playing : DRIFT.paused);
    if (isOff && !(runs && media.seeking)) media.currentTime = wanted;
    // A pause rejects a play that has not begun yet.
    if (runs && media.paused && !media.ended) media.play().catch(() => undefined);
    if (!runs) media.pause();
  });
  const Tag = node.kind === "video" ? "video" : "audio";
  return (
    <Tag ref={element} src={assetUrl(project.id, node.outputs?.[0] ?? "")} preload="auto" loop={loops} playsInline />
  );
}
