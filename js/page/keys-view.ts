// Showing the first input: each key, and what is demanded of the keys.

import { byId, counted, element, joined, say, sentence } from "./dom.js";
import type { KeyFacts, KeyRow, Trust } from "./messages.js";

export function showTrust({ rows, demand, refusal }: Trust, remove: (index: number) => void): void {
  byId("key-list").replaceChildren(
    ...rows.map((row, index) => {
      const button = element("button", "quiet", "Remove");
      button.ariaLabel = `Remove ${row.path}`;
      button.addEventListener("click", () => remove(index));
      return element("li", "", element("div", "", ...describe(row, demand, refusal)), button);
    }),
  );
  const names = demand?.signers.map(({ name }) => `“${name}”`) ?? [];
  const needed = demand && `The policy needs ${counted(demand.threshold, "signer")} among`;
  say("demand", needed ? `${needed} ${joined(names)}.` : "");
}

export function showSecrets(paths: readonly string[]): void {
  const advice =
    "is a secret key, and it should not have been shared. This page does not use it, and has " +
    "sent it nowhere. Whoever has it can sign as its owner, who should replace it if it has " +
    "left their hands. Verifying needs only the public key.";
  const alert = (path: string) => element("p", "alert", element("strong", "", path), ` ${advice}`);
  byId("secrets").replaceChildren(...paths.slice(0, 10).map(alert));
}

function describe(row: KeyRow, demand: Trust["demand"], refusal: Trust["refusal"]): HTMLElement[] {
  const lines = [element("p", "", element("strong", "", row.path))];
  if (row.facts) lines.push(...describeKey(row.facts, demand));
  if (row.refusal) lines.push(element("p", "note bad", `Refused: ${row.refusal}.`));
  if (row.takenFor) {
    lines.push(
      element("p", "note caution", `Going by its name, this is the policy’s ${row.takenFor}.`),
    );
  }
  if (row.role === "policy") lines.push(element("p", "note", "A policy"));
  if (row.role === "unused" && !refusal) {
    lines.push(element("p", "note caution", "The policy does not name it, so it is not trusted."));
  }
  return lines;
}

function describeKey({ algorithm, fingerprint, certificate }: KeyFacts, demand: Trust["demand"]) {
  const isSound = algorithm.status === "recommended" || algorithm.status === "standard";
  const status = element("span", isSound ? "status" : "status caution", algorithm.status);
  const owners = demand?.signers.filter(({ fingerprints }) => fingerprints.includes(fingerprint));
  const owner = owners ? ` Key of ${joined(owners.map(({ name }) => `“${name}”`))}` : "";
  const digits = element("p", "fingerprint", fingerprint.replace(/.{8}(?!$)/g, "$& "));
  digits.title = "The key’s fingerprint";
  const lines = [element("p", "note", `${algorithm.name} `, status, owner), digits];
  if (!isSound && !algorithm.needsOptIn)
    lines.push(element("p", "note caution", sentence(algorithm.statusReason)));
  if (certificate) {
    const claim = `It comes in a certificate for ${certificate.subject}, until ${certificate.expires}.`;
    lines.push(element("p", "note caution", `${claim} This page does not check that claim.`));
  }
  return lines;
}
