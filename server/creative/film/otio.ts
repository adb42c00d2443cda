import { isDip, type Span } from "../../../projections/render/film/timeline.ts";
import { FRAME_RATE } from "../../../projections/render/film/timing.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { OpenFilm } from "./material.ts";

/** Describes a film's edit in OpenTimelineIO's JSON. What the format has no word for goes in `metadata.pentimento`. */

/** The address in the bundle of a stored file, or of bytes. */
export type AddMedia = (name: string, content: string | Uint8Array) => string;

interface Placed extends Span {
  name: string;
  url: string;
  start?: number;
  /** The medium's own length. A still has none. */
  length?: number;
  metadata?: object;
  /** The transition into it. */
  lead?: object;
}

const frames = (seconds: number): number => Math.round(seconds * FRAME_RATE);
const time = (value: number) => ({ OTIO_SCHEMA: "RationalTime.1", rate: FRAME_RATE, value });
const range = (start: number, duration: number) => ({
  OTIO_SCHEMA: "TimeRange.1",
  start_time: time(start),
  duration: time(duration),
});
const item = (schema: string, name: string, fields: object, own?: object) => ({
  OTIO_SCHEMA: schema,
  name,
  metadata: own ? { pentimento: own } : {},
  ...fields,
});

function clipOf({ name, url, from, to, start = 0, length, metadata }: Placed): object {
  const [first, duration] = [frames(start), frames(to) - frames(from)];
  const available = range(0, Math.max(frames(length ?? 0), first + duration));
  const reference = item("ExternalReference.1", name, { target_url: url, available_range: available });
  const media = { media_references: { DEFAULT_MEDIA: reference }, active_media_reference_key: "DEFAULT_MEDIA" };
  return item("Clip.2", name, { source_range: range(first, duration), ...media }, metadata);
}

/** As many tracks as it takes for no two clips to overlap. A later clip lies above the ones that it overlaps. */
function tracksOf(name: string, kind: "Video" | "Audio", clips: Placed[]): object[] {
  const tracks: { end: number; children: object[] }[] = [];
  for (const clip of clips.filter(({ from, to }) => frames(to) > frames(from))) {
    const index = tracks.findLastIndex(({ end }) => end > frames(clip.from)) + 1;
    const track = tracks[index] ?? { end: 0, children: [] };
    const gap = frames(clip.from) - track.end;
    if (gap > 0) track.children.push(item("Gap.1", "", { source_range: range(0, gap) }));
    track.children.push(...(clip.lead ? [clip.lead] : []), clipOf(clip));
    tracks[index] = { ...track, end: frames(clip.to) };
  }
  return tracks.map(({ children }, index) => item("Track.1", `${name} ${index + 1}`, { kind, children }));
}

function repeated(name: string, url: string, length: number, { from, to }: Span, metadata: object): Placed[] {
  const each = Math.max(1, Math.floor(length * FRAME_RATE)) / FRAME_RATE;
  return Array.from({ length: Math.ceil((to - from) / each) }, (_, index) => {
    const start = from + index * each;
    return { name, url, length, metadata, from: start, to: Math.min(to, start + each) };
  });
}

/** `stored` has the path of each shot's own file, by its hash. */
export function otioOf(title: string, film: OpenFilm, stored: Record<string, string>, add: AddMedia): object {
  const { timeline, settings, music, sounds, overlays } = film;
  const shots = timeline.shots.map(({ source, from, to, start, move, transition }) => {
    const { name, file, length, footage, volume = 1 } = source;
    const lead =
      transition &&
      item("Transition.1", transition.kind, {
        transition_type: isDip(transition.kind) && from > 0 ? "Custom_Transition" : "SMPTE_Dissolve",
        in_offset: time(frames(from - transition.from)),
        out_offset: time(frames(transition.to - from)),
      });
    const clip = { name, from, to, start, length, url: add(file.name, stored[file.hash] ?? "") };
    return {
      picture: { ...clip, lead, metadata: source.isStill ? { camera: move } : undefined },
      sound: footage.kind === "video" && footage.hasSound && volume > 0 ? [{ ...clip, metadata: { volume } }] : [],
    };
  });
  const titles = overlays.map(({ bytes, ...overlay }) => ({ ...overlay, url: add("overlay.png", bytes) }));
  const effects = sounds.flatMap(({ file: { name, path, seconds }, loops, volume, from, to }) =>
    loops
      ? repeated(name, add(name, path), seconds, { from, to }, { volume })
      : { name, url: add(name, path), length: seconds, from, to, metadata: { volume } },
  );
  const whole = { from: 0, to: timeline.seconds };
  const level = { volume: settings.musicVolume, ducking: settings.ducking };
  const children = [
    ...tracksOf(
      "Shots",
      "Video",
      shots.map(({ picture }) => picture),
    ),
    ...tracksOf("Overlays", "Video", titles),
    ...tracksOf(
      "Voices",
      "Audio",
      shots.flatMap(({ sound }) => sound),
    ),
    ...tracksOf("Sounds", "Audio", effects),
    ...tracksOf(
      "Music",
      "Audio",
      music ? repeated(music.name, add(music.name, music.path), music.seconds, whole, level) : [],
    ),
  ];
  const tracks = item("Stack.1", "tracks", { children });
  return item(
    "Timeline.1",
    title,
    { global_start_time: time(0), tracks },
    { ...timeline.frame, fadeOut: settings.fadeOut },
  );
}

/** What an editing program will not show as the cut does. */
export function otioWarnings({ timeline: { shots, fadeOut }, settings, music, sounds }: OpenFilm): Warning[] {
  const kinds = new Set(shots.flatMap(({ transition, from }) => (from > 0 && transition?.kind) || []));
  kinds.delete("dissolve");
  const volumes = [...sounds, ...shots.map(({ source }) => source)].some(
    ({ volume = 1 }) => volume !== 1 && volume > 0,
  );
  const lost = [
    ...[...kinds].map((kind) => `the look of the transition "${kind}"`),
    shots.some(({ source }) => source.isStill && source.motion !== "none") && "camera moves over stills",
    fadeOut && "the fade at the end",
    (music || volumes || settings.evenLoudness) && "the levels of the sound",
  ].filter(Boolean);
  const detail = `OpenTimelineIO has no standard form for ${lost.join(", or for ")}. Set these in your editing program.`;
  return lost.length > 0 ? [{ code: "approximated", detail }] : [];
}
