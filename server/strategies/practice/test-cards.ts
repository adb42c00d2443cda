import sharp from "sharp";
import { seededRandom } from "../blueprints/seeded-random.ts";

/** A test card to practise on: coloured discs over a gradient, the same for the same seed. No two halves are alike. */
export function testCard(seed: string): Promise<Buffer> {
  const { below, pick } = seededRandom("card", seed);
  const [width, height] = pick([
    [480, 320],
    [400, 400],
    [320, 480],
    [512, 288],
  ]);
  const hue = below(360);
  const colour = (turn: number, lightness: number): string => `hsl(${(hue + turn) % 360},55%,${lightness}%)`;
  const discs = Array.from({ length: 12 }, (_, index) => {
    const x = ((index % 4) + below(100) / 100) / 4;
    const y = (Math.floor(index / 4) + below(100) / 100) / 3;
    return `<circle cx="${x * width}" cy="${y * height}" r="${30 + below(45)}" fill="${colour(below(360), 35 + below(35))}"/>`;
  });
  const sky = `<linearGradient id="sky" x2="1" y2="1"><stop stop-color="${colour(0, 72)}"/><stop offset="1" stop-color="${colour(140, 32)}"/></linearGradient>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${sky}<rect width="100%" height="100%" fill="url(#sky)"/>${discs.join("")}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
}
