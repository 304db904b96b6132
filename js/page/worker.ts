// The checking itself, away from the page's thread. A worker answers one request.

import { holdsSecretKey, InvalidSignature, type Progress, verifyRelease } from "../lib/index.js";
import { example } from "./example.js";
import type { Check, Chosen, Reply, Request } from "./messages.js";
import { readTrust } from "./trust.js";

/** A secret key's file is smaller, even in UTF-16 and beside its certificate. */
const MOST_SECRET_BYTES = 256 << 10;
const PROGRESS_MILLISECONDS = 100;

function reply(message: Reply): void {
  postMessage(message);
}

async function secretsAmong(chosen: readonly Chosen[]): Promise<Chosen[]> {
  const secrets = [];
  for (const file of chosen.filter(([, contents]) => contents.size <= MOST_SECRET_BYTES)) {
    // A file that cannot be read is reported later, by name.
    if (await holdsSecretKey(file[1]).catch(() => false)) secrets.push(file);
  }
  return secrets;
}

async function check({ keys, files, ignoreMissing, acceptRound2 }: Check): Promise<Reply> {
  const secrets = await secretsAmong([...keys, ...files]);
  reply({ kind: "secrets", paths: secrets.map(([path]) => path) });
  if (keys.length === 0) return { kind: "waiting" };

  const refused = new Set(secrets.map(([, contents]) => contents));
  const { trust, policy } = await readTrust(keys, refused, { acceptRound2 });
  reply({ kind: "trust", trust });
  if (!policy) return { kind: "trouble", cause: `These keys cannot be used: ${trust.refusal}` };
  if (files.length === 0) return { kind: "waiting" };

  let lastSent = 0;
  const onProgress = (progress: Progress) => {
    if (performance.now() - lastSent < PROGRESS_MILLISECONDS) return;
    lastSent = performance.now();
    reply({ kind: "progress", progress });
  };
  const report = await verifyRelease(files, policy, { ignoreMissing, onProgress }).catch(
    (error) => {
      if (error instanceof InvalidSignature && error.report) return error.report;
      throw error;
    },
  );
  return { kind: "report", report };
}

function trouble(error: unknown): void {
  reply({ kind: "trouble", cause: error instanceof Error ? error.message : String(error) });
}

addEventListener("unhandledrejection", ({ reason }) => trouble(reason));
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  const answer =
    data === "example"
      ? example().then((inputs): Reply => ({ kind: "example", inputs }))
      : check(data);
  answer.then(reply, trouble);
});
