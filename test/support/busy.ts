/** Keeps this process from its event loop, as a starved host does. */
export function beBusy(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
