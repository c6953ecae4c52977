// One position of a game, drawn as a table, and what is said about its move.
/* global report, bots, make, grouped */
/* exported drawBoard, toneOf, stateOf, commentOn */
"use strict";

/**
 * @param {Move | undefined} move
 * @returns {Map<number, number>} The new number at each place that it changes.
 */
function changesOf(move) {
  const changes = new Map();
  for (let at = 3; move !== undefined && at < move.length; at += 2) changes.set(move[at], move[at + 1]);
  return changes;
}

/**
 * @param {Game} game
 * @param {number} step
 */
function positionAt(game, step) {
  const heaps = [...game.start];
  for (const move of game.moves.slice(0, step)) changesOf(move).forEach((size, heap) => (heaps[heap] = size));
  return heaps;
}

/**
 * Where heaps are many: those of the move and of the moves that would have won, and then the nearest that hold stones.
 * @param {number[]} heaps
 * @param {number[]} wanted
 * @param {number} mostRows
 */
function heapsThatMatter(heaps, wanted, mostRows) {
  if (heaps.length <= mostRows) return [...heaps.keys()];
  const centre = wanted[0] ?? 0;
  const others = [...heaps.keys()].filter((heap) => heaps[heap] > 0);
  others.sort((a, b) => Math.abs(a - centre) - Math.abs(b - centre));
  const chosen = new Set([...wanted.filter((heap) => heap < heaps.length), ...others, centre]);
  return [...chosen].slice(0, mostRows).sort((a, b) => a - b);
}

/**
 * @param {Game} game
 * @param {number} step
 * @param {number} mostRows
 * @returns {Element[]} The parts of a table.
 */
function drawBoard(game, step, mostRows) {
  const MOST_DOTS = 40;
  const MOST_BITS = 8;
  const [position, move, nimSum] = [positionAt(game, step), game.moves.at(step), game.nimSums[step]];
  const heaps = game.layout === "heap and limit" ? position.slice(0, 1) : position;
  const changes = changesOf(move);
  const better = (game.better[step]?.moves ?? []).map(([, heap]) => heap);
  const shown = heapsThatMatter(heaps, [...(move ? [move[1]] : []), ...changes.keys(), ...better], mostRows);
  const scale = Math.max(1, Math.ceil(Math.max(...shown.map((heap) => heaps[heap])) / MOST_DOTS));
  /**
   * @param {number} count
   * @param {string} kind
   */
  const stones = (count, kind = "") =>
    Array.from({ length: Math.ceil(count / scale) }, () => make("span", { class: `stone ${kind}` }));
  /** @param {number} heap */
  const picture = (heap) => {
    const [size, after] = [heaps[heap], changes.get(heap) ?? heaps[heap]];
    if (move === undefined || after >= size) return [...stones(size), ...stones(after - size, "arriving")];
    const taken = move[2] > 0 ? stones(move[2], "taken") : stones(1, "cut");
    return [...stones(after), ...taken, ...stones(size - after - move[2])];
  };

  const isStairs = game.layout === "stairs";
  /** @param {number} heap */
  const valueOf = (heap) => (isStairs ? heaps[heap] * (heap % 2) : (game.values[heaps[heap]] ?? heaps[heap]));
  const bits = nimSum < 0 ? 0 : Math.max(1, nimSum, ...shown.map(valueOf)).toString(2).length;
  const weights = Array.from({ length: bits > MOST_BITS ? 0 : bits }, (_, bit) => 2 ** (bits - 1 - bit));
  const hasValues = isStairs || Object.keys(game.values).length > 0;
  /**
   * @param {string} tag
   * @param {(weight: number) => number} digit
   */
  const bitCells = (tag, digit) =>
    weights.map((weight) =>
      make(tag, { class: nimSum & weight ? "bit unbalanced" : "bit" }, String(digit(weight))),
    );
  /** @param {number} value */
  const binary = (value) => bitCells("td", (weight) => Number((value & weight) > 0));

  const rows = shown.map((heap) =>
    make(
      "tr",
      { class: changes.has(heap) ? "moved" : better.includes(heap) ? "better" : "" },
      make("th", { scope: "row" }, String(heap)),
      make("td", {}, grouped(heaps[heap])),
      make("td", { class: "stones" }, ...picture(heap)),
      ...(hasValues ? [make("td", {}, grouped(valueOf(heap)))] : []),
      ...binary(valueOf(heap)),
    ),
  );
  const notes = [
    ...(scale > 1 ? [`a dot is up to ${grouped(scale)}`] : []),
    ...(shown.length < heaps.length ? [`${shown.length} of ${grouped(heaps.length)} shown`] : []),
  ];
  const heads = [
    make("th", {}, isStairs ? "Stair" : "Heap"),
    make("th", {}, "Size"),
    make("th", { class: "legend" }, notes.length > 0 ? `Stones (${notes.join("; ")})` : "Stones"),
    ...(hasValues ? [make("th", {}, "Value")] : []),
    ...bitCells("th", (weight) => weight),
  ];
  const limit = game.layout === "heap and limit" ? Math.min(...position) : 0;
  const foot =
    limit > 0
      ? [make("td", { colspan: 3, class: "legend" }, `At most ${grouped(limit)} may be taken.`)]
      : nimSum >= 0
        ? [make("th", { colspan: 3 + Number(hasValues) }, `nim-sum ${grouped(nimSum)}`), ...binary(nimSum)]
        : [];
  return [
    make("thead", {}, make("tr", {}, ...heads)),
    make("tbody", {}, ...rows),
    ...(foot.length > 0 ? [make("tfoot", {}, make("tr", {}, ...foot))] : []),
  ];
}

/**
 * @param {Game} game
 * @param {number} step
 */
const toneOf = (game, step) =>
  step in game.better ? "bad" : game.outcomes[step] === "N" && step < game.moves.length ? "good" : "plain";

/**
 * @param {Game} game
 * @param {number} step
 */
function stateOf(game, step) {
  const outlook = game.outcomes[step] === "N" ? "N: a won position" : "P: a lost position";
  return [make("b", {}, bots[game.players[(game.skipped + step) % 2]].bot), ` to move. ${outlook}.`];
}

/**
 * @param {Game} game
 * @param {number} step
 */
function commentOn(game, step) {
  if (step === game.moves.length) {
    if (game.skipped + step < game.length)
      return [make("p", {}, "The excerpt ends here."), make("p", {}, game.decision)];
    const how = game.forfeit === null ? "No move is left." : `Forfeit by ${game.forfeit}.`;
    const winner = make("b", {}, `${bots[game.players[game.winner]].bot} wins.`);
    return [make("p", {}, `${how} `, winner), make("p", {}, game.decision)];
  }
  const tone = toneOf(game, step);
  const grade = { good: "Keeps the win.", bad: "Mistake.", plain: "Lost against best play." }[tone];
  const { moves = [], more = false } = game.better[step] ?? {};
  const better = [...moves.map(([words]) => report.phrases[words]), ...(more ? ["and more"] : [])];
  return [
    make("p", {}, `Plays: ${report.phrases[game.moves[step][0]]}. `, make("b", { class: tone }, grade)),
    make("p", {}, better.length > 0 ? `These would have won: ${better.join("; ")}.` : ""),
  ];
}
