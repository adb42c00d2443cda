import sharp from "sharp";

interface Palette {
  sky: [string, string];
  roofs: string;
  lanterns: string[];
}

export const DUSK: Palette = { sky: ["#f7c59f", "#e4717a"], roofs: "#5b2a4e", lanterns: ["#fff4e0", "#ffd166"] };
export const NIGHT: Palette = {
  sky: ["#101a45", "#4a2f78"],
  roofs: "#0a0d24",
  lanterns: ["#ffb703", "#fb6a3c", "#ffe29a"],
};
export const TIDE: Palette = { sky: ["#0b4f5c", "#3fa796"], roofs: "#06282e", lanterns: ["#ffe29a", "#ff8a5c"] };
export const DAWN: Palette = { sky: ["#7fa8e0", "#fbe3c4"], roofs: "#3d4a7a", lanterns: ["#ff7a59", "#fffaf0"] };

const WIDTH = 900;
const HEIGHT = 1200;

/** Lanterns on a string that sags between two heights. */
function garland(left: number, right: number, count: number, colours: string[]): string {
  const sag = 110;
  const lanterns = Array.from({ length: count }, (_, index) => {
    const along = (index + 0.5) / count;
    const x = along * WIDTH;
    const y = left + (right - left) * along + 4 * sag * along * (1 - along);
    const radius = 190 / count;
    const fill = colours[index % colours.length];
    return `<g transform="translate(${x} ${y + radius * 1.2})" fill="${fill}">
      <circle r="${radius * 1.9}" opacity=".14"/><ellipse rx="${radius}" ry="${radius * 1.2}"/>
      <ellipse rx="${radius * 0.45}" ry="${radius * 1.2}" fill="none" stroke="#0003" stroke-width="2"/></g>`;
  });
  const string = `M0 ${left}Q${WIDTH / 2} ${(left + right) / 2 + 2 * sag} ${WIDTH} ${right}`;
  return `<path d="${string}" fill="none" stroke="#fff7" stroke-width="3"/>${lanterns.join("")}`;
}

/** The sample's artwork is geometry, so that it needs no model and no font. */
export function drawPoster({ sky, roofs, lanterns }: Palette): Promise<Buffer> {
  const stalls = [0, 1, 2, 3].map(
    (index) => `<g transform="translate(${index * 225} ${930 + (index % 2) * 36})">
      <path d="M0 90 112 0 225 90V300H0z" fill="${roofs}"/>
      <rect x="52" y="118" width="121" height="62" rx="8" fill="${lanterns[0]}"/></g>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">
    <linearGradient id="sky" x2="0" y2="1"><stop stop-color="${sky[0]}"/><stop offset="1" stop-color="${sky[1]}"/></linearGradient>
    <rect width="100%" height="100%" fill="url(#sky)"/>
    ${garland(60, 170, 4, lanterns)}${garland(450, 350, 6, lanterns)}${garland(620, 700, 9, lanterns)}${stalls.join("")}</svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}
