// The playground, opened from the disk in Chromium and in Firefox. `crates/web/build` must have been run.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const axe = require("axe-core");
const puppeteer = require("puppeteer-core");
const { folder, root, run, which } = require("./support.js");

const PLAYGROUND = pathToFileURL(path.join(root, "target/playground.html")).href;
const SAMPLES = path.join(root, "configs/class/submissions");

const squeezed = (text) => text.replace(/\s+/g, " ").trim();
const textOf = async (page, selector) => squeezed(await page.$eval(selector, (element) => element.innerText));
const sizes = (page) =>
  page.$$eval("#table tbody td:nth-child(2)", (cells) => cells.map((cell) => cell.textContent).join(" "));

const untilText = (page, selector, words) =>
  page.waitForFunction(
    (at, wanted) => document.querySelector(at)?.textContent.includes(wanted),
    { timeout: 90_000, polling: 20 },
    selector,
    words,
  );

const clickStone = (page, heap, stone) => page.click(`[aria-label="Heap ${heap}, from stone ${stone}"]`);

/** Drops a file on the page, and waits until that has been read. */
async function drop(page, name, text) {
  await page.evaluate(
    async (fileName, contents) => {
      const event = new Event("drop", { bubbles: true, cancelable: true });
      const file = { name: fileName, size: contents.length, text: async () => contents };
      document.body.dispatchEvent(Object.assign(event, { dataTransfer: { files: [file] } }));
      await new Promise((resolve) => setTimeout(resolve));
    },
    name,
    text,
  );
}

async function check(page, name, text) {
  await drop(page, name, text);
  await page.click("#check");
  await untilText(page, "#check", "Check");
}

/** Has `action` save a file, and gives its name and its text. */
async function saved(page, action) {
  await page.evaluate(() => {
    window.saving = new Promise((resolve) => {
      let blob;
      URL.createObjectURL = (given) => void (blob = given);
      HTMLAnchorElement.prototype.click = async function () {
        resolve({ name: this.download, text: await blob.text() });
      };
    });
  });
  await action();
  return page.evaluate(() => window.saving);
}

function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  fs.writeFileSync(path.join(folder, file), text);
  return pathToFileURL(path.join(folder, file)).href;
}

const sampleCode = (name) => fs.readFileSync(path.join(SAMPLES, name, "agent.py"), "utf8");
const notebook = (...cells) =>
  JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) });

for (const [browserName, program, args] of [
  ["chrome", "chromium", ["--no-sandbox"]],
  ["firefox", "firefox-esr", []],
]) {
  describe(`in ${program}`, () => {
    let browser;
    before(
      async () =>
        (browser = await puppeteer.launch({ browser: browserName, executablePath: which(program), args })),
    );
    after(() => browser?.close());

    /** Opens a fresh tab, and checks that nothing goes wrong or out while `use` has it. */
    async function withPage(url, use) {
      const page = await browser.newPage();
      const trouble = [];
      page.on("pageerror", (error) => trouble.push(error.message));
      page.on("request", (request) => /^(file|data):/.test(request.url()) || trouble.push(request.url()));
      await page.setViewport({ width: 1280, height: 900 });
      await page.goto(url);
      await page.waitForFunction(
        () =>
          document.querySelector("#status").textContent ||
          document.querySelector("#play-trouble").textContent,
      );
      await use(page);
      assert.deepEqual(trouble, []);
      await page.close();
    }

    /** The feedback on the page is word for word that of `runner grade`, for each of these files. */
    async function assertSameFeedback(page, config, files) {
      const scratch = fs.mkdtempSync(path.join(folder, "class-"));
      const own = path.basename(scratch);
      files.forEach(([name, text], student) => write(`${own}/class/${student}/${name}`, text));
      write(`${own}/t.toml`, config);
      run("grade", "--config", `${own}/t.toml`, "--out", `${own}/grades`);
      const runners = await browser.newPage();
      for (const [student, [name, text]] of files.entries()) {
        await runners.goto(pathToFileURL(path.join(scratch, `grades/${student}/feedback.html`)).href);
        await runners.bringToFront();
        const expected = await runners.$$eval(".banner, .rules, section", (parts) =>
          parts.map((part) => part.innerText).join(" "),
        );
        await page.bringToFront();
        await check(page, name, text);
        assert.equal(
          `${await textOf(page, "#verdict")} ${await textOf(page, "#feedback")}`,
          squeezed(expected),
        );
      }
      await runners.close();
    }

    test("a link leads to a game that is played with the pointer and the keys, undone, explained and graded", () =>
      withPage(`${PLAYGROUND}#rules=nim&play=misere&start=1,3,4`, async (page) => {
        assert.doesNotMatch(await textOf(page, "#game"), /nim-sum|can win/);
        await page.click("#why");
        assert.match(await textOf(page, "#game"), /nim-sum 6.*can win/);
        assert.equal(
          await page.$$eval("#table thead .unbalanced", (cells) =>
            cells.map((cell) => cell.textContent).join(),
          ),
          "4,2",
        );

        await clickStone(page, 2, 2);
        await untilText(page, "#status", "The perfect bot played: take 2 from heap 1");
        assert.equal(await sizes(page), "1 1 1");
        await page.reload();
        await untilText(page, "#status", "Your move");
        assert.equal(await sizes(page), "1 1 1");
        await page.click("#undo");
        await page.waitForSelector('[aria-label="Heap 2, from stone 4"]');

        await page.focus("#table button");
        for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"])
          await page.keyboard.press(key);
        await untilText(page, "#status", "perfect bot played");
        while (!(await textOf(page, "#status")).includes("You win!")) {
          const before = await sizes(page);
          await page.click("#hint");
          await page.keyboard.press("Enter");
          await page.waitForFunction(
            (old) =>
              /Your move|win/.test(document.querySelector("#status").textContent) &&
              [...document.querySelectorAll("#table tbody td:nth-child(2)")]
                .map((cell) => cell.textContent)
                .join(" ") !== old,
            {},
            before,
          );
        }
        assert.match(
          await textOf(page, "#graded"),
          /^You ?Plays: take 2 from heap 2\. Keeps the win\. The perfect bot/,
        );
      }));

    test("a double click on an offered move makes one move", () =>
      withPage(`${PLAYGROUND}#rules=nim&play=normal&start=4,5&opponent=person`, async (page) => {
        await page.click("#hint");
        await page.evaluate(() => {
          document.querySelector("#options button").click();
          document.querySelector("#options button")?.click();
        });
        await untilText(page, "#status", "played");
        assert.equal(await sizes(page), "4 4");
      }));

    test("every family can be played by two people, and a faulty address says why", () =>
      withPage(`${PLAYGROUND}#rules=kayles&play=normal&start=5&opponent=person`, async (page) => {
        await clickStone(page, 0, 3);
        await untilText(page, "#options", "leaving 2 and 2");
        await page.keyboard.press("Enter");
        await untilText(page, "#status", "Player 2 is to move");
        assert.equal(await sizes(page), "2 2");

        for (const family of await page.$$eval("#family option", (all) => all.map(({ value }) => value))) {
          await page.select("#family", family);
          await page.waitForFunction(() => !location.hash.includes("moves"));
          await page.waitForFunction(() => !document.querySelector("#status").textContent.includes("played"));
          const stones = await page.$$("#table button");
          while (!(await textOf(page, "#status")).includes("played")) {
            await ((await page.$("#options button")) ?? stones.pop()).click();
            await page.waitForFunction(
              () =>
                document.querySelector("#status").textContent.includes("played") ||
                document.querySelector("#options button, #play-trouble:not(:empty)"),
            );
          }
        }
        for (const [address, words] of [
          ["rules=chess", "chess"],
          ["start=1,x", "x"],
          ["moves=0-9", "illegal"],
          ["opponent=nobody&first=opponent", "no bot"],
        ]) {
          await page.evaluate((hash) => void (location.hash = hash), address);
          await untilText(page, "#play-trouble", words);
        }
      }));

    test("the grid has Wythoff's pairs", () =>
      withPage(`${PLAYGROUND}#rules=wythoff&play=normal&start=9,13`, async (page) => {
        await page.click("#grid-holder summary");
        await page.waitForSelector("#grid .lost");
        const lost = await page.$$eval("#grid .lost", (cells) =>
          cells.map((cell) => cell.title.split(":")[0].split(" ").map(Number)),
        );
        assert.equal(lost.filter(([a, b]) => a <= b).join(" "), "0,0 1,2 3,5 4,7 6,10 8,13 9,15");
      }));

    test("Check gives the feedback of `runner grade`, shows the line and the output, and stops a loop", () =>
      withPage(PLAYGROUND, async (page) => {
        const samples = fs.readdirSync(SAMPLES).filter((name) => name !== "wrong-file");
        const files = samples.map((name) => ["agent.py", sampleCode(name)]);
        files.push(
          ["agent.ipynb", notebook("from google.colab import drive", sampleCode("xor"), "input()")],
          [
            "agent.py",
            "class choose:\n    def choose(self, heaps, last):\n        return heaps.index(max(heaps)), 1\n",
          ],
          [
            "agent.py",
            `${sampleCode("search")}\nbest = choose\ndef choose(heaps):\n    while heaps == [0, 0, 0, 1]: pass\n    return best(heaps)\n`,
          ],
        );
        const config =
          'game.play = "misere"\nstart.positions = ["1 3 5 7"]\nbot = [{ each = "class/*", python = "agent.py:choose" }]';
        await assertSameFeedback(page, config, files);

        await drop(page, "notes.txt", "");
        await untilText(page, "#check-trouble", "neither a .py file nor a notebook");
        await check(
          page,
          "a.py",
          "def choose(heaps):\n    print('<img src=x>', heaps)\n    return heaps[9], 1\n",
        );
        assert.equal(await textOf(page, "#editor .faulty"), "return heaps[9], 1");
        assert.match(await textOf(page, "#printed"), /^<img src=x> \[/);
        await check(page, "a.ipynb", notebook("x = 1", "\nimport numpy"));
        assert.equal(await textOf(page, "#editor .faulty"), "import numpy");
        assert.match(await textOf(page, "#check-trouble"), /standard library .* numpy is not here/);

        // No interrupt reaches this one.
        await drop(page, "a.py", "def choose(heaps):\n    sum(range(10**15))\n");
        await page.click("#check");
        await page.click("#to-play");
        await clickStone(page, 0, 1);
        await untilText(page, "#status", "played");
        await page.click("#to-check");
        await page.click("#check");
        await untilText(page, "#check-trouble", "The check was stopped");

        await drop(page, "a.py", "def choose(heaps):\n    return 2, heaps[2]\n");
        await page.reload();
        await untilText(page, "#status", "move");
        await page.select('#settings [name="opponent"]', "own");
        await page.waitForSelector('[aria-label="Heap 0, from stone 3"]');
        await clickStone(page, 0, 3);
        await untilText(page, "#status", "Your function played: take 7 from heap 2");
        await page.click("#to-check");
        const { name, text } = await saved(page, () => page.click("#save-code"));
        assert.deepEqual([name, text], ["agent.py", "def choose(heaps):\n    return 2, heaps[2]\n"]);
      }));

    test("a handout has a config's assignment fixed, and nothing of its class", () =>
      withPage(PLAYGROUND, async (page) => {
        const config = `seed = 5\nrounds = 2\ngame = { rules = "take:3", play = "normal" }\ngrade = { runs = 1, legal = 2, column = "secret" }
          start.random = { count = 3, heaps = 2, size = [4, 9] }
          bot = [{ strategy = "random" }, { each = "class/*", python = "bot.py:move" }]`;
        await drop(page, "t.toml", "game = 1");
        await untilText(page, "#handout-trouble", "line 1");
        await drop(page, "t.toml", config);
        await untilText(page, "#task-preview", "2 random heaps of 4 to 9 stones");
        const { text } = await saved(page, () => page.click("#handout button"));
        assert.ok(text.length < 12e6 && !/"secret"|class\/\*/.test(text));
        await withPage(write("assignment.html", text), async (handout) => {
          assert.match(
            await textOf(handout, "#check-part"),
            /1 to 3 stones.*move\(heaps\) in a file bot\.py.*own run decides the mark.*def move\(heaps\)/,
          );
          assert.doesNotMatch(await textOf(handout, "nav"), /Hand it out/);
          await assertSameFeedback(handout, config, [
            ["bot.py", "def move(heaps):\n    return heaps.index(max(heaps)), 1\n"],
          ]);
        });
      }));

    if (browserName !== "chrome") return;
    test("on a phone nothing is cut off, and axe-core finds nothing in light or dark", () =>
      withPage(PLAYGROUND, async (page) => {
        await page.setViewport({ width: 360, height: 740 });
        await page.click("#why");
        await page.click("#grid-holder summary");
        await check(page, "agent.py", sampleCode("gives-up"));
        await page.evaluate(axe.source);
        for (const value of ["light", "dark"]) {
          await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
          for (const part of ["play", "check", "handout"]) {
            await page.click(`#to-${part}`);
            const { violations } = await page.evaluate(() => window.axe.run());
            assert.deepEqual(
              violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
              [],
            );
            assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
          }
        }
      }));
  });
}
