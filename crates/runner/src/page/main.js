// Draws the page, and keeps it in step with its address.
/* global report, byId, make, roving, jumpTo, view, readAddress, drawHeader, drawStandings, drawCrossTable */
/* global drawLegend, drawOverviewChart, drawBot, setUpSearch, drawBracket, drawViewer, setUpViewer */
/* global drawPresentation, setUpPresentation */
/* exported render */
"use strict";

/** What the parts that are costly to draw were last drawn for. */
let drawnFor = "";

function render() {
  drawPresentation();
  const wanted = `${view.bot} ${view.isPresenting} ${document.body.clientWidth}`;
  if (drawnFor !== wanted) {
    drawnFor = wanted;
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
