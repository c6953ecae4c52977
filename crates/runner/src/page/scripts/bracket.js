// The matches of a knockout or a Swiss tournament, in a column for each stage.

/** @import { Bracket, Match } from "./report.js" */
import { linkTo } from "./address.js";
import { make } from "./dom.js";
import { shortName } from "./names.js";
import { bots } from "./report.js";

/**
 * @param {Match | undefined} match
 * @param {boolean} isDecided
 * @param {(bot: number) => boolean} isKnown Whether a bot's place in this match may be shown yet.
 */
function matchCard(match, isDecided, isKnown) {
  const sides = (match?.bots ?? [-1, -1]).map((bot, side) => {
    if (match === undefined || !isKnown(bot)) return make("div", { class: "open" }, make("span", {}, "?"));
    const tone = !isDecided || match.winner === null ? "" : match.winner === bot ? "winner" : "loser";
    const score = isDecided && match.bots.length > 1 ? String(match.wins[side]) : "";
    return make(
      "div",
      { class: tone, title: bots[bot].bot },
      make("span", { class: "name" }, shortName(bot)),
      make("span", {}, score),
    );
  });
  const isBye = match?.bots.length === 1;
  return [...sides, make("small", {}, match !== undefined && (isDecided || isBye) ? match.how : "\u00a0")];
}

/**
 * @param {Bracket} bracket
 * @param {number} reached Only the results of so many matches are shown, and nothing that follows from the others.
 * @returns {Element[]} The columns. With nothing held back, a match links to its games.
 */
export function drawBracket({ isKnockout, stages, matches }, reached = Infinity) {
  const stageReached = matches[reached]?.stage ?? Infinity;
  const columns = stages.map((name, stage) => {
    /** @param {number} bot */
    const isKnown = (bot) =>
      stage <= stageReached ||
      (isKnockout &&
        matches.some(
          (match, index) =>
            match.stage === stage - 1 && match.winner === bot && (index < reached || match.bots.length === 1),
        ));
    const played = matches.filter((match) => match.stage === stage);
    const count = isKnockout ? Math.min(512, 2 ** (stages.length - 1 - stage)) : played.length;
    const slots = Array.from({ length: count }, (_, slot) => {
      const match = played.at(slot);
      const index = match === undefined ? Infinity : matches.indexOf(match);
      const parts = matchCard(match, index < reached, isKnown);
      const isLink = reached === Infinity && match?.bots.length === 2;
      const card = isLink
        ? linkTo({ bot: match.bots[0], opponent: match.bots[1] }, ...parts)
        : make("div", {}, ...parts);
      card.classList.add("match");
      card.classList.toggle("latest", index === reached - 1 && index < Infinity);
      return make("div", { class: "slot" }, card);
    });
    return make(
      "div",
      { class: isKnockout ? "stage joined" : "stage" },
      make("p", {}, name),
      make("div", {}, ...slots),
    );
  });
  return columns;
}
