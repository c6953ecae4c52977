// Long names, shortened where there is little room.

import { bots } from "./report.js";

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
export const shortName = (bot) =>
  shortened.indexOf(shortened[bot]) === shortened.lastIndexOf(shortened[bot])
    ? shortened[bot]
    : bots[bot].bot;
