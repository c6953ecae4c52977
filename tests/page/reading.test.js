// What a reader of the report page does with it: finding a bot, stepping through a game, and finding the way back.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { withPage } = require("./browser.js");
const { config, reportOf } = require("./support.js");

test("bots with equal results share a place", () => {
  const perfect = ["ann", "bob", "cy"].map((name) => [name, 'strategy = "perfect"']);
  const url = reportOf(config([...perfect, ["last", 'strategy = "greedy"']]));
  return withPage(url, {}, async (page) => {
    const places = [];
    for (const name of ["ann", "bob", "cy", "last"]) {
      await page.click(`#standings a[title="${name}"]`);
      await page.locator("#bot-name", { hasText: name }).waitFor();
      places.push(await page.locator("#bot-figures dd").first().textContent());
    }
    assert.deepEqual(places, ["1 of 4, shared", "1 of 4, shared", "1 of 4, shared", "4 of 4"]);
  });
});
