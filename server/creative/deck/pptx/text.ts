import type { ParagraphLayout, TextLayout, TextRun, TextStyle } from "../../../../projections/render/design/shapes.ts";
import { FONTS, type Paint, type Theme } from "../../../../projections/render/design/theme.ts";
import type { Typeface } from "../../../../schema/theme.ts";
import type { Package } from "./package.ts";
import { emu, type Xml, xml } from "./xml.ts";

/** The part that is being written. */
export interface PartContext {
  file: Package;
  path: string;
  theme: Theme;
}

/** Colours and fonts refer to the file's theme, so that changing the theme in PowerPoint restyles the deck. */
const SCHEME: Partial<Record<Paint, string>> = { background: "bg1", ink: "tx1", surface: "bg2", muted: "tx2" };

export const fillOf = (paint: Paint | undefined, opacity = 1): Xml =>
  paint
    ? xml`<a:solidFill><a:schemeClr val="${SCHEME[paint] ?? paint}">${opacity < 1 && xml`<a:alpha val="${Math.round(opacity * 100_000)}"/>`}</a:schemeClr></a:solidFill>`
    : xml`<a:noFill/>`;

export const fontOf = (face: Typeface, theme: Theme): Xml =>
  xml`<a:latin typeface="${face === theme.body ? "+mn-lt" : face === theme.headings ? "+mj-lt" : FONTS[face].name}"/>`;

export const ALIGN = { left: "l", center: "ctr", right: "r" };
export const ANCHOR = { top: "t", middle: "ctr", bottom: "b" };

/** PowerPoint picks the font and the line-breaking rules of East Asian text by its language. */
function languageOf(text: string): string | undefined {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return "ja-JP";
  if (/\p{Script=Hangul}/u.test(text)) return "ko-KR";
  return /\p{Script=Han}/u.test(text) ? "zh-CN" : undefined;
}

function runXml(run: TextRun, size: number, textStyle: TextStyle, { file, path, theme }: PartContext): Xml[] {
  const language = languageOf(run.text);
  const link = run.link && file.relate(path, "hyperlink", new URL(run.link));
  const properties = xml`<a:rPr${language && xml` lang="${language}"`} sz="${size * 100}" b="${Number(run.bold ?? textStyle.bold ?? false)}"${run.italic && xml` i="1"`}${run.strike && xml` strike="sngStrike"`}>
    ${fillOf(run.paint ?? textStyle.paint)}${fontOf(run.code ? "mono" : textStyle.face, theme)}${link && xml`<a:hlinkClick r:id="${link}"/>`}
  </a:rPr>`;
  return run.text
    .split("\n")
    .map(
      (line, index) =>
        xml`${index > 0 && xml`<a:br>${properties}</a:br>`}${line && xml`<a:r>${properties}<a:t>${line}</a:t></a:r>`}`,
    );
}

/** Every item of a numbered list names the number that the list starts at. */
function markerXml(paragraphs: ParagraphLayout[], index: number): Xml {
  const { marker, depth = 0 } = paragraphs[index] ?? {};
  if (marker === undefined) return xml`<a:buNone/>`;
  if (typeof marker === "string") return xml`<a:buFont typeface="Arial"/><a:buChar char="${marker}"/>`;
  let start = marker;
  for (const earlier of paragraphs.slice(0, index).reverse()) {
    if ((earlier.depth ?? 0) > depth) continue;
    if (earlier.depth !== depth || earlier.marker !== start - 1) break;
    start--;
  }
  return xml`<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="${Math.min(Math.max(start, 1), 32_767)}"/>`;
}

/** Lines are spaced in points and not by the font, so that a substituted font cannot make the text taller. */
export function paragraphsXml(text: TextLayout, part: PartContext): Xml[] {
  return text.paragraphs.map(
    ({ runs, size, leading, before, indent, hang, marker, depth = 0 }, index) => xml`<a:p>
      <a:pPr marL="${emu(indent)}" lvl="${Math.min(Math.max(depth - 1, 0), 8)}" indent="${marker === undefined ? 0 : -emu(hang)}" algn="${ALIGN[text.align ?? "left"]}">
        <a:lnSpc><a:spcPts val="${leading * 100}"/></a:lnSpc><a:spcBef><a:spcPts val="${before * 100}"/></a:spcBef>
        ${markerXml(text.paragraphs, index)}
      </a:pPr>
      ${runs.map((run) => runXml(run, size, text, part))}<a:endParaRPr sz="${size * 100}"/>
    </a:p>`,
  );
}

export function bodyProperties(anchor: TextStyle["anchor"] = "top", padding = 0): Xml {
  const inset = emu(padding);
  return xml`<a:bodyPr wrap="square" lIns="${inset}" tIns="${inset}" rIns="${inset}" bIns="${inset}" anchor="${ANCHOR[anchor]}"><a:noAutofit/></a:bodyPr>`;
}
