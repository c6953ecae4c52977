// One Chromium for the tests of a file.
"use strict";

const assert = require("node:assert/strict");
const { after, before } = require("node:test");
const axe = require("axe-core");
const { chromium } = require("playwright-core");
const { which } = require("./support.js");

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
let browser;

before(async () => (browser = await chromium.launch({ executablePath: which("chromium") })));
after(() => browser?.close());

/** Opens a page, and checks that nothing goes wrong or out while `use` has it. */
async function withPage(url, options, use) {
  const page = await browser.newPage(options);
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => url.startsWith(request.url()) || trouble.push(request.url()));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

const checkWithAxe = async (page) => {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
};

module.exports = { PHONE, checkWithAxe, withPage };
