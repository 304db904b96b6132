// Showing the verdict, and each file's outcome.

import type { FileReport, Outcome, Progress, Report, Signing } from "../lib/index.js";
import { byId, counted, element, joined, say, sentence } from "./dom.js";
import type { Trust } from "./messages.js";

type State = "waiting" | "working" | "passed" | "failed" | "trouble";

const ROWS_AT_ONCE = 200;
const LABELS: Record<Outcome, string> = {
  ok: "OK",
  invalid: "Does not verify",
  unsigned: "Not signed",
  changed: "Changed",
  missing: "Missing",
  unlisted: "Not listed",
  contradicted: "Listed twice",
  error: "Not checked",
  signature: "Signature",
  unvouched: "Not checked",
  absent: "Not checked",
};

/** Takes away the last result, so that no verdict outlives its inputs. */
export function showState(state: State, headline: string, summary: string): void {
  byId("result").dataset.state = state;
  say("headline", headline);
  say("summary", summary);
  byId("progress").hidden = state !== "working";
  byId("progress").removeAttribute("value");
  for (const id of ["outcomes", "unseen", "more"]) byId(id).hidden = true;
  byId("rows").replaceChildren();
}

export function showProgress({ done, total }: Progress): void {
  byId<HTMLProgressElement>("progress").value = done / total;
}

export function showReport(report: Report, trust: Trust, preface: string): void {
  const state = report.passed ? "passed" : "failed";
  showState(state, report.passed ? "Verified" : "Not verified", preface + summary(report, trust));
  const rank = ({ failed, outcome }: FileReport) => (failed ? 0 : outcome === "ok" ? 1 : 2);
  const files = report.files.toSorted((left, right) => rank(left) - rank(right));
  const pending = report.list ? [report.list, ...files] : files;
  const showMore = () => {
    const rows = pending.splice(0, ROWS_AT_ONCE).map((file) => row(file, report, trust));
    byId("rows").append(...rows);
    byId("more").hidden = pending.length === 0;
  };
  byId("more").onclick = showMore;
  byId("outcomes").hidden = byId("unseen").hidden = false;
  showMore();
  byId("verdict").scrollIntoView({ block: "nearest" });
}

function summary({ passed, list, files }: Report, trust: Trust): string {
  const count = (holds: (file: FileReport) => boolean) => files.filter(holds).length;
  const failures = count(({ failed }) => failed);
  if (list?.failed) return `The list ${list.name} did not pass, so no file was checked against it.`;
  if (failures > 0 && failures === count(({ outcome }) => outcome === "missing")) {
    const wayOut = "If you meant to download only some, tick the box that says so.";
    return `The list names ${counted(failures, "more file")}. ${wayOut}`;
  }
  if (failures > 0) return `${counted(failures, "file")} failed. Do not use this download.`;
  if (!passed) return "There was no file to check. Add the files that were signed.";

  const good = count(({ outcome }) => outcome === "ok");
  const skipped = count(({ outcome }) => outcome === "absent" || outcome === "unvouched");
  const subject = `${counted(good, "file")} ${good === 1 ? "is" : "are"}`;
  const rest = skipped > 0 ? ` ${counted(skipped, "other file")} went unchecked.` : "";
  return list?.signing
    ? `${subject} as signed by ${whoSigned(list.signing, trust)}.${rest}`
    : `${subject} signed as your keys demand. A lone signature covers a file’s contents, but not its name.`;
}

function row(file: FileReport, { list }: Report, trust: Trust): HTMLElement {
  const details = [];
  if (file.outcome === "ok") {
    const signed = file.signing && `Signed by ${whoSigned(file.signing, trust)}.`;
    details.push(
      `${file === list ? "The list of files. " : ""}${signed ?? "It matches the list."}`,
    );
  } else {
    details.push(sentence(file.cause ?? file.outcome));
    if (file.outcome === "invalid" && file.signing) details.push(...faults(file.signing, trust));
  }
  const tone = file.failed ? " bad" : file.outcome === "ok" ? "" : " note";
  const node = element(
    "tr",
    "",
    element("td", "name", file.name),
    element("td", `outcome${tone}`, LABELS[file.outcome]),
    element("td", "note", ...details.map((line) => element("p", "", line))),
  );
  node.dataset.outcome = file.outcome;
  return node;
}

function whoSigned({ signers, signatures }: Signing, trust: Trust): string {
  const names = trust.demand
    ? signers.map((name) => `“${name}”`)
    : signatures.map(({ fingerprint }) => keyName(fingerprint, trust));
  const isOlder = signatures.some(({ isRound2 }) => isRound2);
  return joined(names) + (isOlder ? ", under the round-2 revision" : "");
}

function faults({ signers, problems, otherKeys }: Signing, trust: Trust): string[] {
  const lines = problems.map(
    ({ fingerprint, cause }) => `${keyName(fingerprint, trust)}: ${cause}.`,
  );
  if (signers.length > 0)
    lines.unshift(`Only ${joined(signers.map((name) => `“${name}”`))} signed.`);
  if (otherKeys.length > 0) lines.push(`There are signatures by other keys: ${joined(otherKeys)}.`);
  return lines;
}

function keyName(fingerprint: string, { rows }: Trust): string {
  return rows.find(({ facts }) => facts?.fingerprint === fingerprint)?.path ?? fingerprint;
}
