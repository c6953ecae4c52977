// The worker that holds the engine, and Python if it is asked for. The page stays usable whatever happens here.

import { unpack } from "./payload.js";
import { startPython } from "./python.js";

/** @type {{memory: WebAssembly.Memory, reserve: (length: number) => number, call: () => void}} */
let engine;
/** @type {Awaited<ReturnType<typeof startPython>> | undefined} */
let python;
let result = "";

/**
 * @param {number} address
 * @param {number} length
 */
const read = (address, length) => new Uint8Array(engine.memory.buffer, address >>> 0, length).slice();

/** @param {string} text */
function write(text) {
  const bytes = new TextEncoder().encode(text);
  // Reserving may grow the memory, which replaces its buffer.
  const address = engine.reserve(bytes.length);
  new Uint8Array(engine.memory.buffer, address >>> 0).set(bytes);
}

const imports = {
  /** @type {(address: number, length: number) => void} */
  ask_python: (address, length) => write(python?.exchange(read(address, length)) ?? ""),
  /** @type {(address: number, length: number) => void} */
  take_result: (address, length) => void (result = new TextDecoder().decode(read(address, length))),
};

/** @param {{engine: string, python?: Record<string, string>}} payloads */
async function start(payloads) {
  const module = await unpack(payloads.engine).arrayBuffer();
  const { instance } = await WebAssembly.instantiate(module, { worker: imports });
  engine = /** @type {typeof engine} */ (instance.exports);
  if (payloads.python) python = await startPython(payloads.python);
}

/** @type {Promise<void>} */
let started;

self.addEventListener("message", async ({ data }) => {
  if (data.payloads) {
    started = start(data.payloads);
    return;
  }
  try {
    await started;
    write(JSON.stringify(data.request));
    engine.call();
    self.postMessage({ id: data.id, ...JSON.parse(result), printed: python?.takePrinted() });
  } catch (error) {
    self.postMessage({ id: data.id, crash: String(error) });
  }
});
