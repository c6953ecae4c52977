// The game viewer.
/* global report, bots, byId, make, grouped */
"use strict";

const pairingPicker = /** @type {HTMLSelectElement} */ (byId("pairing"));
const gamePicker = /** @type {HTMLSelectElement} */ (byId("game"));
const viewer = { game: report.games[0], step: 0 };

/** @type {Record<string, string>} */
const KINDS = {
  violation: "violates the guarantee",
  forfeit: "forfeit",
  thrown_away: "thrown-away win",
  ordinary: "as the start foretold",
};

/** @param {number[]} players */
const pairingKey = (players) => `${Math.min(...players)} ${Math.max(...players)}`;

/** @param {string} key The empty key stands for all pairings. */
function showPairing(key) {
  pairingPicker.value = key;
  const options = report.games.flatMap((game, index) => {
    if (key !== "" && pairingKey(game.players) !== key) return [];
    const [winner, loser] = [game.winner, 1 - game.winner].map((seat) => bots[game.players[seat]].bot);
    return [
      make("option", { value: index }, `Game ${game.number}: ${winner} beat ${loser} (${KINDS[game.kind]})`),
    ];
  });
  gamePicker.replaceChildren(...options);
  byId("stage").hidden = gamePicker.hidden = options.length === 0;
  byId("no-games").hidden = options.length > 0;
  if (options.length > 0) showGame();
}

/** @param {number} step */
const toneOf = (step) =>
  step in viewer.game.better
    ? "bad"
    : viewer.game.outcomes[step] === "N" && step < viewer.game.moves.length
      ? "good"
      : "plain";

function showGame() {
  viewer.game = report.games[Number(gamePicker.value)];
  const marks = [...viewer.game.outcomes].map((_, step) => {
    const mark = make("span", {
      class: toneOf(step),
      title: step < viewer.game.moves.length ? `Move ${step + 1}` : "End",
    });
    mark.addEventListener("click", () => goTo(step));
    return mark;
  });
  byId("timeline").classList.toggle("dense", marks.length > 100);
  byId("timeline").replaceChildren(...marks);
  goTo(0);
}

/** @param {number[]} move Its heap, its take, what stays in the heap, and after a split the new heap. */
function inWords([heap, take, ...parts]) {
  if (parts.length === 1) return `take ${take} from heap ${heap}`;
  const sizes = parts.join(" and ");
  return take === 0 ? `split heap ${heap} into ${sizes}` : `take ${take} from heap ${heap}, leaving ${sizes}`;
}

/** @param {number} wanted */
function goTo(wanted) {
  const { game } = viewer;
  const step = (viewer.step = Math.max(0, Math.min(game.moves.length, wanted)));
  const heaps = [...game.start];
  for (const [heap, , stays, ...split] of game.moves.slice(0, step)) {
    heaps[heap] = stays;
    heaps.push(...split);
  }
  const isEnd = step === game.moves.length;
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", step === 0);
  for (const id of ["next", "last"]) byId(id).toggleAttribute("disabled", isEnd);
  byId("progress").textContent = isEnd ? "End" : `Move ${step + 1} of ${game.moves.length}`;
  byId("timeline").querySelector(".current")?.classList.remove("current");
  byId("timeline").children[step].classList.add("current");

  const outlook = game.outcomes[step] === "N" ? "N: a won position" : "P: a lost position";
  byId("state").replaceChildren(make("b", {}, bots[game.players[step % 2]].bot), ` to move. ${outlook}.`);
  drawBoard(heaps, game.moves[step], game.nimSums[step]);
  byId("comment").replaceChildren(...(isEnd ? ending() : commentOn(step)));
}

/** @param {number} step */
function commentOn(step) {
  const tone = toneOf(step);
  const grade = { good: "Keeps the win.", bad: "Mistake.", plain: "Lost against best play." }[tone];
  const better = (viewer.game.better[step] ?? []).map(inWords);
  return [
    make("p", {}, `Plays: ${inWords(viewer.game.moves[step])}. `, make("b", { class: tone }, grade)),
    make("p", {}, better.length > 0 ? `These would have won: ${better.join("; ")}.` : ""),
  ];
}

function ending() {
  const { players, winner, forfeit, decision } = viewer.game;
  const how = forfeit === null ? "No move is left." : `Forfeit by ${forfeit}.`;
  return [
    make("p", {}, `${how} `, make("b", {}, `${bots[players[winner]].bot} wins.`)),
    make("p", {}, decision),
  ];
}

/**
 * The heaps, each beside its value in binary.
 * @param {number[]} heaps
 * @param {number[] | undefined} move
 * @param {number} nimSum
 */
function drawBoard(heaps, move, nimSum) {
  const MOST_ROWS = 24;
  const { start, values } = viewer.game;
  const isNim = report.summary.rules === "nim";
  const scale = Math.ceil(Math.max(...start) / 64);
  const bits = Math.max(
    1,
    ...start.map((size) => values[size] ?? size),
    ...heaps.map((size) => values[size] ?? size),
    ...Object.values(values),
  ).toString(2).length;
  const weights = Array.from({ length: bits }, (_, bit) => 2 ** (bits - 1 - bit));
  /**
   * @param {string} tag
   * @param {(weight: number) => number} digit
   */
  const bitCells = (tag, digit) =>
    weights.map((weight) =>
      make(tag, { class: nimSum & weight ? "bit unbalanced" : "bit" }, String(digit(weight))),
    );
  /** @param {number} value */
  const valueCells = (value) => [
    ...(isNim ? [] : [make("td", {}, String(value))]),
    ...bitCells("td", (weight) => Number((value & weight) > 0)),
  ];
  /**
   * @param {number} count
   * @param {string} kind
   */
  const stones = (count, kind = "") =>
    Array.from({ length: Math.ceil(count / scale) }, () => make("span", { class: `stone ${kind}` }));

  const first = Math.max(0, Math.min((move?.[0] ?? 0) - MOST_ROWS / 2, heaps.length - MOST_ROWS));
  const rows = heaps.slice(first, first + MOST_ROWS).map((size, offset) => {
    const isMoved = move !== undefined && move[0] === first + offset;
    const [stays, split = 0] = isMoved ? move.slice(2) : [size];
    const taken = !isMoved ? [] : move[1] > 0 ? stones(move[1], "taken") : stones(1, "cut");
    return make(
      "tr",
      { class: isMoved ? "moved" : "" },
      make("th", { scope: "row" }, String(first + offset)),
      make("td", {}, String(size)),
      make("td", { class: "stones" }, ...stones(stays), ...taken, ...stones(split)),
      ...valueCells(values[size] ?? size),
    );
  });
  const notes = [
    ...(scale > 1 ? [`a dot is up to ${scale} stones`] : []),
    ...(rows.length < heaps.length ? [`${rows.length} of ${grouped(heaps.length)} heaps`] : []),
  ];
  const heads = [
    make("th", {}, "Heap"),
    make("th", {}, "Size"),
    make("th", {}, notes.join(", ")),
    ...(isNim ? [] : [make("th", {}, "Value")]),
  ];
  byId("board").replaceChildren(
    make("thead", {}, make("tr", {}, ...heads, ...bitCells("th", (weight) => weight))),
    make("tbody", {}, ...rows),
    make(
      "tfoot",
      {},
      make(
        "tr",
        {},
        make("th", { colspan: 3 }, isNim ? `nim-sum ${nimSum}` : "nim-sum"),
        ...valueCells(nimSum),
      ),
    ),
  );
}

function setUpViewer() {
  const pairings = [...new Set(report.games.map((game) => pairingKey(game.players)))].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  /** @param {string} key */
  const label = (key) =>
    key
      .split(" ")
      .map((bot) => bots[Number(bot)].bot)
      .join(" against ");
  pairingPicker.append(
    make("option", { value: "" }, "All pairings"),
    ...pairings.map((key) => make("option", { value: key }, label(key))),
  );
  pairingPicker.addEventListener("change", () => showPairing(pairingPicker.value));
  gamePicker.addEventListener("change", showGame);
  for (const [id, distance] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
    byId(id).addEventListener("click", () => goTo(viewer.step + distance));
  }
  document.addEventListener("keydown", (event) => {
    const distance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (distance === undefined || event.altKey || event.metaKey || byId("stage").hidden) return;
    event.preventDefault();
    goTo(viewer.step + distance);
  });
  byId("selection").textContent = report.selection;
  showPairing("");
}

setUpViewer();
