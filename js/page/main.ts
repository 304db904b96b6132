// The page's state: its two inputs. Every change of them starts a new check.

import { catchStrayDrops, onDrop, onPick } from "./choosing.js";
import { byId, counted, say, sentence } from "./dom.js";
import { showSecrets, showTrust } from "./keys-view.js";
import type { Chosen, Inputs, Reply, Request, Trust } from "./messages.js";
import { showProgress, showReport, showState } from "./result-view.js";

/** build.js puts the bundled worker.ts here. */
declare const WORKER_SOURCE: string;

const EMPTY: Inputs = { keys: [], files: [] };
const EXAMPLE_NOTES = {
  none: "",
  whole: "This is the example. ",
  tampered: "One line was added to the example’s install.sh. ",
};

// Chromium's other way to walk a folder leaves out shortcuts, which an attacker could then add.
const UNREADABLE_FOLDER =
  "this browser cannot read a dropped folder, as Chrome cannot when the page is opened from a " +
  "disk. Press “Choose a folder” instead";

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const some = byId<HTMLInputElement>("some");
const round2 = byId<HTMLInputElement>("round2");

let inputs = EMPTY;
let example: keyof typeof EXAMPLE_NOTES = "none";
let trust: Trust = { rows: [] };
let worker: Worker | undefined;

function stop(): void {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  showState("working", "Checking…", "The files are being read on this device.");
}

function ask(request: Request): void {
  stop();
  worker = new Worker(workerUrl);
  worker.onmessage = ({ data }: MessageEvent<Reply>) => hear(data);
  worker.onerror = ({ message }) => showTrouble(message || "this browser cannot run the check");
  worker.postMessage(request);
}

function hear(reply: Reply): void {
  if (reply.kind === "example") use(reply.inputs, "whole");
  if (reply.kind === "secrets") showSecrets(reply.paths);
  if (reply.kind === "progress") showProgress(reply.progress);
  if (reply.kind === "waiting") showWaiting();
  if (reply.kind === "trouble") showTrouble(reply.cause);
  if (reply.kind === "trust") {
    trust = reply.trust;
    showTrust(trust, removeKey);
  }
  if (reply.kind === "report") {
    const { list, files } = reply.report;
    const problems = [list, ...files].flatMap((file) => file?.signing?.problems ?? []);
    if (problems.some(({ fault }) => fault === "round2")) byId("round2-choice").hidden = false;
    showReport(reply.report, trust, EXAMPLE_NOTES[example]);
  }
}

function use(next: Inputs, nextExample: typeof example = "none"): void {
  if (next.keys !== inputs.keys) showTrust({ rows: [] }, removeKey);
  [inputs, example] = [next, nextExample];
  byId("clear-keys").hidden = inputs.keys.length === 0;
  byId("clear-files").hidden = inputs.files.length === 0;
  byId("tamper").hidden = example === "none";
  byId("round2-choice").hidden = !round2.checked;
  say(
    "file-count",
    inputs.files.length > 0 ? `${counted(inputs.files.length, "file")} chosen` : "",
  );
  ask({ ...inputs, ignoreMissing: some.checked, acceptRound2: round2.checked });
}

/** The example's keys must never vouch for the user's files, so a choice clears the example. */
function adding(merge: (kept: Inputs, chosen: Chosen[]) => Inputs) {
  return (choice: Promise<Chosen[]>) => {
    stop();
    choice
      .then((chosen) => use(merge(example === "none" ? inputs : EMPTY, chosen)))
      .catch(() => showTrouble(UNREADABLE_FOLDER));
  };
}

function removeKey(index: number): void {
  use({ ...inputs, keys: inputs.keys.toSpliced(index, 1) }, example);
  byId("choose-keys").focus();
}

function showWaiting(): void {
  const [hasKeys, hasFiles] = [inputs.keys.length > 0, inputs.files.length > 0];
  const next = hasKeys
    ? "Now add the files to check."
    : hasFiles
      ? "Now add the keys that you trust."
      : "Add the keys and the files, or load the example.";
  showState("waiting", "Nothing is checked yet", next);
}

function showTrouble(cause: string): void {
  showState("trouble", "Nothing could be checked", sentence(cause));
}

const addKeys = adding((kept, chosen) => ({ ...kept, keys: [...kept.keys, ...chosen] }));
// A later choice replaces a file. Within one choice, two files of one name must reach the check,
// which refuses them: Chromium spells a backslash in a folder's name as a slash.
const addFiles = adding((kept, chosen) => {
  const paths = new Set(chosen.map(([path]) => path));
  return { ...kept, files: [...kept.files.filter(([path]) => !paths.has(path)), ...chosen] };
});

catchStrayDrops();
onPick("keys", addKeys);
onPick("key-folder", addKeys);
onPick("files", addFiles);
onPick("folder", addFiles);
onDrop(byId("keys-zone"), addKeys);
onDrop(byId("files-zone"), addFiles);
for (const input of ["keys", "files"] as const) {
  byId(`clear-${input}`).addEventListener("click", () => {
    use(example === "none" ? { ...inputs, [input]: [] } : EMPTY);
    byId(`choose-${input}`).focus();
  });
}
for (const choice of [some, round2]) choice.addEventListener("change", () => use(inputs, example));
byId("example").addEventListener("click", () => ask("example"));
byId("tamper").addEventListener("click", () => {
  if (example !== "whole") return;
  const tampered = ([path, contents]: Chosen): Chosen =>
    path === "install.sh" ? [path, new Blob([contents, "echo 'Surprise!'\n"])] : [path, contents];
  use({ ...inputs, files: inputs.files.map(tampered) }, "tampered");
});
