import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { themeOf } from "../../projections/render/design/theme.ts";
import { pagesOf } from "../../server/creative/deck/designed/documents.ts";
import { measureSlides } from "../../server/creative/deck/designed/render.ts";
import { writePptx } from "../../server/creative/deck/pptx/write.ts";
import { run } from "./film.ts";
import { answerOf } from "./python.ts";

const SLIDES = new URL("../fixtures/slides/", import.meta.url);
const HILLS = `<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="1000">
  <linearGradient id="sky" x2="0" y2="1"><stop stop-color="#33508f"/><stop offset=".65" stop-color="#f7b27a"/></linearGradient>
  <rect width="1600" height="1000" fill="url(#sky)"/><circle cx="1120" cy="450" r="110" fill="#fff0c9"/>
  <path d="M0 560 260 400 520 560 800 440 1100 600 1400 470 1600 560V1000H0z" fill="#86668a"/>
  <path d="M0 700Q300 520 640 690T1600 640V1000H0z" fill="#474a70"/><path d="M0 820Q500 960 900 800T1600 860V1000H0z" fill="#20304a"/></svg>`;

/** The test slides as a deck, with the file of its one picture. */
export async function designedDeck(folder) {
  const path = join(folder, "hills.jpg");
  await sharp(Buffer.from(HILLS)).jpeg({ quality: 92 }).toFile(path);
  const pictures = [
    { hash: "ab12", width: 1600, height: 1000, title: "Hills", caption: "", names: ["hills", "hills.jpg"] },
  ];
  const read = (name) => readFileSync(new URL(name, SLIDES), "utf8");
  const slides = readdirSync(SLIDES)
    .filter((name) => name.endsWith(".html"))
    .map((name) => ({ id: name.replace(".html", ""), title: "", text: read(name), pictures }));
  return { deck: { title: "A sampler of slides", style: {}, css: read("deck.css"), slides }, paths: { ab12: path } };
}

export async function exportDeck(deck, job) {
  const { measured, warnings } = await measureSlides(pagesOf(deck, true), themeOf(deck.style), job);
  return { bytes: await writePptx(deck, job.paths, measured), measured, warnings };
}

const RASTERIZE = `
import pypdfium2
answer = []
for index, page in enumerate(pypdfium2.PdfDocument(sys.argv[1])):
    bitmap = page.render(scale=1280 / page.get_width() - 1e-6, rev_byteorder=True)
    answer.append({"path": f"{sys.argv[1]}-{index}.png", "text": page.get_textpage().get_text_bounded()})
    bitmap.to_pil().save(answer[-1]["path"], compress_level=1)`;

/** The picture and the text of each page. */
export const pdfPages = (path, folder) => answerOf(folder, RASTERIZE, path);

/** Each slide as LibreOffice draws it. */
export async function officePages(bytes, folder, name = "deck") {
  const path = join(folder, `${name}.pptx`);
  writeFileSync(path, bytes);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  await run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, path);
  return pdfPages(join(folder, `${name}.pdf`), folder);
}

const [WIDTH, HEIGHT, WINDOW] = [320, 180, 7];

/** Mean structural similarity (Wang et al., 2004) in grey at 320 × 180, over uniform windows of 7 × 7. */
export async function ssim(first, second) {
  const grey = (picture) =>
    sharp(picture).removeAlpha().resize(WIDTH, HEIGHT, { fit: "fill" }).greyscale().raw().toBuffer();
  const [a, b] = await Promise.all([grey(first), grey(second)]);
  const [c1, c2, n] = [(0.01 * 255) ** 2, (0.03 * 255) ** 2, WINDOW ** 2];
  let total = 0;
  for (let top = 0; top <= HEIGHT - WINDOW; top++)
    for (let left = 0; left <= WIDTH - WINDOW; left++) {
      let [x, y, squares, products] = [0, 0, 0, 0];
      for (let cell = 0; cell < n; cell++) {
        const at = (top + Math.floor(cell / WINDOW)) * WIDTH + left + (cell % WINDOW);
        x += a[at] / n;
        y += b[at] / n;
        squares += a[at] ** 2 + b[at] ** 2;
        products += a[at] * b[at];
      }
      const [variances, covariance] = [(squares - n * (x * x + y * y)) / (n - 1), (products - n * x * y) / (n - 1)];
      total += ((2 * x * y + c1) * (2 * covariance + c2)) / ((x * x + y * y + c1) * (variances + c2));
    }
  return total / ((HEIGHT - WINDOW + 1) * (WIDTH - WINDOW + 1));
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
