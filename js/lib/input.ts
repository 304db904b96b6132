// Turning what callers pass into bytes and pieces.

import type { Bytes, Message } from "./types.js";

const PIECE_BYTES = 1 << 20;

/** No key or policy comes near this, and the module's memory never shrinks. */
const MOST_KEY_FILE_BYTES = 1 << 20;

export function toBytes(data: Bytes, what: string): Uint8Array {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  const isPromise = (data as unknown) instanceof Promise;
  throw new TypeError(
    `${what} ${isPromise ? "is a Promise; await it" : "must be bytes or a string"}`,
  );
}

/** A misspelt option must not pass unnoticed: it may be the one that encrypts a key. */
export function checkOptions(options: object, ...known: string[]): void {
  if (typeof options !== "object" || options === null || ArrayBuffer.isView(options)) {
    throw new TypeError(`the options must be an object with any of ${known.join(", ")}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(`there is no option ${unknown} here, only ${known.join(", ")}`);
  }
}

export function optionalBytes(data: Bytes | undefined, what: string): Uint8Array | undefined {
  return data === undefined ? undefined : toBytes(data, what);
}

export async function readKeyFile(file: Bytes | Blob): Promise<Uint8Array> {
  const source = file instanceof Blob ? file : toBytes(file, "a key or a policy");
  if (sizeOf(source) > MOST_KEY_FILE_BYTES) {
    throw new Error("this is over 1 MiB, so it is no key or policy");
  }
  return source instanceof Blob ? new Uint8Array(await source.arrayBuffer()) : source;
}

/** Whether `data` can be copied into the module whole. */
export function isShort(data: unknown): data is Uint8Array {
  return data instanceof Uint8Array && data.length <= PIECE_BYTES;
}

export function sizeOf(source: Blob | Uint8Array): number {
  return source instanceof Blob ? source.size : source.length;
}

/** A piece is valid only until the next one is asked for. */
export async function* piecesOf(message: Message): AsyncGenerator<Uint8Array> {
  if (message instanceof Blob) {
    yield* piecesOfBlob(message);
  } else if (message instanceof ReadableStream) {
    yield* piecesOfStream(message);
  } else if (typeof message === "object" && message !== null && Symbol.asyncIterator in message) {
    if ("readableEnded" in message && message.readableEnded) {
      throw new TypeError("this stream has already been read to its end");
    }
    for await (const piece of message) yield binary(piece);
  } else {
    yield toBytes(message, "a message that is no Blob or stream");
  }
}

/** Closes a stream that `use` left unfinished. */
export async function withPieces<T>(
  message: Message,
  use: (pieces: AsyncIterator<Uint8Array>) => Promise<T>,
): Promise<T> {
  const pieces = piecesOf(message);
  try {
    return await use(pieces);
  } finally {
    await pieces.return(undefined);
  }
}

/** One buffer serves every piece. With a new one for each, Chromium holds 250 MB of garbage. */
async function* piecesOfBlob(blob: Blob): AsyncGenerator<Uint8Array> {
  if (blob.size <= PIECE_BYTES || !("ReadableStreamBYOBReader" in globalThis)) {
    for (let start = 0; start < blob.size; start += PIECE_BYTES) {
      yield new Uint8Array(await blob.slice(start, start + PIECE_BYTES).arrayBuffer());
    }
    return;
  }
  const reader = blob.stream().getReader({ mode: "byob" });
  try {
    let step = await reader.read(new Uint8Array(PIECE_BYTES));
    for (; !step.done; step = await reader.read(new Uint8Array(step.value.buffer))) {
      yield step.value;
    }
  } finally {
    await reader.cancel();
  }
}

// Safari's streams are not iterable.
async function* piecesOfStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      yield binary(step.value);
    }
  } finally {
    await reader.cancel();
  }
}

/** A stream of text has lost the bytes that it was decoded from. */
function binary(piece: Uint8Array): Uint8Array {
  if (!ArrayBuffer.isView(piece)) throw new TypeError("each piece of a stream must be bytes");
  return toBytes(piece, "a piece");
}
