// Taking files from a picker or a drop.

import { pathOf } from "../lib/files.js";
import { byId } from "./dom.js";
import type { Chosen } from "./messages.js";

/** `take` gets a promise, since a dropped folder takes a while to walk. */
type Take = (chosen: Promise<Chosen[]>) => void;

export function onPick(name: string, take: Take): void {
  const input = byId<HTMLInputElement>(name);
  byId(`choose-${name}`).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = Array.from(input.files ?? []);
    take(Promise.resolve(files.map((file) => [pathOf(file), file])));
    // Otherwise choosing the same file again would go unnoticed.
    input.value = "";
  });
}

export function onDrop(zone: HTMLElement, take: Take): void {
  zone.addEventListener("dragover", () => zone.classList.add("target"));
  zone.addEventListener("dragleave", () => zone.classList.remove("target"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("target");
    const items = Array.from(dataTransfer?.items ?? []).filter(({ kind }) => kind === "file");
    take(Promise.all(items.map(dropped)).then((found) => found.flat()));
  });
}

/** A file that is dropped beside the zones must not replace the page. */
export function catchStrayDrops(): void {
  for (const type of ["dragover", "drop"])
    addEventListener(type, (event) => event.preventDefault());
}

function dropped(item: DataTransferItem): Promise<Chosen[]> | Chosen[] {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? walk(entry) : file ? [[file.name, file]] : [];
}

async function walk(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return found.flat(2);
    found.push(await Promise.all(batch.map(walk)));
  }
}
