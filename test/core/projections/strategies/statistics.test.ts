import { describe, expect, test } from "vitest";
import { capabilitiesOf, choose, distinct, scored } from "../../../../projections/strategies/curriculum.ts";
import { searchFailures, searchStrategies } from "../../../../projections/strategies/retrieval.ts";
import { recordOf, statisticsOf } from "../../../../projections/strategies/statistics.ts";
import { record, saved, strategyLog, tried } from "../../../support/strategy-events.ts";

const recordAfter = (events) => recordOf([strategyLog(events)], "s");

describe("a strategy's record", () => {
  test.each([
    [0, 0, 0, "provisional"],
    [1, 1, 0.206543, "provisional"],
    [2, 3, 0.207655, "validated"],
    [3, 6, 0.187613, "validated"],
    [4, 4, 0.5101, "validated"],
    [2, 10, 0.056681, "suspended"],
    [15, 15, 0.796111, "validated"],
  ])("%i of %i is %f and %s", (successes, uses, reliability, tier) => {
    const found = recordAfter(record("s", successes, uses));
    expect(found).toMatchObject({ successes, uses, tier, reliability: expect.closeTo(reliability, 5) });
  });

  test("only fresh inputs validate", () => {
    expect(recordAfter(record("s", 9, 9, { inputs: "the same" })).tier).toBe("provisional");
    const born = [tried("s", "pass", { origin: true }), ...record("s", 2, 2)];
    expect(recordAfter(born)).toMatchObject({ uses: 3, tier: "provisional" });
    expect(recordAfter([...born, tried("s", "pass")]).tier).toBe("validated");
  });

  test("recent failures suspend a strategy with a good record, and retraction or reinstatement lifts that", () => {
    const broken = [...record("s", 50, 50), ...record("s", 0, 8)];
    expect(recordAfter(broken.slice(0, -1)).tier).toBe("validated");
    expect(recordAfter(broken).tier).toBe("suspended");
    const retraction = { type: "strategy.retracted", data: { attempt: broken.at(-1).data.id } };
    expect(recordAfter([...broken, retraction])).toMatchObject({ uses: 57, tier: "validated" });
    const retried = [...broken, { type: "strategy.reinstated", data: { id: "s" } }];
    expect(recordAfter(retried)).toMatchObject({ uses: 58, tier: "validated" });
    expect(recordAfter([...retried, ...record("s", 0, 10)]).tier).toBe("suspended");
  });

  test("outages, uncertain verdicts and taste leave reliability alone, and a person's verdict overrides a check", () => {
    const checked = tried("s", "pass", { by: "check", taste: "fail", usd: 0.25 });
    const events = [checked, tried("s", "outage", { usd: null }), tried("s", "uncertain", { taste: "pass" })];
    const apart = { uncertain: 1, outages: 1, taste: { liked: 1, disliked: 1 }, usd: 0.25, unpriced: 1, ms: 3 };
    expect(recordAfter(events)).toMatchObject({ uses: 1, successes: 1, ...apart });
    const ruling = { type: "strategy.judged", data: { attempt: checked.data.id, verdict: "fail" } };
    expect(recordAfter([...events, ruling])).toMatchObject({ uses: 1, successes: 0 });
  });

  test("an attempt counts once, however many streams hold it, and not at all for a fork", () => {
    const events = [saved("s"), ...record("s", 2, 2)];
    const fork = strategyLog([...events, { type: "project.forked", data: {} }], "fork");
    expect(statisticsOf([strategyLog(events), strategyLog(events, "library"), fork]).get("s").uses).toBe(2);
    expect(statisticsOf([fork]).get("s").uses).toBe(0);
  });
});

describe("choosing what to practise", () => {
  const task = (capabilities, request = "", context = "cat") => ({ capabilities, context, request, sources: [] });
  const rounds = (capability, times, verdict = "pass") =>
    Array(times).fill({ candidates: [task([capability])], chosen: 0, outcome: { verdict } });
  const score = (tasks, past, events) =>
    scored(
      tasks,
      past,
      capabilitiesOf([strategyLog(events)], () => true),
    );
  const able = (capability, successes, uses, id = capability) => [
    saved(id, { capabilities: [capability] }),
    ...record(id, successes, uses),
  ];

  test.each([
    [[0], [[]], 0.19],
    [[1], [[[1, 1]]], 0.463532],
    [[0, 3], [[[15, 15]], []], 0.1425],
    [[0, 1, 8], [[[7, 7]], [[8, 11]], [[3, 3]]], 0.668421],
    [
      [2],
      [
        [
          [1, 1],
          [3, 6],
        ],
      ],
      0.378472,
    ],
    [[26], [[[4, 4]]], 0.192372],
    [[27], [[[4, 4]]], 0.188905],
  ])("counts %j with strategies %j score %f", (counts, strategies, expected) => {
    const past = counts.flatMap((times, at) => rounds(`c${at}`, times));
    const events = strategies.flatMap((all, at) => all.flatMap((each, n) => able(`c${at}`, ...each, `s${at} ${n}`)));
    const [candidate] = score([task(counts.map((_, at) => `c${at}`))], past, events);
    expect(candidate.score).toBeCloseTo(expected, 5);
  });

  test("every fifth round goes to an untouched capability, which the score alone would not choose", () => {
    const past = rounds("steady", 4);
    const candidates = score([task(["steady"]), task(["untouched"])], past, able("steady", 4, 4));
    expect(choose(candidates, past, 4)).toEqual({ chosen: 0, rule: "score" });
    expect(choose(candidates, past, 5)).toEqual({ chosen: 1, rule: "exploration" });
  });

  test("revoking a strategy takes its competence away, and an outage uses up no novelty", () => {
    const events = [...able("c", 4, 4), { type: "strategy.revoked", data: { id: "c" } }];
    expect(score([task(["c"])], rounds("c", 3, "outage"), events)).toMatchObject([{ competence: 0.05, novelty: 1 }]);
  });

  test("near-duplicates are dropped", () => {
    const words = "red fox sleeping under tall snowy pine trees near quiet frozen lake";
    const tasks = [
      task(["c"], words),
      task(["c"], `${words} today`),
      task(["c"], "blue whale"),
      task(["c"], words, "dog"),
    ];
    expect(distinct(tasks, [])).toEqual(tasks.toSpliced(1, 1));
  });
});

describe("retrieval", () => {
  const library = [
    saved("cover", { name: "Book cover", capabilities: ["poster"] }),
    saved("shaky", { name: "Erase", capabilities: ["local-edit"] }),
    saved("sound", { name: "Erase", capabilities: ["local-edit"] }),
    saved("ink", { name: "水墨山水画" }),
    ...record("shaky", 1, 4),
    ...record("sound", 4, 4),
  ];
  const found = (request, more = []) =>
    searchStrategies([strategyLog([...library, ...more])], request, 5).map(({ id }) => id);

  test("ranks equally relevant strategies by reliability", () => {
    expect(found("Removing the lamp post from my photo")).toEqual(["sound", "shaky"]);
  });

  test("reads Chinese by its words, in a request and in a name", () => {
    expect(found("请帮我把照片里的路人去掉")).toEqual(["sound", "shaky"]);
    expect(found("给我的小说设计一个封面")).toEqual(["cover"]);
    expect(found("画一幅山水画")).toEqual(["ink"]);
  });

  test.each(["Book a flight to Oslo", "make me a picture", "", "今天天气怎么样"])("finds none for %j", (request) => {
    expect(found(request)).toEqual([]);
  });

  test("passes over what is revoked or suspended", () => {
    expect(found("erase", [{ type: "strategy.revoked", data: { id: "sound" } }])).toEqual(["shaky"]);
    expect(found("erase", record("shaky", 0, 8))).toEqual(["sound"]);
  });

  test("gives a similar task's failure with what repaired it, until it is retracted", () => {
    const shared = { run: "one", capabilities: ["local-edit"] };
    const failed = tried("shaky", "fail", { ...shared, failure: { cause: "The rest changed", remedy: "Use a mask" } });
    const events = [...library, failed, tried("sound", "pass", shared)];
    const expected = [{ failure: failed.data.failure, fixedBy: { id: "sound" } }];
    expect(searchFailures([strategyLog(events)], "replace the car", 5)).toMatchObject(expected);
    expect(searchFailures([strategyLog(events)], "a poster", 5)).toEqual([]);
    const retraction = { type: "strategy.retracted", data: { attempt: failed.data.id } };
    expect(searchFailures([strategyLog([...events, retraction])], "replace the car", 5)).toEqual([]);
  });
});
