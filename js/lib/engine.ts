// The WebAssembly module. It lies inside the script, so no bundler or server has to find it.

import start from "../generated/native.js";
import packed from "../generated/native.wasm.gz";

/** A loaded key takes up to 170 KiB that only its finalizer or `destroy` gives back. */
const KEYS_BETWEEN_PAUSES = 256;

let started: Promise<unknown> | undefined;
let keysMade = 0;

export function ready(): Promise<unknown> {
  started ??= unpack().then((bytes) => start({ module_or_path: bytes }));
  return started;
}

/** Finalizers run only between tasks, and a loop of awaits alone would never let one end. */
export async function readyForKey(): Promise<void> {
  await ready();
  if (++keysMade % KEYS_BETWEEN_PAUSES === 0) {
    await new Promise((resume) => setTimeout(resume));
  }
}

function unpack(): Promise<ArrayBuffer> {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
