import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { applyBrand, brandFields } from "../../../projections/editing/branding.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { linkFiles } from "../../../projections/render/site/named-files.ts";
import type { Point } from "../../../projections/values/geometry.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { DataOf, Draft } from "../../../schema/events.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import { upload } from "../../core/assets/upload.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { PACKAGE_ROOT } from "../../platform/package.ts";

/** Read from the source, since `dist` has only code. */
const FOLDER = join(PACKAGE_ROOT, "server/demo/sample/site");

const HOME = "exhibition";
const PAGES = [
  { id: HOME, path: "index.html", title: "Near & Far (made by a model)" },
  { id: "exhibition-light", path: "notes/light.html", title: "Light" },
  { id: "exhibition-credits", path: "credits.html", title: "Credits" },
];
const SHARED = ["style.css", "site.js", "header.html", "footer.html"].map((path) => ({
  id: `exhibition-${path.replace(/\..*/, "")}`,
  path,
}));

/** Each caption is the credit that scikit-image's documentation gives. */
const PHOTOS = {
  cat: "Chelsea, by Stefan van der Walt. CC0.",
  coffee: "Coffee, by Rachel Michetti. CC0.",
  launch: "DSCOVR on Falcon 9, by SpaceX. Public domain.",
  "deep-field": "Hubble eXtreme Deep Field, by NASA. Public domain.",
};

const BRAND: Brand = {
  background: "#faf7f1",
  ink: "#211c18",
  accents: ["#a83a17"],
  headings: { family: "Playfair Display" },
  body: { family: "DM Sans" },
};

const PAGE_CARD = { width: 380, height: 280 };
const SMALL_CARD = { width: 172, height: 150 };
const GAP = 36;

const created = (data: DataOf<"node.created">): Draft => ({ type: "node.created", data });

/** Adds a photography site below and to the right of the point: a row of pages, above their photos and shared files. */
export async function addSite(files: AssetFiles, session: ProjectSession, { x, y }: Point): Promise<void> {
  const upper = (index: number) => ({ x: x + index * (PAGE_CARD.width + GAP), y, ...PAGE_CARD });
  const lower = (index: number) => ({
    x: x + index * (SMALL_CARD.width + GAP),
    y: y + PAGE_CARD.height + 2 * GAP,
    ...SMALL_CARD,
  });
  const photos: Draft[] = [];
  for (const [id, text] of Object.entries(PHOTOS)) {
    const title = `${id}.webp`;
    const { hash } = await upload(files, session, [await readFile(join(FOLDER, title))], title);
    photos.push(created({ id, kind: "image", ...lower(photos.length), title, text, outputs: [hash] }));
  }
  await session.commit(() => ({ events: photos, intent: "Add four public-domain photographs" }));

  const read = <File extends { path: string }>(all: File[]) =>
    Promise.all(all.map(async (file) => ({ ...file, text: await readFile(join(FOLDER, file.path), "utf8") })));
  const [pages, shared] = [await read(PAGES), await read(SHARED)];
  const voice = { title: "Near & Far", text: "Quiet and exact. Say what is in the picture." };
  await session.commit((canvas) => ({
    intent: "Add a site that a model made",
    events: [
      ...pages.map(({ path, ...page }, index) =>
        created({ ...page, kind: "page", ...upper(index), params: { file: path } }),
      ),
      ...pages.slice(1).map(({ id }, order) => connect(randomUUID(), HOME, id, "continuation", { order })),
      ...shared.flatMap(({ id, path, text }, index): Draft[] => [
        created({ id, kind: "text", ...lower(photos.length + index), title: path, text, params: { file: path } }),
        {
          type: "edge.created",
          data: { id: randomUUID(), from: id, to: HOME, relation: "reference", role: "file", label: path },
        },
      ]),
      created({ id: "exhibition-brand", kind: "text", ...upper(pages.length), ...voice, ...brandFields(BRAND) }),
      ...applyBrand(canvas, "exhibition-brand", HOME, randomUUID()),
      ...pages.flatMap((page) => linkFiles(canvas, page, randomUUID)),
    ],
  }));
}
