import type { ElementChange } from "../inside/messages.ts";
import { insertion, type Markup, type Splice, type WrittenElement } from "./markup.ts";

const ATTRIBUTE = /([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/dg;
const DECLARATION = /([\w-]+)\s*:(?:&#?\w+;|\([^)]*\)|"[^"]*"|'[^']*'|[^;])*;?/g;

const escaped = (value: string): string =>
  value.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("'", "&#39;");

export const attributeHtml = (name: string, value: string): string => `${name}="${escaped(value)}"`;

/**
 * A declaration is replaced whole, with its semicolon. If two people move one element at once, the merged text then
 * holds two valid declarations, of which one wins.
 */
function declare(css: string, at: number, style: Record<string, string>): Splice[] {
  const written = [...css.matchAll(DECLARATION)];
  const isOpen = /[^;\s]\s*$/.test(css) && !((written.at(-1)?.[1] ?? "") in style);
  const added: string[] = [];
  const replaced = Object.entries(style).flatMap(([name, value]): Splice[] => {
    const insert = `${name}: ${escaped(value)};`;
    const old = written.findLast((declaration) => declaration[1] === name);
    if (!old) added.push(` ${insert}`);
    return old && old[0] !== insert ? [{ from: at + old.index, to: at + old.index + old[0].length, insert }] : [];
  });
  return added.length > 0 ? [...replaced, insertion(at + css.length, (isOpen ? ";" : "") + added.join(""))] : replaced;
}

/** Sets attributes and declarations of the inline style, and leaves the rest of the tag as it is written. */
export function changeElement(
  { source }: Markup,
  { start, contentStart }: WrittenElement,
  { style = {}, attributes = {} }: Omit<ElementChange, "id">,
): Splice[] {
  const [name, ...written] = source.slice(start, contentStart).matchAll(ATTRIBUTE);
  const last = written.at(-1) ?? name;
  const end = start + (last ? last.index + last[0].length : 0);
  const find = (wanted: string): RegExpExecArray | undefined =>
    written.find(([, own]) => own?.toLowerCase() === wanted);
  const set = (attribute: string, value: string): Splice => {
    const [old, insert] = [find(attribute), attributeHtml(attribute, value)];
    return old
      ? { from: start + old.index, to: start + old.index + old[0].length, insert }
      : insertion(end, ` ${insert}`);
  };
  const splices = Object.entries(attributes).map(([attribute, value]) => set(attribute, value));
  const declarations = Object.entries(style).map(([property, value]) => `${property}: ${value};`);
  if (declarations.length === 0) return splices;
  const old = find("style");
  const quoted = old?.indices?.[2] ?? old?.indices?.[3];
  if (quoted) return [...splices, ...declare(old?.[2] ?? old?.[3] ?? "", start + quoted[0], style)];
  return [...splices, set("style", [...(old?.[4] ? [`${old[4]};`] : []), ...declarations].join(" "))];
}
