// What a reader of the report page does with it: finding a bot, stepping through a game, and finding the way back.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { withPage } = require("./browser.js");
const { config, reportOf, sample } = require("./support.js");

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

/** The nim-sum that the board's binary rows add up to, and the one that is written under them. */
const nimSums = (page) =>
  page.$eval("#board", (board) => {
    const rows = [...board.querySelectorAll("tbody tr, tfoot tr")];
    const values = rows.map((row) =>
      parseInt([...row.querySelectorAll(".bit")].map((bit) => bit.textContent).join(""), 2),
    );
    const written = values.pop();
    return { added: values.reduce((sum, value) => sum ^ value), written };
  });

test("every heap can be seen, and the columns add up to the nim-sum", async () => {
  await withPage(reportOf(sample("kayles")), {}, async (page) => {
    let mostRows = 0;
    for (const game of await page.$$eval("#game option", (all) =>
      all.slice(0, 40).map(({ value }) => value),
    )) {
      await page.selectOption("#game", game);
      await page.fill("#move", "14");
      await page.press("#move", "Enter");
      const { added, written } = await nimSums(page);
      assert.equal(added, written);
      mostRows = Math.max(mostRows, await page.locator("#board tbody tr").count());
    }
    assert.ok(mostRows > 10, `${mostRows} rows`);
  });
  const start = "random = { count = 1, heaps = 200, size = [1, 9] }";
  await withPage(reportOf(config(["a", "b"], { start })), {}, async (page) => {
    const few = await nimSums(page);
    assert.equal(few.added, few.written);
    await page.getByText("Show all 200 heaps").click();
    assert.equal(await page.locator("#board tbody tr").count(), 200);
    assert.deepEqual(await nimSums(page), few);
  });
});

test("the step buttons stay under the pointer, and the arrow keys step after a click on the board", () =>
  withPage(reportOf(sample("kayles")), { viewport: { width: 1280, height: 1000 } }, async (page) => {
    await page.click("#last");
    await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
    const { x, y } = await page.locator("#back").boundingBox();
    for (let move = Number(await page.inputValue("#move")); move > 1; move--) {
      await page.mouse.click(x + 5, y + 5);
      assert.equal(await page.inputValue("#move"), String(move - 1));
      assert.equal((await page.locator("#back").boundingBox()).y, y);
    }
    await page.locator("#board .stone").first().click();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.inputValue("#move"), "3");
  }));

test("an address that cannot be followed says so, on the screen", async () => {
  const url = reportOf(sample("misere"));
  for (const [address, words] of [
    ["bot=nobody", /no bot “nobody”/],
    ["bot=noisy&vs=<b>", /no bot “<b>”/],
    ["game=99999", /Game “99999” is not in this page/],
    ["game=0&move=999", /no move “999”/],
    ["game=0&move=x", /no move “x”/],
    ["presnet", /“presnet” means nothing/],
  ]) {
    await withPage(`${url}#${address}`, {}, async (page) => {
      assert.match(await page.innerText("#notice"), words);
      const { y, height } = await page.locator("#notice").boundingBox();
      assert.ok(y >= 0 && y + height <= page.viewportSize().height);
      await page.click('#standings a[title="noisy"]');
      await page.locator("#notice").waitFor({ state: "hidden" });
    });
  }
});

test("the search finds a name that is typed in plain letters", () => {
  const names = {
    soren: "Søren",
    strauss: "Strauß",
    lukasz: "Łukasz",
    yildiz: "Yıldız",
    dorde: "Đorđe",
    laerke: "Lærke",
    zoe: "Zoë",
    和: "大和",
  };
  return withPage(reportOf(config(Object.values(names))), {}, async (page) => {
    for (const [typed, name] of Object.entries(names)) {
      for (const text of [typed, name]) {
        await page.fill("#search", text);
        assert.deepEqual(await page.locator("#found a").allTextContents(), [name]);
      }
    }
  });
});

test("a first name that several share is not cut off", () => {
  const names = ["Maria Garcia Lopez", "Maria Rossi Bianchi", "Maria Silva Santos"];
  return withPage(reportOf(config(names)), {}, async (page) => {
    assert.deepEqual((await page.locator("#cross .name").allInnerTexts()).sort(), names);
  });
});

test("a Wythoff move from both heaps is marked in both", () => {
  // From 4 6 the only winning move takes one from both.
  const keys = { game: 'rules = "wythoff"\nplay = "normal"', start: 'positions = ["4 6"]' };
  const bots = [
    ["perfect", 'strategy = "perfect"'],
    ["greedy", 'strategy = "greedy"'],
  ];
  return withPage(reportOf(config(bots, keys)), {}, async (page) => {
    const rows = {};
    for (const game of ["0", "1"]) {
      await page.selectOption("#game", game);
      assert.match(await page.innerText("#comment"), /take 1 from both heaps/);
      const kind = (await page.innerText("#state")).startsWith("perfect") ? "moved" : "better";
      rows[kind] = await page.locator(`#board tr.${kind}`).count();
    }
    assert.deepEqual(rows, { moved: 2, better: 2 });
  });
});
