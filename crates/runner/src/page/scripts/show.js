// Presentation mode, for a projector: games play themselves, and no result is shown before it is reached.

/** @import { LoggedGame as Game } from "./report.js" */
import { go } from "./address.js";
import { drawBoard } from "./board.js";
import { drawBracket } from "./bracket.js";
import { byId, jumpTo, make } from "./dom.js";
import { commentOn, positionAt } from "./game.js";
import { bots, games as allGames, report } from "./report.js";
import { chosenGames, state } from "./state.js";

/**
 * @typedef {{title: string, game: Game} | {title: string, reached: number}} Scene
 *   A game, or the bracket after so many matches.
 */

const GAMES_OF_A_MATCH = 2;

/** A result stays for as long as this many moves take. */
const RESULT_BEATS = 3;

const pacePicker = /** @type {HTMLSelectElement} */ (byId("pace"));
const { show, view } = state;

/** @returns {Scene[]} */
function listScenes() {
  const { bracket } = report;
  /** @param {Game[]} games */
  const inOrder = (games) => [...games].sort((a, b) => a.number - b.number);
  if (bracket === null) return inOrder(chosenGames()).map((game) => ({ title: `Game ${game.number}`, game }));
  const played = bracket.matches.flatMap((match, index) => {
    if (match.bots.length === 1) return [];
    const title = bracket.stages[match.stage];
    const games = inOrder(allGames.filter(({ players }) => match.bots.every((bot) => players.includes(bot))));
    return [
      ...games.slice(0, GAMES_OF_A_MATCH).map((game) => ({ title, game })),
      { title, reached: index + 1 },
    ];
  });
  const ending =
    bracket.champion === null ? [] : [{ title: bracket.champion, reached: bracket.matches.length }];
  return [{ title: "The draw", reached: 0 }, ...played, ...ending];
}

function drawScene() {
  const scene = show.scenes[show.scene] ?? { title: "This page has no game to show.", reached: 0 };
  byId("show-title").textContent = scene.title;
  byId("show-game").hidden = !("game" in scene);
  byId("show-bracket").hidden = "game" in scene;
  if ("game" in scene) {
    const { game } = scene;
    const mover = game.skipped + show.step < game.length ? (game.skipped + show.step) % 2 : -1;
    const [first, second] = game.players.map((bot, seat) =>
      make("b", { class: seat === mover ? "mover" : "" }, bots[bot].bot),
    );
    byId("show-players").replaceChildren(first, " against ", second);
    byId("show-board").replaceChildren(...drawBoard(positionAt(game, show.step), { mostRows: 7 }));
    byId("show-comment").replaceChildren(...commentOn(game, show.step));
  } else if (report.bracket !== null) {
    byId("show-bracket").replaceChildren(...drawBracket(report.bracket, scene.reached));
    byId("show-bracket").querySelector(".latest")?.scrollIntoView({ block: "center", inline: "center" });
  }
  byId("pause").textContent = show.isPaused ? "Play" : "Pause";
  clearTimeout(show.timer);
  const beats = "game" in scene && show.step < scene.game.moves.length ? 1 : RESULT_BEATS;
  if (!show.isPaused) show.timer = window.setTimeout(advance, beats * Number(pacePicker.value));
}

/** @param {number} distance */
function changeScene(distance) {
  if (!(show.scene + distance in show.scenes)) return;
  Object.assign(show, { scene: show.scene + distance, step: 0 });
  drawScene();
}

function advance() {
  const scene = show.scenes[show.scene];
  if (scene === undefined || !("game" in scene) || show.step === scene.game.moves.length)
    return changeScene(1);
  show.step += 1;
  drawScene();
}

export function drawPresentation() {
  if (view.isPresenting === !byId("presentation").hidden) return;
  [byId("presentation").hidden, byId("report").hidden] = [!view.isPresenting, view.isPresenting];
  clearTimeout(show.timer);
  if (!view.isPresenting) return;
  Object.assign(show, { scenes: listScenes(), scene: 0, step: 0, isPaused: false });
  drawScene();
  jumpTo("presentation");
}

export function setUpPresentation() {
  const togglePause = () => {
    show.isPaused = !show.isPaused;
    drawScene();
  };
  const leave = () => {
    go({ isPresenting: false });
    byId("present").focus();
  };
  byId("present").addEventListener("click", () => go({ isPresenting: true }));
  byId("pause").addEventListener("click", togglePause);
  byId("skip").addEventListener("click", () => changeScene(1));
  byId("leave").addEventListener("click", leave);
  pacePicker.addEventListener("change", drawScene);
  // A presenter's remote sends Page Up and Page Down.
  /** @type {Record<string, () => void>} */
  const keys = { Escape: leave, PageDown: () => changeScene(1), PageUp: () => changeScene(-1) };
  /** @type {Record<string, () => void>} */
  const keysOffControls = { " ": togglePause, ArrowRight: advance };
  byId("presentation").addEventListener("keydown", (event) => {
    const action =
      keys[event.key] ?? (event.target === event.currentTarget ? keysOffControls[event.key] : undefined);
    if (action === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}
