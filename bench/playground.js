// Times the playground in a fresh Chromium, and prints the seconds as JSON.
"use strict";

const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("../tests/page/node_modules/playwright-core");
const { root, which } = require("../tests/page/support.js");

async function seconds(action) {
  const began = performance.now();
  await action();
  return (performance.now() - began) / 1000;
}

async function main() {
  const browser = await chromium.launch({ executablePath: which("chromium") });
  const page = await browser.newPage();
  const firstMove = await seconds(async () => {
    await page.goto(pathToFileURL(path.join(root, "target/playground.html")).href, { waitUntil: "commit" });
    await page.click("#table button");
    await page.getByText("You played").waitFor();
  });
  await page.click("#to-check");
  await page.setInputFiles("#code-file", process.argv[2]);
  const check = async () => {
    await page.click("#check");
    await page.waitForFunction(() =>
      globalThis.document.querySelector("#verdict").textContent.startsWith("100 "),
    );
  };
  console.log(JSON.stringify([firstMove, await seconds(check), await seconds(check)]));
  await browser.close();
}

main();
