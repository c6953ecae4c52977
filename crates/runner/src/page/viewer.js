// The game viewer.
/* global report, bots, byId, make, drawBoard, toneOf, stateOf, commentOn */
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

function showGame() {
  viewer.game = report.games[Number(gamePicker.value)];
  const marks = [...viewer.game.outcomes].map((_, step) => {
    const mark = make("span", {
      class: toneOf(viewer.game, step),
      title: step < viewer.game.moves.length ? `Move ${step + 1}` : "End",
    });
    mark.addEventListener("click", () => goTo(step));
    return mark;
  });
  byId("timeline").classList.toggle("dense", marks.length > 100);
  byId("timeline").replaceChildren(...marks);
  goTo(0);
}

/** @param {number} wanted */
function goTo(wanted) {
  const { game } = viewer;
  const step = (viewer.step = Math.max(0, Math.min(game.moves.length, wanted)));
  const isEnd = step === game.moves.length;
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", step === 0);
  for (const id of ["next", "last"]) byId(id).toggleAttribute("disabled", isEnd);
  byId("progress").textContent = isEnd ? "End" : `Move ${step + 1} of ${game.moves.length}`;
  byId("timeline").querySelector(".current")?.classList.remove("current");
  byId("timeline").children[step].classList.add("current");

  byId("state").replaceChildren(...stateOf(game, step));
  byId("board").replaceChildren(...drawBoard(game, step, 12));
  byId("comment").replaceChildren(...commentOn(game, step));
  byId("reason").textContent = report.phrases[game.reasons[step]];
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
