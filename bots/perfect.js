// Perfect Nim, in normal and misere play. Run it with: node perfect.js
"use strict";

const readline = require("node:readline");

/**
 * @param {number[]} heaps
 * @param {boolean} isMisere
 * @returns {[heap: number, take: number]}
 */
function choose(heaps, isMisere) {
  const largest = heaps.indexOf(Math.max(...heaps));
  if (isMisere && heaps.filter((size) => size > 1).length === 1) {
    // The endgame: leave an odd number of heaps of 1.
    const ones = heaps.filter((size) => size === 1).length;
    return [largest, heaps[largest] - (1 - (ones % 2))];
  }
  const nimSum = heaps.reduce((sum, size) => sum ^ size);
  const heap = heaps.findIndex((size) => (size ^ nimSum) < size);
  return heap < 0 ? [largest, 1] : [heap, heaps[heap] - (heaps[heap] ^ nimSum)];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(choose(request.heaps, request.play === "misere").join(" "));
});
