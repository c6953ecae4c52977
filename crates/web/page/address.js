// The address holds the game, so that a link or a slide can lead to it. It never holds code.

/** @import { Sitting } from "./state.js" */

const KEYS = /** @type {const} */ (["rules", "play", "start", "opponent", "first"]);

/** @returns {Partial<Sitting>} */
export function readAddress() {
  // A plus is common in a rule, and a space is written %20.
  const keys = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const given = KEYS.filter((key) => keys.has(key)).map((key) => [key, keys.get(key)]);
  const moves = (keys.get("moves") ?? "").split(",").filter((move) => move !== "");
  /** @param {string} move What is no number is left out, and the engine then refuses the move. */
  const numbersOf = (move) => (move.match(/\d{1,9}/g) ?? []).map(Number);
  return { ...Object.fromEntries(given), moves: moves.map(numbersOf) };
}

/** @param {Sitting} sitting */
export function writeAddress(sitting) {
  /** @param {string} text */
  const legible = (text) => encodeURIComponent(text).replaceAll("%2C", ",").replaceAll("%3A", ":");
  const parts = KEYS.map((key) => `${key}=${legible(sitting[key])}`);
  if (sitting.moves.length > 0) parts.push(`moves=${sitting.moves.map((move) => move.join("-"))}`);
  history.replaceState(null, "", `#${parts.join("&")}`);
}
