// The pages that `grade` writes.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { PHONE, checkWithAxe, withPage } = require("./browser.js");
const { gradesOfSampleClass } = require("./support.js");

const grades = gradesOfSampleClass();
const outputFor = (bot) => JSON.parse(fs.readFileSync(new URL(`${grades}/${bot}/results.json`))).output;

test("on a phone, feedback opens with the mark and the bug, and no line is cut off", async () => {
  for (const bot of ["xor", "gives-up", "off-by-one", "typo"]) {
    await withPage(`${grades}/${bot}/feedback.html`, PHONE, async (page) => {
      const banner = page.locator(".banner");
      assert.equal(await banner.innerText(), outputFor(bot).split("\n")[0]);
      const { y, height } = await banner.boundingBox();
      assert.ok(y + height < PHONE.viewport.height / 2);
      const cutOff = await page.$$eval("html, main *", (all) =>
        all
          .filter((element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1)
          .map((element) => element.outerHTML),
      );
      assert.deepEqual(cutOff, []);
    });
  }
});

test("the position is on a board, and the game steps through the moves that Gradescope lists", () =>
  withPage(`${grades}/xor/feedback.html`, {}, async (page) => {
    assert.deepEqual(await page.locator(".position td:nth-child(2)").allTextContents(), ["0", "0", "0", "2"]);
    assert.equal(await page.locator(".position .taken").count(), 2);
    const moves = [...outputFor("xor").matchAll(/At (?<heaps>[\d ]+), (?<mover>.+) plays: (?<words>.+)/g)];
    assert.equal(moves.length, 6);
    for (const { groups } of moves) {
      assert.equal((await page.locator("#board td:nth-child(2)").allTextContents()).join(" "), groups.heaps);
      assert.ok((await page.textContent("#state")).startsWith(groups.mover));
      assert.equal(await page.textContent("#comment p"), `Plays: ${groups.words}`);
      await page.keyboard.press("ArrowRight");
    }
    assert.ok(outputFor("xor").includes(await page.textContent("#comment p")));
  }));

test("without scripts, as in a course system's preview, feedback still has the position and the game", () =>
  withPage(`${grades}/xor/feedback.html`, { javaScriptEnabled: false }, async (page) => {
    assert.match(await page.innerText("main"), /heap 3 │ 2 ○○[^]*6\. At 0 0 0 5, your bot plays/);
  }));

test("the index gives a cause for every mark below full, and sorts by any column", () =>
  withPage(`${grades}/index.html`, {}, async (page) => {
    const column = (number) => page.locator(`#marks tbody tr > :nth-child(${number})`).allTextContents();
    const causes = await column(8);
    assert.deepEqual(
      causes.map((cause) => cause === ""),
      (await column(2)).map((mark) => mark === "100.00"),
    );
    await page.getByRole("button", { name: "Mark" }).click();
    assert.deepEqual((await column(1)).slice(3), ["off-by-one", "guesser", "gives-up", "xor", "search"]);
    for (let click = 0; click < 2; click++) await page.getByRole("button", { name: "Accuracy" }).click();
    assert.deepEqual((await column(6)).slice(0, 6), ["100%", "71.3%", "69.3%", "18.7%", "5.4%", "-"]);
    await page.getByRole("button", { name: "Bot" }).click();
    assert.equal((await column(1))[0], "absent");
  }));

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing in ${colorScheme} colours`, async () => {
    for (const file of ["index.html", "gives-up/feedback.html"]) {
      await withPage(`${grades}/${file}`, { colorScheme }, checkWithAxe);
    }
  });
}
