import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { notFound, Refused, refusalFor, tooLarge } from "../../../schema/refusal.ts";

const MOST_BYTES = 1024 * 1024;
const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;

const Heading = z.object({
  name: z
    .string()
    .regex(/^[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$/u, "must be lower-case words joined by hyphens")
    .max(64),
  description: z.string().trim().min(1).max(1_024),
});

export type Skill = z.infer<typeof Heading> & { folder: string };

async function readSkill(folder: string): Promise<Skill> {
  const [, heading] = (await readFile(join(folder, "SKILL.md"), "utf8")).match(FRONT_MATTER) ?? [];
  if (heading === undefined) throw new Error("It must begin with `name` and `description` between two --- lines.");
  const { data, error } = Heading.safeParse(parse(heading));
  if (error) throw new Error(refusalFor(error).detail);
  if (data.name !== basename(folder)) throw new Error(`Its name, "${data.name}", must be that of its folder.`);
  return { ...data, folder };
}

/** The skills in these folders. A later one replaces an earlier of its name. A faulty one is reported and left out. */
export async function findSkills(folders: string[], warn: (message: string) => void): Promise<Map<string, Skill>> {
  const skills = new Map<string, Skill>();
  for (const root of folders) {
    for (const entry of await readdir(root, { withFileTypes: true })) {
      if (entry.isFile() || entry.name.startsWith(".")) continue;
      await readSkill(join(root, entry.name)).then(
        (skill) => skills.set(skill.name, skill),
        (error) => warn(`The skill in ${join(root, entry.name)} is left out. ${error.message}`),
      );
    }
  }
  return skills;
}

/** A skill's instructions, or another file in its folder. No path or link leads out of the folder. */
export async function readSkillFile({ name, folder }: Skill, file = "SKILL.md"): Promise<string> {
  const root = await realpath(folder);
  const path = await realpath(resolve(root, file)).catch(() => "");
  const found = path.startsWith(root + sep) ? await stat(path) : undefined;
  if (!found?.isFile()) throw new Refused(notFound(`The skill ${name} has no file "${file}".`));
  if (found.size > MOST_BYTES) throw new Refused(tooLarge(`"${file}" is larger than 1 MiB.`));
  return (await readFile(path, "utf8")).replace(FRONT_MATTER, "").trim();
}
