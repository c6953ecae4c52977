// Starts Pyodide from what the page carries, and keeps the clock of the bot that runs in it.

import { loadPyodide } from "pyodide";
import { unpack } from "./payload.js";

/** Nothing is fetched from here. Pyodide only needs an address to put before its files' names. */
const FOLDER = "https://pyodide.invalid/";

/** What Python reads as Ctrl-C. */
const INTERRUPT = 2;

/** Python asks about interrupts so often that looking at the time each time would slow it. */
const ASKS_PER_LOOK = 64;

/** The page hears of the clock at least this often, in milliseconds, and ends a worker that has gone silent. */
const HEARTBEAT = 200;

const clock = { allowance: 0, deadline: Infinity, hasRunOut: false, asks: 0, reportedAt: 0, reported: 0 };

function restartClock() {
  const now = performance.now();
  clock.deadline = now + clock.allowance;
  if (clock.allowance === clock.reported && now - clock.reportedAt < HEARTBEAT) return;
  clock.reported = clock.allowance;
  clock.reportedAt = now;
  self.postMessage({ allowance: clock.allowance });
}

/**
 * Pyodide expects shared memory that another thread writes to, which a page from a disk cannot have. But it only ever
 * reads and clears element 0, so a getter can look at the clock. The interrupt stays on, in case the bot catches it.
 */
const interrupts = {
  get 0() {
    if (++clock.asks % ASKS_PER_LOOK === 0 && performance.now() > clock.deadline) clock.hasRunOut = true;
    return clock.hasRunOut ? INTERRUPT : 0;
  },
  set 0(_) {},
};

/** @param {Record<string, string>} payloads By file name. */
export async function startPython(payloads) {
  self.fetch = async (address) => {
    const name = String(address).replace(FOLDER, "");
    if (!Object.hasOwn(payloads, name)) throw new TypeError("the playground has no network");
    return new Response(unpack(payloads[name]).body, { headers: { "Content-Type": "application/wasm" } });
  };
  const glue = await unpack(payloads["pyodide.asm.mjs"]).text();
  const { default: createPyodideModule } = await import(`data:text/javascript,${encodeURIComponent(glue)}`);
  const pyodide = await loadPyodide({
    indexURL: FOLDER,
    createPyodideModule,
    lockFileContents: await unpack(payloads["pyodide-lock.json"]).text(),
    jsglobals: {},
    env: { PYTHONHASHSEED: "0" },
  });
  pyodide.runPython(await unpack(payloads["host.py"]).text(), { filename: "<string>" });
  const driver = pyodide.globals.get("Driver")(restartClock);
  pyodide.setInterruptBuffer(/** @type {any} */ (interrupts));

  /** @param {Uint8Array} message A line of JSON, and then the bot's code or its requests. */
  function exchange(message) {
    const end = message.indexOf("\n".charCodeAt(0));
    const { settings, milliseconds } = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
    const body = message.slice(end + 1);
    clock.allowance = milliseconds;
    restartClock();
    try {
      if (settings) driver.load(JSON.stringify(settings), body);
      else driver.serve(body);
    } catch (error) {
      if (!clock.hasRunOut) throw error;
    }
    const hasTimedOut = clock.hasRunOut;
    clock.hasRunOut = false;
    clock.deadline = Infinity;
    if (hasTimedOut) clearInterrupt();
    return JSON.stringify({ ...JSON.parse(driver.take_output()), hasTimedOut });
  }

  function clearInterrupt() {
    try {
      pyodide.runPython("for _ in range(1000): pass");
    } catch {
      // One was still on its way.
    }
  }

  return { exchange, takePrinted: () => String(driver.take_printed()) };
}
