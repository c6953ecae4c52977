// The game viewer.
/* global report, bots, byId, make, grouped, shortName, view, go, drawBoard, toneOf, stateOf, commentOn */
/* exported drawViewer, setUpViewer, replayAdvice, chosenGames */
"use strict";

const [botPicker, opponentPicker, gamePicker] = ["pick-bot", "pick-opponent", "game"].map(
  (id) => /** @type {HTMLSelectElement} */ (byId(id)),
);
const moveBox = /** @type {HTMLInputElement} */ (byId("move"));

/** @type {Record<string, string>} */
const KINDS = {
  violation: "violates the guarantee",
  forfeit: "forfeit",
  thrown_away: "thrown-away win",
  ordinary: "as the start foretold",
};

/** What is on the screen, so that a step redraws no more than it must. */
const shown = { filter: "", game: /** @type {Game | undefined} */ (undefined), step: 0 };

/** @param {string} id A game's number, after its run's id and a colon if the logs hold several runs. */
function replayAdvice(id) {
  const [, run, number] = /^(?:([0-9a-f]+):)?(\d+)$/.exec(id) ?? [];
  if (number === undefined) return ["This page has no such game."];
  const command = `${report.replay} --game ${number}${run === undefined ? "" : ` --run ${run}`}`;
  return ["See it with ", make("code", {}, command)];
}

const chosenGames = () =>
  report.games.filter(({ players }) =>
    [view.bot, view.opponent].every((bot) => bot < 0 || players.includes(bot)),
  );

function drawPickers() {
  const [wins, games] = report.cross[view.bot]?.[view.opponent] ?? [0, 0];
  byId("pair-score").textContent =
    games === 0
      ? ""
      : `${bots[view.bot].bot} won ${grouped(wins)} of ${grouped(games)} against ${bots[view.opponent].bot}.`;
  [botPicker.value, opponentPicker.value] = [String(view.bot), String(view.opponent)];
  const options = chosenGames().map(({ id, number, players, winner, kind }) => {
    const [won, lost] = [winner, 1 - winner].map((seat) => shortName(players[seat]));
    return make("option", { value: id }, `Game ${number}: ${won} beat ${lost} (${KINDS[kind]})`);
  });
  gamePicker.replaceChildren(...options);
}

/** @param {Game} game */
function drawTimeline(game) {
  const marks = [...game.outcomes].map((_, step) => {
    const mark = make("span", { class: toneOf(game, step) });
    mark.addEventListener("click", () => stepTo(step));
    return mark;
  });
  byId("timeline").classList.toggle("dense", marks.length > 100);
  byId("timeline").replaceChildren(...marks);
  [moveBox.min, moveBox.max] = [1, game.moves.length + 1].map((move) => String(game.skipped + move));
  const [first, last] = [1, game.moves.length].map((move) => grouped(game.skipped + move));
  const excerpt = [`This long game is shown from move ${first} to move ${last}. `, ...replayAdvice(game.id)];
  byId("excerpt").replaceChildren(...(game.moves.length < game.length ? excerpt : []));
}

/** @param {Game} game */
const nextMistake = (game) =>
  Object.keys(game.better)
    .map(Number)
    .find((step) => step > shown.step);

function drawViewer() {
  const filter = `${view.bot} ${view.opponent}`;
  if (shown.filter !== filter) drawPickers();
  const game = view.game === null ? chosenGames()[0] : report.games.find(({ id }) => id === view.game);
  gamePicker.value = game?.id ?? "";
  byId("stage").hidden = game === undefined;
  const absence =
    view.game === null
      ? ["This page has none of these games."]
      : ["That game is not in this page. ", ...replayAdvice(view.game)];
  byId("no-game").replaceChildren(...(game === undefined ? absence : []));
  if (game !== undefined && game !== shown.game) drawTimeline(game);
  Object.assign(shown, { filter, game });
  if (game === undefined) return;

  const step = (shown.step = Math.max(0, Math.min(game.moves.length, (view.move ?? 0) - 1 - game.skipped)));
  const isEnd = step === game.moves.length;
  // A disabled button would drop the focus.
  const isIdle = {
    first: step === 0,
    back: step === 0,
    next: isEnd,
    last: isEnd,
    mistake: nextMistake(game) === undefined,
  };
  for (const [id, idle] of Object.entries(isIdle)) byId(id).setAttribute("aria-disabled", String(idle));
  moveBox.value = String(game.skipped + step + 1);
  byId("progress").textContent =
    game.skipped + step === game.length ? "the end" : `of ${grouped(game.length)}`;
  byId("timeline").querySelector(".current")?.classList.remove("current");
  byId("timeline").children[step].classList.add("current");
  byId("state").replaceChildren(...stateOf(game, step));
  byId("comment").replaceChildren(...commentOn(game, step));
  byId("board").replaceChildren(...drawBoard(game, step, 10));
  byId("reason").textContent = report.phrases[game.reasons[step]];
}

/** @param {number} step */
function stepTo(step) {
  const { game } = shown;
  if (game === undefined) return;
  go(
    { game: game.id, move: game.skipped + 1 + Math.max(0, Math.min(game.moves.length, step)) },
    "replaceState",
  );
}

function setUpViewer() {
  const byName = [...bots.keys()].sort((a, b) =>
    bots[a].bot.localeCompare(bots[b].bot, "en", { numeric: true }),
  );
  for (const picker of [botPicker, opponentPicker]) {
    picker.append(...byName.map((bot) => make("option", { value: bot }, shortName(bot))));
    picker.addEventListener("change", () => {
      const top = picker.getBoundingClientRect().top;
      go({ bot: Number(botPicker.value), opponent: Number(opponentPicker.value), game: null, move: null });
      // The bot's view opens above, and must not push this away.
      window.scrollBy(0, picker.getBoundingClientRect().top - top);
    });
  }
  gamePicker.addEventListener("change", () => go({ game: gamePicker.value, move: null }));
  for (const [id, distance] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
    byId(id).addEventListener("click", () => stepTo(shown.step + distance));
  }
  byId("mistake").addEventListener("click", () =>
    stepTo((shown.game && nextMistake(shown.game)) ?? shown.step),
  );
  moveBox.addEventListener("change", () =>
    stepTo(Math.trunc(Number(moveBox.value)) - 1 - (shown.game?.skipped ?? 0)),
  );
  byId("viewer").addEventListener("keydown", (event) => {
    const distance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const hasOwnArrows = /** @type {Element} */ (event.target).matches("select, input, .scroll");
    if (distance === undefined || hasOwnArrows || event.altKey || event.metaKey) return;
    event.preventDefault();
    stepTo(shown.step + distance);
  });
  byId("selection").textContent = report.selection;
}
