// Makes report pages with a built runner, for the browser tests:
//   cargo build && cd tests/page && npm ci && npm test
// They need `chromium` and `firefox-esr` on the PATH.
"use strict";

const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const root = path.resolve(__dirname, "../..");
const runner = process.env.RUNNER ?? path.join(root, "target/debug/runner");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "report-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const which = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Status 1 is a violated guarantee, which some tests want. */
function run(...args) {
  const { status, stdout, stderr } = spawnSync(runner, args, { cwd: folder, encoding: "utf8" });
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return stdout;
}

const sample = (name) => path.join(root, `configs/${name}.toml`);

/** A bot is a name, or a name and its keys. */
function config(bots, { top = "", game = 'play = "normal"', start = "positions = [[7, 9, 12, 15]]" } = {}) {
  const table = (bot) => {
    const [name, keys] = Array.isArray(bot) ? bot : [bot, 'strategy = "random"'];
    return `[[bot]]\nname = ${JSON.stringify(name)}\n${keys}\n`;
  };
  const text = `seed = 1\n${top}\n[game]\n${game}\n[start]\n${start}\n${bots.map(table).join("")}`;
  fs.writeFileSync(path.join(folder, "own.toml"), text);
  return "own.toml";
}

const classOf = (count) =>
  Array.from({ length: count }, (_, bot) => [
    `cs101-2026-hw3-student${bot}`,
    `strategy = "noisy"\nparams.error_rate = ${bot / count}`,
  ]);

/** Plays a tournament into games.jsonl, and returns the address of its page. */
function reportOf(file, ...flags) {
  run("--config", file, "--log", "games.jsonl", "--force", ...flags);
  run("report", "games.jsonl", "--html", "report.html");
  return pathToFileURL(path.join(folder, "report.html")).href;
}

/** Marks the sample class, and returns the address of the folder with its pages. */
function gradesOfSampleClass() {
  const files = path.join(root, "configs/class");
  run("grade", "--config", path.join(files, "class.toml"), "--roster", path.join(files, "roster.csv"));
  return pathToFileURL(path.join(folder, "grades")).href;
}

module.exports = { classOf, config, folder, root, gradesOfSampleClass, reportOf, run, sample, which };
