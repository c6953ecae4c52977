// What the page's scripts share. They only draw: every figure and grade is in the data, and names only ever
// become text nodes.
/* exported bots, byId, make, grouped, counted, shortName, roving, jumpTo */
"use strict";

/**
 * @typedef {{bot: string, elo: number, elo_low: number, elo_high: number, answered: boolean,
 *   winning_seat_games: number, winning_seat_wins: number}} Standing
 * @typedef {number[]} Move Its phrase, heap and take, and then each place that it changes with the new number there.
 * @typedef {{id: string, number: number, kind: string, players: number[], layout: string, skipped: number,
 *   length: number, start: number[], moves: Move[], outcomes: string, reasons: number[], nimSums: number[],
 *   values: Record<number, number>, better: Record<number, {moves: Move[], more: boolean}>, winner: number,
 *   turn: number | null, forfeit: string | null, decision: string}} Game
 *   A long game has only an excerpt of its `length`, which begins after `skipped` moves. A step counts from there.
 *   A nim-sum is -1 where it does not decide. A size that is its own value is not in `values`. `turn` is the move,
 *   from 1, at which the loser last gave a win away.
 * @typedef {{stage: number, bots: number[], wins: number[], winner: number | null, how: string}} Match
 * @typedef {{isKnockout: boolean, stages: string[], matches: Match[], champion: string | null,
 *   placings: {bot: string, points: number}[]}} Bracket
 * @typedef {{title: string, rules: string, counts: string, caveats: string[], selection: string, replay: string,
 *   verdict: {headline: string, counts: string, game: string | null},
 *   summary: {bad_lines: number, standings: Standing[], guarantee: {checked: number, violations: number}},
 *   columns: string[], cells: string[][], forfeits: [string, number][][], cross: number[][][], curves: number[][][],
 *   bracket: Bracket | null, games: Game[], phrases: string[]}} ReportData
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {ReportData} */
const report = JSON.parse(byId("data").textContent ?? "");
const bots = report.summary.standings;

const SVG_TAGS = new Set(["svg", "g", "line", "polyline", "circle", "text", "title"]);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} count */
const grouped = (count) => count.toLocaleString("en-US");

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} name Each run of words that it begins with, the longest last. */
const beginnings = (name) =>
  [...name.matchAll(/[-_ ./]+(?=[^-_ ./])/g)].map((gap) => name.slice(0, gap.index + gap[0].length));

/** How many names have each beginning. */
const sharedBeginnings = new Map();
for (const words of bots.flatMap(({ bot }) => beginnings(bot))) {
  sharedBeginnings.set(words, (sharedBeginnings.get(words) ?? 0) + 1);
}

const shortened = bots.map(({ bot }) => {
  const shared = beginnings(bot).filter((words) => sharedBeginnings.get(words) > 2);
  return bot.length > 12 && shared.length > 0 ? `…${bot.slice(shared.at(-1)?.length)}` : bot;
});

/** @param {number} bot A long name loses the beginning that it shares with others, if that leaves it unique. */
const shortName = (bot) =>
  shortened.indexOf(shortened[bot]) === shortened.lastIndexOf(shortened[bot])
    ? shortened[bot]
    : bots[bot].bot;

/**
 * Makes the links and buttons in an element one stop for the Tab key, with the arrow keys moving among them.
 * @param {Element} container
 * @param {Element[][]} rows Each row's controls. A grid has gaps where it has none.
 */
function roving(container, rows) {
  const all = /** @type {HTMLElement[]} */ (rows.flat().filter(Boolean));
  all.forEach((control, index) => (control.tabIndex = index === 0 ? 0 : -1));
  container.addEventListener("focusin", ({ target }) => {
    if (!all.includes(/** @type {HTMLElement} */ (target))) return;
    container.querySelector('a[tabindex="0"], button[tabindex="0"]')?.setAttribute("tabindex", "-1");
    /** @type {HTMLElement} */ (target).tabIndex = 0;
  });
  container.addEventListener("keydown", (untyped) => {
    const event = /** @type {KeyboardEvent} */ (untyped);
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const current = /** @type {Element} */ (event.target);
    let row = rows.findIndex((controls) => controls.includes(current));
    if (step === undefined || row < 0 || event.altKey || event.metaKey) return;
    // Where there is nothing further, the key keeps its usual job of scrolling.
    for (let column = rows[row].indexOf(current) + step[1]; ; column += step[1]) {
      row += step[0];
      if (!(row in rows) || column < 0 || column >= rows[row].length) return;
      if (rows[row][column]) {
        event.preventDefault();
        return /** @type {HTMLElement} */ (rows[row][column]).focus();
      }
    }
  });
}

/** @param {string} id A section, which gets the focus and the top of the screen. */
function jumpTo(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}
