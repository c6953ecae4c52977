// Draws the page, and keeps it in step with its address.

/** @import { Bracket } from "./report.js" */
import { readAddress } from "./address.js";
import { drawBot, setUpSearch } from "./bot.js";
import { drawBracket } from "./bracket.js";
import { drawLegend, drawOverviewChart } from "./chart.js";
import { byId, jumpTo, make, roving } from "./dom.js";
import { drawCrossTable, drawHeader, drawStandings } from "./figures.js";
import { report } from "./report.js";
import { drawPresentation, setUpPresentation } from "./show.js";
import { state } from "./state.js";
import { drawViewer, setUpViewer } from "./viewer.js";

const { view, drawnFor } = state;

function render() {
  drawPresentation();
  const wanted = `${view.bot} ${view.isPresenting} ${document.body.clientWidth}`;
  if (drawnFor.charts !== wanted) {
    drawnFor.charts = wanted;
    drawOverviewChart();
    drawBot();
  }
  drawViewer();
}

function followAddress() {
  readAddress();
  render();
  if (view.isPresenting) return;
  if (view.game !== null || view.opponent >= 0) jumpTo("viewer");
  else if (view.bot >= 0) jumpTo("bot");
}

/** @param {Bracket} bracket */
function drawBracketSection(bracket) {
  const columns = drawBracket(bracket);
  byId("bracket-section").hidden = false;
  byId("champion").textContent = bracket.champion ?? "Unfinished.";
  byId("bracket").replaceChildren(...columns);
  byId("placings").append(
    ...bracket.placings.map(({ bot, points }) => make("li", {}, `${bot}: `, make("b", {}, String(points)))),
  );
  roving(
    byId("bracket"),
    [...byId("bracket").querySelectorAll("a")].map((link) => [link]),
  );
}

state.redraw = render;
drawHeader();
drawStandings();
drawCrossTable();
drawLegend();
if (report.bracket !== null) drawBracketSection(report.bracket);
setUpSearch();
setUpViewer();
setUpPresentation();
byId("to-games").addEventListener("click", () => jumpTo("viewer"));
// The address says where to be, and the browser's memory of the scrolling would fight it.
history.scrollRestoration = "manual";
window.addEventListener("hashchange", followAddress);
window.addEventListener("resize", render);
// A link to where the address already points changes nothing, but must still go there.
document.addEventListener("click", ({ target }) => {
  if (/** @type {Element} */ (target).closest("a")?.hash === location.hash) followAddress();
});
followAddress();
