import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { searchStrategies } from "../../../projections/strategies/retrieval.ts";
import { recordOf, strategiesOf } from "../../../projections/strategies/statistics.ts";
import { termsOf } from "../../../projections/strategies/text-index.ts";
import { CAPABILITIES } from "../../../schema/capabilities.ts";
import { seal } from "../../../server/strategies/blueprints/identity.ts";
import { seededRandom } from "../../../server/strategies/blueprints/seeded-random.ts";
import { exportBundle } from "../../../server/strategies/sharing/bundle.ts";
import { SUITE } from "../../../server/strategies/suite/suite.ts";
import { record, strategyLog } from "../../support/strategy-events.ts";
import { percentile } from "../sync/figures.ts";
import { withServer } from "./servers.ts";

const STRATEGIES = 10_000;
const REQUESTS = [
  ...Object.values(SUITE).map(({ instruction }) => instruction),
  "Redraw this doodle as a realistic photograph",
  "Animate a poster into a short video",
  "Remove the lamp post and upscale the picture",
  "请帮我把照片里的路人去掉",
  "给我的小说设计一个封面",
  "Book a flight to Oslo",
];

/** Each has one to three capabilities and up to nine attempts. Their words are few, so a request matches thousands. */
function drawLibrary() {
  const { pick, below } = seededRandom("retrieval");
  const [ids, words] = [[...CAPABILITIES.keys()], REQUESTS.flatMap((request) => request.split(" "))];
  const some = (items, count) => Array.from({ length: count }, () => pick(items));
  const events = Array.from({ length: STRATEGIES }, (_, width) => {
    const [capabilities, uses] = [some(ids, 1 + below(3)), below(10)];
    const strategy = seal({
      name: some(words, 4).join(" "),
      description: some(words, 16).join(" "),
      slots: [{ name: "image", type: "image" }],
      steps: [{ id: "step", tool: "transform_image", input: { image: { $slot: "image" }, width }, checks: [] }],
      ...{ preconditions: [], checks: [], effects: { makes: "image", capabilities } },
    });
    const attempts = record(strategy.id, below(uses + 1), uses, { capabilities });
    return [{ type: "strategy.saved", data: { strategy } }, ...attempts];
  });
  return strategyLog(events.flat());
}

/** What retrieval would be without the index: each strategy's words are read, and the record of each match. */
function scan(library, request) {
  const asked = new Set(termsOf(request));
  return strategiesOf(library)
    .map(({ id, name, description }) => {
      const matches = termsOf(`${name} ${description}`).filter((term) => asked.has(term)).length;
      return { id, score: matches && matches * (1 + recordOf(library, id).reliability) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, 10);
}

/** Processor time, of the client too where there is one, so that a busy machine gives much the same figures. */
async function report(name, search, requests) {
  const times = [];
  for (const request of [REQUESTS[0], ...requests]) {
    const before = process.cpuUsage();
    await search(request);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1_000);
  }
  const [first, ...rest] = times;
  const figures = [first, ...[0.5, 0.95, 1].map((share) => percentile(rest, share))];
  console.log(`| ${name} | ${figures.map((ms) => ms.toFixed(1)).join(" | ")} |`);
}

export async function retrieval() {
  const [library, folder] = [drawLibrary(), mkdtempSync(join(tmpdir(), "pentimento-"))];
  const thrice = [...REQUESTS, ...REQUESTS, ...REQUESTS];
  console.log(
    `\n### The best ten of ${library.entries.size} strategies with ${library.evidence.size} attempts, in ms of CPU\n`,
  );
  console.log(`| | First | Median | p95 | Slowest |\n|${" --- |".repeat(5)}`);
  await report("Retrieval", (request) => searchStrategies([library], request, 10), thrice);
  writeFileSync(join(folder, "library.zip"), exportBundle(library, "Benchmark").zip);
  await withServer({ libraries: [join(folder, "library.zip")] }, (api) =>
    report("The same over HTTP", (q) => api.library.strategies({ q }), thrice),
  );
  await report("A scan, without the index", (request) => scan([library], request), REQUESTS.slice(-15));
  rmSync(folder, { recursive: true });
}
