// The verdict, the standings, the cross-table and the accuracy chart.
/* global report, bots, byId, make, grouped, percent, pairingKey, showPairing */
"use strict";

/** @param {number} elo */
const signed = (elo) => `${Math.round(elo) < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;

/**
 * @param {number} bot
 * @param {...Node} lead
 */
const nameOf = (bot, ...lead) =>
  make("span", { class: "name", title: bots[bot].bot }, ...lead, bots[bot].bot);

function drawHeader() {
  const { guarantee, bad_lines: badLines } = report.summary;
  document.title = byId("heading").textContent = report.heading;
  const tone = guarantee.violations > 0 ? "bad" : guarantee.checked > 0 ? "good" : "plain";
  const damage = badLines > 0 ? [`bad lines in the log, which are not counted: ${grouped(badLines)}`] : [];
  byId("banners").append(
    make(
      "p",
      { class: `banner ${tone}`, id: "verdict" },
      make("b", {}, `${report.verdict.headline}: `),
      report.verdict.counts,
    ),
    ...[...damage, ...report.caveats].map((text) =>
      make("p", { class: "banner caution" }, make("b", {}, "Take care: "), `${text}.`),
    ),
  );
}

function drawStandings() {
  const low = Math.min(...bots.map((bot) => bot.elo_low));
  const span = Math.max(...bots.map((bot) => bot.elo_high)) - low;
  /** @param {number} elo */
  const left = (elo) => `left:${(100 * (elo - low)) / span}%`;
  const hasGroups = report.summary.groups > 1;
  const hasForfeits = bots.some((bot) => bot.forfeit_wins > 0);
  const columns = [
    "Score",
    "Games",
    "Held",
    "Stolen",
    "Mistakes",
    "Accuracy",
    "Forfeits",
    ...(hasForfeits ? ["By forfeit"] : []),
    ...(hasGroups ? ["Group"] : []),
  ];

  const rows = bots.map((bot, place) => {
    const track = make(
      "div",
      { class: "track", title: `${signed(bot.elo_low)} to ${signed(bot.elo_high)}` },
      make("span", { class: "zero", style: left(0) }),
      make("span", {
        class: "interval",
        style: `${left(bot.elo_low)};width:${(100 * (bot.elo_high - bot.elo_low)) / span}%`,
      }),
      make("span", { class: "estimate", style: left(bot.elo) }),
    );
    const figures = [
      percent(bot.wins, bot.games),
      grouped(bot.games),
      `${grouped(bot.winning_seat_wins)} / ${grouped(bot.winning_seat_games)}`,
      grouped(bot.stolen_wins),
      grouped(bot.mistakes),
      percent(bot.right_answers, bot.answers),
    ];
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, nameOf(place)),
      bot.answered
        ? make("td", {}, signed(bot.elo), make("small", {}, `±${Math.ceil(bot.elo_high - bot.elo)}`))
        : make("td", { class: "bad" }, "never moved"),
      make("td", { class: "range" }, bot.answered ? track : ""),
      ...figures.map((figure) => make("td", {}, figure)),
      make("td", bot.forfeits > 0 ? { class: "bad" } : {}, grouped(bot.forfeits)),
      ...(hasForfeits ? [make("td", {}, grouped(bot.forfeit_wins))] : []),
      ...(hasGroups ? [make("td", {}, String(bot.group + 1))] : []),
    );
  });
  const heads = [
    make("th", {}, "Bot"),
    make("th", {}, "Elo"),
    make("th", { class: "range" }, "95% interval"),
  ];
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
  const cell = isDense
    ? "16px"
    : `clamp(25px, (100vw - 170px) / ${count}, ${count > 12 ? 32 : count > 4 ? 42 : 60}px)`;
  byId("cross").style.setProperty("--cell", cell);
  if (count < bots.length) byId("cross-note").append(` This table and the chart show the top ${count} bots.`);

  const rows = report.cross.map((results, bot) => {
    const cells = results.map(([wins, games], opponent) => {
      if (games === 0) return make("td");
      const score = wins / games;
      const label = `${bots[bot].bot} won ${grouped(wins)} of ${grouped(games)} against ${bots[opponent].bot}`;
      const shade = `color-mix(in srgb, var(${score >= 0.5 ? "--accent" : "--warm"}) ${Math.abs(score - 0.5) * 130}%, var(--page))`;
      const text =
        wins === 0 || wins === games ? 100 * score : Math.min(99, Math.max(1, Math.round(100 * score)));
      const button = make(
        "button",
        { title: label, "aria-label": label, style: `background:${shade}` },
        String(text),
      );
      button.addEventListener("click", () => {
        showPairing(pairingKey([bot, opponent]));
        byId("viewer").scrollIntoView();
      });
      return make("td", {}, button);
    });
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, nameOf(bot, make("small", {}, String(bot + 1)))),
      ...cells,
    );
  });
  const heads = report.cross.map((_, bot) => make("th", { title: bots[bot].bot }, String(bot + 1)));
  byId("cross").append(make("thead", {}, make("tr", {}, make("th"), ...heads)), make("tbody", {}, ...rows));
}

const COLOURS = 10;

/** The bot that has each of the chart's colours. At first they are spread over the standings. */
const coloured = Array.from({ length: COLOURS }, (_, colour) => {
  const count = report.curves.length;
  if (count > COLOURS) return Math.round((colour * (count - 1)) / (COLOURS - 1));
  return colour < count ? colour : -1;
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

  const svg = make("svg", {
    width,
    height,
    role: "img",
    "aria-label": "Accuracy of each bot by the stones left",
  });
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

  const colouredLast = [...report.curves.keys()]
    .reverse()
    .sort((a, b) => Number(coloured.includes(a)) - Number(coloured.includes(b)));
  for (const bot of colouredLast) {
    const points = report.curves[bot].map(([from, to, answers, right]) => ({
      cx: x((from + to) / 2),
      cy: y(right / answers),
      isThin: answers < 10,
      label: `${bots[bot].bot}, ${from === to ? from : `${from} to ${to}`} stones: ${percent(right, answers)} of ${grouped(answers)}`,
    }));
    const dots = points.map(({ cx, cy, isThin, label }) =>
      make("circle", { cx, cy, r: 2.2, class: isThin ? "thin" : "" }, make("title", {}, label)),
    );
    // A point from a handful of moves is mostly noise, so the line avoids those where it can.
    const solid = points.filter(({ isThin }) => !isThin);
    const joined = solid.length > 1 ? solid : points;
    const line = make("polyline", { points: joined.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    svg.append(
      coloured.includes(bot)
        ? make("g", { style: colourOf(bot) }, line, ...dots)
        : make("g", { class: "faint" }, line),
    );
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

drawHeader();
drawStandings();
drawCrossTable();
drawLegend();
drawChart();
window.addEventListener("resize", drawChart);
