// What the page shows is all in its address, so that reloading, Back, Forward and a pasted link restore it.
/* global bots, make, shortName, render */
/* exported view, go, linkTo, botLink, readAddress */
"use strict";

/**
 * @typedef {{bot: number, opponent: number, game: string | null, move: number | null, isPresenting: boolean}} View
 *   A bot is its place in the standings, or -1. A move is counted from 1.
 */

/** @type {View} */
const OVERVIEW = { bot: -1, opponent: -1, game: null, move: null, isPresenting: false };

const view = { ...OVERVIEW };

function readAddress() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const [bot, opponent] = ["bot", "vs"].map((key) => bots.findIndex(({ bot }) => bot === keys.get(key)));
  const move = Math.trunc(Number(keys.get("move"))) || null;
  Object.assign(view, { bot, opponent, game: keys.get("game"), move, isPresenting: keys.has("present") });
}

/** @param {View} wanted */
function addressOf({ bot, opponent, game, move, isPresenting }) {
  const keys = { bot: bots[bot]?.bot, vs: bots[opponent]?.bot, game, move, present: isPresenting ? 1 : null };
  const given = Object.entries(keys).flatMap(([key, value]) => (value == null ? [] : [[key, String(value)]]));
  return `#${new URLSearchParams(given)}`;
}

/**
 * Changes the view from a control, which keeps the focus.
 * @param {Partial<View>} changes
 * @param {"pushState" | "replaceState"} entry
 */
function go(changes, entry = "pushState") {
  Object.assign(view, changes);
  render();
  try {
    history[entry](null, "", addressOf(view));
  } catch {
    // Browsers refuse hundreds of changes in a few seconds, as when an arrow key is held. The next one catches up.
  }
}

/**
 * @param {Partial<View>} wanted
 * @param {...(Node | string)} children
 */
const linkTo = (wanted, ...children) =>
  make("a", { href: addressOf({ ...OVERVIEW, ...wanted }) }, ...children);

/**
 * @param {number} bot
 * @param {Partial<View>} wanted
 */
function botLink(bot, wanted = { bot }) {
  const link = linkTo(
    wanted,
    make("span", { class: "long" }, bots[bot].bot),
    make("span", { class: "short" }, shortName(bot)),
  );
  link.classList.add("name");
  link.setAttribute("title", bots[bot].bot);
  return link;
}
