// Loading, links and history, in Chromium and in Firefox.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const puppeteer = require("puppeteer-core");
const { reportOf, sample, which } = require("./support.js");

for (const [browser, program, args] of [
  ["chrome", "chromium", ["--no-sandbox"]],
  ["firefox", "firefox-esr", []],
]) {
  test(`in ${program}, reloading, Back, Forward and a pasted link restore the bot, the game and the move`, async (t) => {
    const url = reportOf(sample("misere"));
    const launched = await puppeteer.launch({ browser, executablePath: which(program), args });
    t.after(() => launched.close());
    const [page, trouble] = [await launched.newPage(), []];
    page.on("pageerror", (error) => trouble.push(error.message));
    const state = () =>
      page.evaluate(() => ({
        bot: document.getElementById("bot").hidden ? null : document.getElementById("bot-name").textContent,
        game: document.getElementById("game").value,
        move: document.getElementById("move").value,
        board: document.getElementById("board").textContent,
      }));
    const changingAddress = async (action) => {
      await page.evaluate(() => {
        window.changed = new Promise((resolve) =>
          addEventListener("hashchange", () => resolve(), { once: true }),
        );
      });
      await page.evaluate(action);
      await page.evaluate(() => window.changed);
    };

    await page.goto(url);
    const overview = await state();
    await changingAddress(() => document.querySelector('#standings a[title="noisy"]').click());
    const ofBot = await state();
    const game = await page.$eval("#game option:nth-child(7)", (option) => option.value);
    await page.select("#game", game);
    await page.click("#next");
    await page.click("#next");
    const stepped = await state();
    assert.deepEqual([overview.bot, ofBot.bot, stepped.game, stepped.move], [null, "noisy", game, "3"]);
    assert.notEqual(stepped.board, ofBot.board);

    await page.reload();
    assert.deepEqual(await state(), stepped);
    for (const [direction, expected] of [
      ["back", ofBot],
      ["back", overview],
      ["forward", ofBot],
      ["forward", stepped],
    ]) {
      await changingAddress(`history.${direction}()`);
      assert.deepEqual(await state(), expected);
    }
    await changingAddress(() => {
      window.scrollTo(0, 123);
      document.querySelector("#cross td a").click();
    });
    assert.ok((await page.evaluate(() => window.scrollY)) > 500);
    await changingAddress("history.back()");
    // Firefox scrolls by fractions of a pixel.
    assert.ok(Math.abs((await page.evaluate(() => window.scrollY)) - 123) < 1);

    const pasted = await page.evaluate(() => location.href);
    await page.goto("about:blank");
    await page.goto(pasted);
    assert.deepEqual(await state(), stepped);

    await changingAddress(() => void (location.hash = "bot=nobody&game=3000&move=x"));
    assert.match(
      await page.$eval("#no-game", (note) => note.textContent),
      /runner replay games.jsonl --game 3000/,
    );
    assert.deepEqual(trouble, []);
  });
}
