// Draws the report. Every figure and grade is in the data; names only ever become text nodes.
"use strict";

/**
 * @typedef {{bot: string, games: number, wins: number, winning_seat_games: number, winning_seat_wins: number,
 *   stolen_wins: number, chances: number, mistakes: number, forfeits: number, elo: number, elo_low: number,
 *   elo_high: number, group: number}} Standing
 * @typedef {{number: number, kind: string, players: number[], start: number[], moves: number[][], outcomes: string,
 *   nimSums: number[], values: Record<number, number>, better: Record<number, number[][]>, winner: number,
 *   forfeit: string | null, decision: string}} Game
 * @typedef {{heading: string, caveats: string[], verdict: {headline: string, counts: string}, selection: string,
 *   summary: {rules: string | null, groups: number, bad_lines: number, standings: Standing[],
 *     guarantee: {checked: number, violations: number}},
 *   cross: number[][][], curves: number[][][], games: Game[]}} Report
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Report} */
const report = JSON.parse(byId("data").textContent ?? "");
const bots = report.summary.standings;

const SVG_TAGS = new Set(["svg", "g", "line", "polyline", "circle", "text", "title"]);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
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

/** @param {number} elo */
const signed = (elo) => `${Math.round(elo) < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;

/**
 * @param {number} bot
 * @param {...Node} lead
 */
const nameOf = (bot, ...lead) => make("span", { class: "name", title: bots[bot].bot }, ...lead, bots[bot].bot);

function drawHeader() {
  const { guarantee, bad_lines: badLines } = report.summary;
  document.title = byId("heading").textContent = report.heading;
  const tone = guarantee.violations > 0 ? "bad" : guarantee.checked > 0 ? "good" : "plain";
  const damage = badLines > 0 ? [`bad lines in the log, which are not counted: ${grouped(badLines)}`] : [];
  byId("banners").append(
    make("p", { class: `banner ${tone}`, id: "verdict" }, make("b", {}, `${report.verdict.headline}: `), report.verdict.counts),
    ...[...damage, ...report.caveats].map((text) => make("p", { class: "banner caution" }, make("b", {}, "Take care: "), `${text}.`)),
  );
}

function drawStandings() {
  const low = Math.min(...bots.map((bot) => bot.elo_low));
  const span = Math.max(...bots.map((bot) => bot.elo_high)) - low;
  /** @param {number} elo */
  const left = (elo) => `left:${(100 * (elo - low)) / span}%`;
  const hasGroups = report.summary.groups > 1;
  const columns = ["Score", "Games", "Held", "Stolen", "Mistakes", "Accuracy", "Forfeits", ...(hasGroups ? ["Group"] : [])];

  const rows = bots.map((bot, place) => {
    const track = make(
      "div",
      { class: "track", title: `${signed(bot.elo_low)} to ${signed(bot.elo_high)}` },
      make("span", { class: "zero", style: left(0) }),
      make("span", { class: "interval", style: `${left(bot.elo_low)};width:${(100 * (bot.elo_high - bot.elo_low)) / span}%` }),
      make("span", { class: "estimate", style: left(bot.elo) }),
    );
    const figures = [
      percent(bot.wins, bot.games),
      grouped(bot.games),
      `${grouped(bot.winning_seat_wins)} / ${grouped(bot.winning_seat_games)}`,
      grouped(bot.stolen_wins),
      grouped(bot.mistakes),
      percent(bot.chances - bot.mistakes, bot.chances),
    ];
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, nameOf(place)),
      make("td", {}, signed(bot.elo), make("small", {}, `±${Math.ceil(bot.elo_high - bot.elo)}`)),
      make("td", { class: "range" }, track),
      ...figures.map((figure) => make("td", {}, figure)),
      make("td", bot.forfeits > 0 ? { class: "bad" } : {}, grouped(bot.forfeits)),
      ...(hasGroups ? [make("td", {}, String(bot.group + 1))] : []),
    );
  });
  const heads = [make("th", {}, "Bot"), make("th", {}, "Elo"), make("th", { class: "range" }, "95% interval")];
  byId("standings").append(
    make("thead", {}, make("tr", {}, ...heads, ...columns.map((column) => make("th", {}, column)))),
    make("tbody", {}, ...rows),
  );
}

function drawCrossTable() {
  const count = report.cross.length;
  const isDense = count > 24;
  byId("charts").classList.toggle("few", count <= 6);
  byId("cross").classList.toggle("dense", isDense);
  byId("cross").style.setProperty("--cell", `${isDense ? 16 : count > 12 ? 32 : count > 4 ? 42 : 60}px`);
  if (count < bots.length) byId("cross-note").append(` This table and the chart show the top ${count} bots.`);

  const rows = report.cross.map((results, bot) => {
    const cells = results.map(([wins, games], opponent) => {
      if (games === 0) return make("td");
      const score = wins / games;
      const label = `${bots[bot].bot} won ${grouped(wins)} of ${grouped(games)} against ${bots[opponent].bot}`;
      const shade = `color-mix(in srgb, var(${score >= 0.5 ? "--accent" : "--warm"}) ${Math.abs(score - 0.5) * 130}%, var(--page))`;
      const text = wins === 0 || wins === games ? 100 * score : Math.min(99, Math.max(1, Math.round(100 * score)));
      const button = make("button", { title: label, "aria-label": label, style: `background:${shade}` }, String(text));
      button.addEventListener("click", () => {
        showPairing(pairingKey([bot, opponent]));
        byId("viewer").scrollIntoView();
      });
      return make("td", {}, button);
    });
    return make("tr", {}, make("th", { scope: "row" }, nameOf(bot, make("small", {}, String(bot + 1)))), ...cells);
  });
  const heads = report.cross.map((_, bot) => make("th", { title: bots[bot].bot }, String(bot + 1)));
  byId("cross").append(make("thead", {}, make("tr", {}, make("th"), ...heads)), make("tbody", {}, ...rows));
}

/** The bot that has each of the chart's eight colours. At first they are spread over the standings. */
const coloured = Array.from({ length: 8 }, (_, colour) => {
  const count = report.curves.length;
  return count <= 8 ? (colour < count ? colour : -1) : Math.round((colour * (count - 1)) / 7);
});

/** @param {number} bot */
const colourOf = (bot) => (coloured.includes(bot) ? `--colour:var(--series-${coloured.indexOf(bot)})` : "");

function drawChart() {
  const [width, height] = [byId("chart").clientWidth, 270];
  const most = Math.max(1, ...report.curves.map((curve) => curve.at(-1)?.[1] ?? 0));
  /** @param {number} stones */
  const x = (stones) => 42 + ((width - 56) * stones) / most;
  /** @param {number} share */
  const y = (share) => 10 + (height - 52) * (1 - share);

  const svg = make("svg", { width, height, role: "img", "aria-label": "Accuracy of each bot by the stones left" });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    svg.append(
      make("line", { class: "grid", x1: x(0), x2: x(most), y1: y(share), y2: y(share) }),
      make("text", { x: x(0) - 6, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
    );
  }
  const rough = Math.max(1, most / (width / 80));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  for (let stones = 0; stones <= most; stones += step) {
    svg.append(make("text", { x: x(stones), y: y(0) + 18, "text-anchor": "middle" }, grouped(stones)));
  }
  svg.append(make("text", { x: x(most / 2), y: height - 4, "text-anchor": "middle" }, "stones left"));

  const colouredLast = [...report.curves.keys()].reverse().sort((a, b) => Number(coloured.includes(a)) - Number(coloured.includes(b)));
  for (const bot of colouredLast) {
    const points = report.curves[bot].map(([from, to, chances, mistakes]) => ({
      cx: x((from + to) / 2),
      cy: y(1 - mistakes / chances),
      isThin: chances < 10,
      label: `${bots[bot].bot}, ${from === to ? from : `${from} to ${to}`} stones: ${percent(chances - mistakes, chances)} of ${grouped(chances)}`,
    }));
    const dots = points.map(({ cx, cy, isThin, label }) => make("circle", { cx, cy, r: 2.2, class: isThin ? "thin" : "" }, make("title", {}, label)));
    const line = make("polyline", { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    svg.append(coloured.includes(bot) ? make("g", { style: colourOf(bot) }, line, ...dots) : make("g", { class: "faint" }, line));
  }
  byId("chart").replaceChildren(svg);
  [...byId("legend").children].forEach((button, bot) => {
    button.setAttribute("style", colourOf(bot));
    button.setAttribute("aria-pressed", String(coloured.includes(bot)));
  });
}

function drawLegend() {
  let nextToGiveUp = 0;
  for (const bot of report.curves.keys()) {
    const button = make("button", {}, nameOf(bot));
    button.addEventListener("click", () => {
      if (coloured.includes(bot)) coloured[coloured.indexOf(bot)] = -1;
      else coloured[coloured.includes(-1) ? coloured.indexOf(-1) : nextToGiveUp++ % coloured.length] = bot;
      drawChart();
    });
    byId("legend").append(button);
  }
}

const pairingPicker = /** @type {HTMLSelectElement} */ (byId("pairing"));
const gamePicker = /** @type {HTMLSelectElement} */ (byId("game"));
const viewer = { game: report.games[0], step: 0 };

/** @type {Record<string, string>} */
const KINDS = { violation: "violates the guarantee", forfeit: "forfeit", thrown_away: "thrown-away win", ordinary: "as the start foretold" };

/** @param {number[]} players */
const pairingKey = (players) => `${Math.min(...players)} ${Math.max(...players)}`;

/** @param {string} key The empty key stands for all pairings. */
function showPairing(key) {
  pairingPicker.value = key;
  const options = report.games.flatMap((game, index) => {
    if (key !== "" && pairingKey(game.players) !== key) return [];
    const [winner, loser] = [game.winner, 1 - game.winner].map((seat) => bots[game.players[seat]].bot);
    return [make("option", { value: index }, `Game ${game.number}: ${winner} beat ${loser} (${KINDS[game.kind]})`)];
  });
  gamePicker.replaceChildren(...options);
  byId("stage").hidden = gamePicker.hidden = options.length === 0;
  byId("no-games").hidden = options.length > 0;
  if (options.length > 0) showGame();
}

/** @param {number} step */
const toneOf = (step) => (step in viewer.game.better ? "bad" : viewer.game.outcomes[step] === "N" && step < viewer.game.moves.length ? "good" : "plain");

function showGame() {
  viewer.game = report.games[Number(gamePicker.value)];
  const marks = [...viewer.game.outcomes].map((_, step) => {
    const mark = make("span", { class: toneOf(step), title: step < viewer.game.moves.length ? `Move ${step + 1}` : "End" });
    mark.addEventListener("click", () => goTo(step));
    return mark;
  });
  byId("timeline").classList.toggle("dense", marks.length > 100);
  byId("timeline").replaceChildren(...marks);
  goTo(0);
}

/**
 * What a move leaves of its heap, and the new heap or 0.
 * @param {number[]} heaps
 * @param {number[]} move
 */
const partsOf = (heaps, [heap, take, left = heaps[heap] - take]) => [left, heaps[heap] - take - left];

/**
 * @param {number[]} heaps
 * @param {number[]} move
 */
function inWords(heaps, move) {
  const [heap, take] = move;
  const parts = partsOf(heaps, move).join(" and ");
  if (move.length === 2) return `take ${take} from heap ${heap}`;
  return take === 0 ? `split heap ${heap} into ${parts}` : `take ${take} from heap ${heap}, leaving ${parts}`;
}

/** @param {number} wanted */
function goTo(wanted) {
  const { game } = viewer;
  const step = (viewer.step = Math.max(0, Math.min(game.moves.length, wanted)));
  const heaps = [...game.start];
  for (const move of game.moves.slice(0, step)) {
    const [stays, split] = partsOf(heaps, move);
    heaps[move[0]] = stays;
    if (split > 0) heaps.push(split);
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
  byId("comment").replaceChildren(...(isEnd ? ending() : commentOn(heaps, step)));
}

/**
 * @param {number[]} heaps
 * @param {number} step
 */
function commentOn(heaps, step) {
  const tone = toneOf(step);
  const grade = { good: "Keeps the win.", bad: "Mistake.", plain: "Lost against best play." }[tone];
  const better = (viewer.game.better[step] ?? []).map((move) => inWords(heaps, move));
  return [
    make("p", {}, `Plays: ${inWords(heaps, viewer.game.moves[step])}. `, make("b", { class: tone }, grade)),
    make("p", {}, better.length > 0 ? `These would have won: ${better.join("; ")}.` : ""),
  ];
}

function ending() {
  const { players, winner, forfeit, decision } = viewer.game;
  const how = forfeit === null ? "No move is left." : `Forfeit by ${forfeit}.`;
  return [make("p", {}, `${how} `, make("b", {}, `${bots[players[winner]].bot} wins.`)), make("p", {}, decision)];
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
  const bits = Math.max(1, ...start.map((size) => values[size] ?? size), ...heaps.map((size) => values[size] ?? size), ...Object.values(values)).toString(2).length;
  const weights = Array.from({ length: bits }, (_, bit) => 2 ** (bits - 1 - bit));
  /**
   * @param {string} tag
   * @param {(weight: number) => number} digit
   */
  const bitCells = (tag, digit) => weights.map((weight) => make(tag, { class: nimSum & weight ? "bit unbalanced" : "bit" }, String(digit(weight))));
  /** @param {number} value */
  const valueCells = (value) => [...(isNim ? [] : [make("td", {}, String(value))]), ...bitCells("td", (weight) => Number((value & weight) > 0))];
  /**
   * @param {number} count
   * @param {string} kind
   */
  const stones = (count, kind = "") => Array.from({ length: Math.ceil(count / scale) }, () => make("span", { class: `stone ${kind}` }));

  const first = Math.max(0, Math.min((move?.[0] ?? 0) - MOST_ROWS / 2, heaps.length - MOST_ROWS));
  const rows = heaps.slice(first, first + MOST_ROWS).map((size, offset) => {
    const isMoved = move !== undefined && move[0] === first + offset;
    const [stays, split] = isMoved ? partsOf(heaps, move) : [size, 0];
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
  const notes = [...(scale > 1 ? [`a dot is up to ${scale} stones`] : []), ...(rows.length < heaps.length ? [`${rows.length} of ${grouped(heaps.length)} heaps`] : [])];
  const heads = [make("th", {}, "Heap"), make("th", {}, "Size"), make("th", {}, notes.join(", ")), ...(isNim ? [] : [make("th", {}, "Value")])];
  byId("board").replaceChildren(
    make("thead", {}, make("tr", {}, ...heads, ...bitCells("th", (weight) => weight))),
    make("tbody", {}, ...rows),
    make("tfoot", {}, make("tr", {}, make("th", { colspan: 3 }, isNim ? `nim-sum ${nimSum}` : "nim-sum"), ...valueCells(nimSum))),
  );
}

function setUpViewer() {
  const pairings = [...new Set(report.games.map((game) => pairingKey(game.players)))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  /** @param {string} key */
  const label = (key) => key.split(" ").map((bot) => bots[Number(bot)].bot).join(" against ");
  pairingPicker.append(make("option", { value: "" }, "All pairings"), ...pairings.map((key) => make("option", { value: key }, label(key))));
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

drawHeader();
drawStandings();
drawCrossTable();
drawLegend();
drawChart();
window.addEventListener("resize", drawChart);
setUpViewer();
