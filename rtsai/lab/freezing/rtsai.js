// Runs rtsai.wasm in a browser or in Node. `rtsai freeze --wasm` wrote this file.

const MAX_LINE_BYTES = 2 * 1024 * 1024;
const ABORT = '{"kind":"abort"}';

// A new bridge, from the compiled module. It is returned as the function that takes a message's
// line and gives the reply's. `ask` takes the line of each question, and gives that of its answer.
// If `ask` throws, the rest of that think is left out and the exception is passed on.
export async function openBridge(module, ask) {
  let failures;
  const words = (address) => new Uint32Array(guest.memory.buffer, address, 2);
  const bytes = (address, length) => new Uint8Array(guest.memory.buffer, address, length);
  const read = (address, length) => new TextDecoder().decode(bytes(address, length));

  function write(line) {
    const raw = new TextEncoder().encode(line).subarray(0, MAX_LINE_BYTES + 1);
    const address = guest.realloc(0, 0, 1, raw.length);
    bytes(address, raw.length).set(raw);
    return [address, raw.length];
  }

  function asked(address, length, result) {
    let answer = ABORT;
    try {
      answer = ask(read(address, length));
    } catch (error) {
      failures.push(error);
    }
    const span = write(answer);
    words(result).set(span);
  }

  const { exports: guest } = await WebAssembly.instantiate(module, { host: { ask: asked } });

  return function tell(line) {
    if (failures) throw new Error("a question is open, so the bridge can take no message");
    failures = [];
    try {
      const span = guest.tell(...write(line));
      const reply = read(...words(span));
      guest.release(span);
      if (failures.length) throw failures[0];
      return reply;
    } finally {
      failures = undefined;
    }
  };
}
