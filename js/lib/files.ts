// A release's files, as the module asks for them.

import { piecesOf, sizeOf, toBytes } from "./input.js";
import type { Progress, ReleaseFiles } from "./types.js";

interface Entry {
  readonly name: string;
  readonly source: Blob | Uint8Array;
}

export class Files {
  readonly #entries: Entry[];
  readonly #total: number;
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  #done = 0;

  constructor(files: ReleaseFiles, onProgress?: (progress: Progress) => void) {
    if (typeof files !== "object" || files === null) {
      throw new TypeError("the files must be an object or a Map from paths to contents, or Files");
    }
    const items = Symbol.iterator in files ? [...files] : Object.entries(files);
    this.#entries = items.map((item) => {
      const [name, data] = item instanceof Blob ? [pathOf(item), item] : item;
      if (typeof name !== "string") throw new TypeError("each file needs a path");
      return {
        name,
        source:
          data instanceof Blob ? data : toBytes(data, `${JSON.stringify(name)}, if it is no Blob,`),
      };
    });
    this.#total = this.#entries.reduce((sum, { source }) => sum + sizeOf(source), 0);
    this.#onProgress = onProgress;
  }

  get names(): string[] {
    return this.#entries.map(({ name }) => name);
  }

  size(index: number): number {
    return sizeOf(this.#entry(index).source);
  }

  async *open(index: number, most?: number): AsyncGenerator<Uint8Array> {
    const { name, source } = this.#entry(index);
    for await (const piece of named(name, most === undefined ? source : source.slice(0, most))) {
      yield piece;
      if (most === undefined) {
        this.#done += piece.length;
        this.#onProgress?.({ file: name, done: this.#done, total: this.#total });
      }
    }
  }

  #entry(index: number): Entry {
    return this.#entries[index] as Entry;
  }
}

async function* named(name: string, source: Blob | Uint8Array): AsyncGenerator<Uint8Array> {
  try {
    yield* piecesOf(source);
  } catch (cause) {
    const why = "it may be a folder, or have changed since it was chosen";
    throw new Error(`${JSON.stringify(name)} cannot be read; ${why}`, { cause });
  }
}

/** Chromium's relative path has a slash for each backslash, but the name is as it is on the disk. */
export function pathOf({ name, webkitRelativePath }: File): string {
  return webkitRelativePath ? webkitRelativePath.slice(0, -name.length) + name : name;
}
