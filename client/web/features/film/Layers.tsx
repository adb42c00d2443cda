import { Type, X } from "lucide-react";
import type { ReactElement } from "react";
import {
  type FilmOverlay,
  MOST_PER_SHOT,
  OverlayPlace,
  type ShotEdit,
  type Sound,
} from "../../../../projections/render/film/edit.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { NodeSelect } from "../make/NodeFields.tsx";
import { Choice, Level, SecondsField, TypedField } from "./fields.tsx";

const STYLES = ["title", "lower-third", "label"] as const;

interface ItemProps<Item> {
  item: Item;
  onChange(fields: Partial<Item>): void;
}

function OverlayFields({ item, onChange }: ItemProps<FilmOverlay>): ReactElement {
  const maxLength = LIMITS.labelLength;
  return (
    <>
      {item.picture ? (
        <>
          <NodeSelect
            label="Picture"
            kinds={["image"]}
            value={item.picture}
            onChange={(picture) => picture && onChange({ picture })}
          />
          <Level
            label="Width"
            value={item.width ?? 0.12}
            max={1}
            onChange={(width) => onChange({ width: Math.max(width, 0.02) })}
          />
        </>
      ) : (
        <>
          <TypedField
            label="Text"
            required
            maxLength={maxLength}
            value={item.text}
            onChange={(text) => onChange({ text })}
          />
          <TypedField
            label="Second line"
            maxLength={maxLength}
            value={item.detail}
            onChange={(detail) => onChange({ detail: detail || undefined })}
          />
          <Choice
            label="Style"
            value={item.style ?? "title"}
            options={STYLES}
            onChange={(style) => onChange({ style })}
          />
        </>
      )}
      <Choice
        label="Place"
        value={item.place}
        options={OverlayPlace.options}
        none="Usual"
        onChange={(place) => onChange({ place })}
      />
    </>
  );
}

function SoundFields({ item, onChange }: ItemProps<Sound>): ReactElement {
  return (
    <>
      <NodeSelect label="Sound" kinds={["audio"]} value={item.node} onChange={(node) => node && onChange({ node })} />
      <Level label="Volume" value={item.volume ?? 1} max={2} onChange={(volume) => onChange({ volume })} />
    </>
  );
}

interface ListProps<Item> {
  name: string;
  items: Item[];
  Fields(props: ItemProps<Item>): ReactElement;
  onChange(items: Item[], activity?: string): void;
}

function TimedList<Item extends FilmOverlay | Sound>({
  name,
  items,
  Fields,
  onChange,
}: ListProps<Item>): ReactElement[] {
  return items.map((item, index) => {
    const title = `${name} ${index + 1}`;
    const update = (fields: object): void => {
      // JSON has no `undefined`, so a field that is cleared is left out.
      const changed: Item = JSON.parse(JSON.stringify({ ...item, ...fields }));
      onChange(items.with(index, changed), `${title} ${Object.keys(fields)}`);
    };
    return (
      <fieldset key={title} className="film-fields film-item" aria-label={title}>
        <Fields item={item} onChange={update} />
        <SecondsField label="Starts at (s)" placeholder="0" value={item.at} onChange={(at) => update({ at })} />
        <SecondsField
          label="Lasts (s)"
          placeholder="To its end"
          min={0.25}
          value={item.seconds}
          onChange={(seconds) => update({ seconds })}
        />
        <IconButton
          icon={X}
          label={`Remove ${title.toLowerCase()}`}
          onClick={() => onChange(items.toSpliced(index, 1))}
        />
      </fieldset>
    );
  });
}

type Layered = Pick<ShotEdit, "overlays" | "sounds">;

/** The titles, overlaid pictures and sounds of a shot or of the whole film. */
export function Layers({
  of,
  onChange,
}: {
  of: Layered;
  onChange(change: Layered, activity?: string): void;
}): ReactElement {
  const { overlays = [], sounds = [] } = of;
  const add = (overlay: FilmOverlay): void => onChange({ overlays: [...overlays, overlay] });
  return (
    <>
      <TimedList
        name="Title"
        items={overlays}
        Fields={OverlayFields}
        onChange={(all, activity) => onChange({ overlays: all }, activity)}
      />
      <TimedList
        name="Sound"
        items={sounds}
        Fields={SoundFields}
        onChange={(all, activity) => onChange({ sounds: all }, activity)}
      />
      {overlays.length < MOST_PER_SHOT && (
        <div className="film-wide">
          <Button icon={Type} onClick={() => add({ text: "Title" })}>
            Add a title
          </Button>
        </div>
      )}
      {overlays.length < MOST_PER_SHOT && (
        <NodeSelect
          label="Lay a picture over it"
          kinds={["image"]}
          onChange={(picture) => picture && add({ picture })}
        />
      )}
      {sounds.length < MOST_PER_SHOT && (
        <NodeSelect
          label="Add a sound"
          kinds={["audio"]}
          onChange={(node) => node && onChange({ sounds: [...sounds, { node }] })}
        />
      )}
    </>
  );
}
