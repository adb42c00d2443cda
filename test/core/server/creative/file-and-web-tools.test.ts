import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { fetchPublic, isPublic } from "../../../../server/platform/safe-fetch.ts";
import { create } from "../../../support/drafts.ts";
import { html, serveCreative, standIn } from "../../../support/making.ts";
import { press } from "../../../support/runs.ts";

function pdf(...lines) {
  const stream = lines.map(([size, y, text, x = 50]) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET`).join("\n");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
    `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
  ];
  return Buffer.from(
    `%PDF-1.4\n${objects.map((body, index) => `${index + 1} 0 obj ${body} endobj\n`).join("")}trailer <</Root 1 0 R>>\n%%EOF`,
  );
}

function docx(...paragraphs) {
  const body = paragraphs
    .map(([style, text]) => `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`)
    .join("");
  return wordFile(body);
}

function wordFile(body) {
  const document = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`;
  return zipSync({ "word/document.xml": Buffer.from(document) });
}

describe("read_document", () => {
  const TABLE = "| Name | Note |\n| - | - |\n| 梨 | a, b \\| c |";
  async function read(name, bytes) {
    const world = await serveCreative();
    await world.upload("file", "file", Buffer.from(bytes), name);
    return world.make("read_document", { file: "file" });
  }

  test.each([
    [
      "a.pdf",
      pdf([24, 700, "Trees"], [12, 660, "One line that"], [12, 646, "goes on."], [12, 610, "Next."]),
      "# Trees\n\nOne line that goes on.\n\nNext.",
    ],
    ["a.docx", docx(["Heading1", "决策树"], ["Normal", "2 * 3 &lt;b&gt;"]), "# 决策树\n\n2 \\* 3 \\<b>"],
    [
      "lists.pdf",
      pdf([12, 700, "1."], [12, 700, "Plan", 80], [12, 686, "\\267 Sketch", 90], [12, 672, "2. Shoot"]),
      "1. Plan\n   - Sketch\n2. Shoot",
    ],
    [
      "table.pdf",
      pdf(
        ...[
          [12, 700, "Name"],
          [12, 700, "Note", 300],
        ],
        ...[
          [12, 680, "Two"],
          [12, 666, "lines"],
          [12, 680, "Also", 300],
          [12, 666, "two", 300],
        ],
        [12, 640, "After."],
      ),
      "| Name | Note |\n| - | - |\n| Two lines | Also two |\n\nAfter.",
    ],
    [
      "cells.docx",
      wordFile(
        `<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Bold </w:t></w:r><w:r><w:t>plain</w:t></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>One</w:t></w:r></w:p><w:p><w:r><w:t>two</w:t></w:r></w:p></w:tc></w:tr></w:tbl>`,
      ),
      "**Bold** plain\n\n| One two |\n| - |",
    ],
    ["a.md", "\uFEFF# A\r\n\r\nb", "# A\n\nb"],
    ["long.md", "word ".repeat(200), "word ".repeat(200)],
    ["a.csv", 'Name,Note\n梨,"a, b | c"\n', TABLE],
    ["excel.csv", "\uFEFFsep=;\r\nName;Note;\r\n;;\r\n梨;a, b | c;\r\n", TABLE],
    ["titled.csv", "Fruit\n\nName;Note\n梨;a, b | c", `Fruit\n\n${TABLE}`],
    ["a.tsv", "Name\tNote\n梨\ta, b | c", TABLE],
  ])("reads %s", async (name, bytes, text) => expect(await read(name, bytes)).toMatchObject({ status: "ready", text }));

  test.each([
    ["cut.pdf", "%PDF-1.4\nnothing more", '"cut.pdf" is damaged'],
    ["scan.pdf", pdf(), "no text in it"],
    ["cut.docx", docx(["Normal", "x"]).subarray(0, 60), '"cut.docx" is damaged'],
    ["binary.csv", Buffer.from([0, 1, 2, 3, 0, 0, 0, 7]), "is not text"],
    ["open.csv", 'a,b\n"x,1', "Row 2 has a quotation mark that is not closed"],
    ["long.md", "x".repeat(500_001), "at most 500000 characters"],
  ])("leaves a failed node for %s", async (name, bytes, reason) =>
    expect(await read(name, bytes)).toMatchObject({ status: "failed", error: expect.stringContaining(reason) }),
  );
});

test("a written file is listed with its node", async () => {
  const world = await serveCreative();
  const file = await world.make("write_file", { name: "shots.csv", content: "a,b" });
  expect(`${await world.fileOf(file)}`).toBe("a,b");
  expect((await press(world, "list_files", { matching: "CSV" })).activity).toBe("Found 1 file");
  expect((await press(world, "list_files", { matching: "pdf" })).activity).toBe("Found 0 files");
});

describe("fetch_page", () => {
  test("reads an allowed page's content into a note, after a redirect", async () => {
    const page =
      '<title>树</title><nav>Menu</nav><main><h1>Trees</h1><script>x()</script><p>See <a href="/more">more</a>.</main>';
    const site = await standIn((_, path) => (path === "/" ? Response.redirect(`${site.url}/trees`) : html(page)));
    const world = await serveCreative({ web: { allow: [site.host] } });
    expect(await world.make("fetch_page", { url: site.url })).toMatchObject({
      title: "树",
      url: `${site.url}/trees`,
      text: `# Trees\n\nSee [more](${site.url}/more).`,
    });
  });

  test("refuses a private address however it is spelled, and after a redirect", async () => {
    const inner = await standIn(() => html("secret"));
    const outer = await standIn(() => Response.redirect(inner.url));
    const world = await serveCreative({ web: { allow: [outer.host] } });
    const { port } = new URL(inner.url);
    for (const url of [
      inner.url,
      `http://localhost:${port}`,
      `http://2130706433:${port}`,
      `http://[::ffff:127.0.0.1]:${port}`,
      outer.url,
    ]) {
      expect(await world.make("fetch_page", { url })).toMatchObject({
        status: "failed",
        error: expect.stringContaining("is a private address"),
      });
    }
    expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
  });

  test("knows the private ranges", () => {
    expect(
      [
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "fe80::1",
      ].filter(isPublic),
    ).toEqual([]);
    expect(["1.2.3.4", "2a00::1"].every(isPublic)).toBe(true);
  });

  test("stops at an error, a loop and an endless body", async () => {
    const replies = {
      "/gone": () => new Response("", { status: 404 }),
      "/loop": () => Response.redirect(`${site.url}/loop`),
      "/big": () => html(Buffer.alloc(21 * 2 ** 20)),
    };
    const site = await standIn((_, path) => replies[path]());
    const world = await serveCreative({ web: { allow: [site.host] } });
    const errors = [];
    for (const path of Object.keys(replies))
      errors.push((await world.make("fetch_page", { url: site.url + path })).error);
    expect(errors.join()).toMatch(/status 404.*more than 5 times.*up to 20 MiB/);
  });
});

test("search_web asks the configured server, and keeps its results as text", async () => {
  const results = [
    { url: "https://example.org/a", title: "A ](x) <b>", content: "first" },
    { url: "javascript:x", title: "B" },
  ];
  const engine = await standIn(() => ({ results }));
  const world = await serveCreative({ web: { search: engine.url } });
  expect((await world.make("search_web", { query: "树 & leaves" })).text).toBe(
    "- [A \\](x) \\<b\\>](<https://example.org/a>) first",
  );
  expect(Object.fromEntries(new URL(engine.requests[0].url).searchParams)).toEqual({
    q: "树 & leaves",
    format: "json",
  });
});

test("run_code computes on its inputs, has no I/O, and is held to its caps", async () => {
  const world = await serveCreative();
  await world.put(create("numbers", { text: "1 2 3" }));
  const run = (code, more) => world.make("run_code", { code, ...more });
  expect(
    (
      await run('console.log("sum"); (async () => inputs[0].text.split(" ").reduce((a, b) => a + +b, 0))()', {
        inputs: ["numbers"],
      })
    ).text,
  ).toBe("sum\n6");
  expect((await run("[typeof process, typeof require, typeof fetch, typeof std, typeof setTimeout].join()")).text).toBe(
    Array(5).fill("undefined").join(),
  );
  expect((await run("for (;;);", { seconds: 0.1 })).error).toContain("limit of 0.1 s");
  expect(
    (await run("const all = []; for (let i = 0; i < 200; i++) all.push(new Uint8Array(1e6)); all.length")).error,
  ).toContain("limit of 64 MiB");
  expect((await run("const f = () => f() + 1; f()")).error).toContain("stack overflow");
  expect((await run("nope(")).error).toContain("SyntaxError");
});

test("editing goes on while a job computes without pause, and stopping its run ends it", async () => {
  const world = await serveCreative();
  const run = await world.admin.runTool(world.id, "run_code", { code: "for (;;);", seconds: 30 });
  const job = async () => [...(await world.canvas()).nodes.values()].find(({ title }) => title === "Result");
  await expect.poll(job).toBeDefined();
  for (let index = 0; index < 20; index++) await world.put(create(`edit${index}`));
  expect((await job()).status).toBe("running");
  await world.admin.stopRun(world.id, run.id);
  await expect.poll(job).toMatchObject({ status: "failed" });
});

test("an allowed port may be the scheme's own", async () => {
  // Aborted beforehand, so only the guard is asked and nothing is connected to.
  const ask = (allowed) => fetchPublic("https://127.0.0.1/", [allowed], AbortSignal.abort());
  await expect(ask("127.0.0.1:443")).rejects.toThrow("aborted");
  await expect(ask("127.0.0.1:80")).rejects.toThrow("private address");
});
