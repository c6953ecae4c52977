// What the page's scripts share. They only draw: every figure and grade is in the data, and names only ever
// become text nodes.
/* exported bots, make, grouped, percent */
"use strict";

/**
 * @typedef {{bot: string, games: number, wins: number, winning_seat_games: number, winning_seat_wins: number,
 *   stolen_wins: number, answers: number, right_answers: number, mistakes: number, forfeits: number, elo: number,
 *   elo_low: number, elo_high: number, group: number, forfeit_wins: number, answered: boolean}} Standing
 * @typedef {number[]} Move Its phrase, heap and take, and then each place that it changes with the new number there.
 * @typedef {{number: number, kind: string, players: number[], layout: string, start: number[], moves: Move[],
 *   outcomes: string, reasons: number[], nimSums: number[], values: Record<number, number>,
 *   better: Record<number, {moves: Move[], more: boolean}>, winner: number, forfeit: string | null,
 *   decision: string}} Game A nim-sum is -1 where it does not decide. A size that is its own value is not in `values`.
 * @typedef {{heading: string, caveats: string[], verdict: {headline: string, counts: string}, selection: string,
 *   summary: {rules: string | null, groups: number, bad_lines: number, standings: Standing[],
 *     guarantee: {checked: number, violations: number}},
 *   cross: number[][][], curves: number[][][], games: Game[], phrases: string[]}} ReportData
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
 * Shows 100% or 0% only for exactly that.
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  if (whole === 0) return "–";
  if (part === 0 || part === whole) return `${(100 * part) / whole}%`;
  return `${Math.min(99.9, Math.max(0.1, (100 * part) / whole)).toFixed(1)}%`;
}
