// Tests the report page in a real browser. Needs `chromium` on the PATH and a built runner:
//   cargo build && cd tests/page && npm ci && npm test
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const root = path.resolve(__dirname, "../..");
const runner = process.env.RUNNER ?? path.join(root, "target/debug/runner");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "report-"));
let browser;

before(async () => {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

const run = (...args) => execFileSync(runner, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

function configWith(names) {
  const bots = names.map((name) => `[[bot]]\nstrategy = "random"\nname = ${JSON.stringify(name)}\n`);
  const game = 'seed = 1\n[game]\nplay = "normal"\n[start]\npositions = [[7, 9, 12, 15]]\n';
  fs.writeFileSync(path.join(folder, "own.toml"), game + bots.join(""));
  return "own.toml";
}

/** Plays a tournament, opens its report, and checks that nothing goes wrong or out while `use` has it. */
async function withReport(config, options, use) {
  run("--config", config, "--log", "games.jsonl", "--force");
  run("report", "games.jsonl", "--html", "report.html");
  const url = pathToFileURL(path.join(folder, "report.html")).href;
  const page = await browser.newPage(options);
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

const sizes = async (page) =>
  (await page.locator("#board tbody td:nth-child(2)").allTextContents()).map(Number);

test("buttons and arrow keys step through a game as it was logged", () =>
  withReport(path.join(root, "configs/misere.toml"), {}, async (page) => {
    assert.match(await page.textContent("#verdict"), /Guarantee holds/);
    assert.equal(await page.locator("#standings .interval").count(), 4);
    assert.equal(await page.locator("#chart polyline").count(), 4);

    const number = /Game (\d+)/.exec(await page.locator("#game option").first().textContent())[1];
    const game = JSON.parse(run("replay", "games.jsonl", "--game", number, "--json"));
    const heaps = [...game.start];
    for (const [step, [heap, take]] of game.moves.entries()) {
      assert.deepEqual(await sizes(page), heaps);
      assert.equal(await page.locator("#board .taken").count(), take);
      const isMarked = /Mistake.*would have won: take/.test(await page.textContent("#comment"));
      assert.equal(isMarked, game.grades[step] === "mistake");
      heaps[heap] -= take;
      await (step % 2 === 0 ? page.click("#next") : page.keyboard.press("ArrowRight"));
    }
    assert.ok(game.first_mistake !== null && (await page.textContent("#comment")).includes(game.decision));
    await page.keyboard.press("ArrowLeft");
    assert.notDeepEqual(await sizes(page), heaps);
  }));

test("a cell of the cross-table leads to its games, splits included", () =>
  withReport(path.join(root, "configs/kayles.toml"), { colorScheme: "dark" }, async (page) => {
    await page.getByRole("button", { name: /^greedy won .* against mirror$/ }).click();
    const games = await page.locator("#game option").allTextContents();
    assert.ok(games.length > 5 && games.every((game) => game.includes("greedy") && game.includes("mirror")));
    const before = await sizes(page);
    await page.click("#last");
    const after = await sizes(page);
    assert.ok(after.length > before.length && after.every((size) => size === 0));
  }));

test("hostile names stay text", () => {
  const names = ["</script><img src=x onerror=alert(1)>", "=1+1", "大和", "<!--", '"report data"'];
  return withReport(configWith(names), {}, async (page) => {
    assert.deepEqual((await page.locator("#standings .name").allTextContents()).sort(), names.sort());
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("fifty bots fit a phone without sideways scrolling of the page", () => {
  const names = Array.from({ length: 50 }, (_, bot) => `a rather long name for student ${bot}`);
  return withReport(configWith(names), { viewport: { width: 360, height: 740 } }, async (page) => {
    assert.equal(await page.locator("#cross button").count(), 50 * 49);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});
