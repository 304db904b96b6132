import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { checksumList, Policy, PrivateKey, verifyRelease } from "qtesla";
import { cause, invalid } from "./support.js";

const secrets = await Promise.all(
  ["qTESLA-p-I", "ML-DSA-44", "Ed25519"].map((name) => PrivateKey.generate(name)),
);
const keys = secrets.map((secret) => secret.publicKey());
const contents = { "app.tar": "app", "doc/guide.txt": "guide" };
const list = await checksumList(contents);
const release = { ...contents, SUMS: list, "SUMS.sig": await secrets[0].sign(list) };
const policy = await Policy.allOf([keys[0]]);

async function outcomes(files, options) {
  const report = await verifyRelease(files, policy, options).catch((error) => error.report);
  return [report.passed, ...report.files.map(({ name, outcome }) => `${name} ${outcome}`)];
}

test("a policy counts signers", async () => {
  const toml = `threshold = 2\n${keys.map((_, at) => `[[signer]]\nname = "s${at}"\nkeys = ["${at}"]\n`).join("")}`;
  const two = await Policy.fromToml(toml, async (path) => keys[path].export());
  const [first, , third] = await Promise.all(secrets.map((secret) => secret.sign("m")));
  assert.deepEqual((await two.verify([third, first], "m")).signers, ["s0", "s2"]);
  const refusal = await two.verify([first, first], "m").catch((error) => error);
  assert.deepEqual([refusal.name, refusal.signing.signers], ["InvalidSignature", ["s0"]]);
  await (await Policy.anyOf(keys)).verify([third], "m");
  await assert.rejects((await Policy.allOf(keys)).verify([first, third], "m"), invalid);
  await assert.rejects(two.verify([], "m"), invalid);
});

test("a policy that demands nothing, or is malformed, is refused", async () => {
  await assert.rejects(Policy.allOf([]), cause(/no signer/));
  await assert.rejects(Policy.anyOf([]), cause(/no signer/));
  await assert.rejects(Policy.allOf([secrets[0]]), TypeError);
  await assert.rejects(Policy.fromToml("treshold = 2", assert.fail), cause(/treshold/));
  await assert.rejects(
    Policy.fromToml('[[signer]]\nkeys = ["k.pub"]', () => "junk"),
    cause(/k\.pub/),
  );
});

test("a list is the one that sha256sum writes", async () => {
  const written = await checksumList([new File(["app"], "app.tar")], { hash: "SHA-256" });
  assert.equal(
    Buffer.from(written).toString(),
    `${createHash("sha256").update("app").digest("hex")}  app.tar\n`,
  );
});

test("a release is strict unless the caller says otherwise", async () => {
  const good = ["app.tar ok", "doc/guide.txt ok"];
  const extra = { ...release, "extra.sh": "" };
  assert.deepEqual(await outcomes(release), [true, ...good]);
  assert.deepEqual(await outcomes(extra), [false, ...good, "extra.sh unlisted"]);
  assert.deepEqual(await outcomes(extra, { strict: false }), [true, ...good]);
  await assert.rejects(verifyRelease(extra, policy), { ...invalid, message: /extra\.sh/ });
});

test("a list alone passes only where it is called a plain file", async () => {
  const lone = { SUMS: list, "SUMS.sig": release["SUMS.sig"] };
  assert.equal((await outcomes(lone))[0], false);
  assert.equal((await outcomes(lone, { ignoreMissing: true }))[0], false);
  assert.deepEqual(await outcomes(lone, { list: null }), [true, "SUMS ok", "SUMS.sig signature"]);
});

test("progress counts bytes, and an exception in it ends the run", async () => {
  const seen = [];
  await verifyRelease(release, policy, { onProgress: ({ file, done }) => seen.push([file, done]) });
  assert.deepEqual(seen, [
    ["app.tar", 3],
    ["doc/guide.txt", 8],
  ]);
  const stop = new Error("enough");
  await assert.rejects(
    verifyRelease(release, policy, { onProgress: () => assert.fail(stop) }),
    stop,
  );
});

test("names that cannot be told apart, or that leave the folder, are refused", async () => {
  await assert.rejects(
    verifyRelease({ ...release, "./app.tar": "evil" }, policy),
    cause(/two files/),
  );
  await assert.rejects(verifyRelease({ ...release, "../up": "" }, policy), cause(/climb/));
  await assert.rejects(verifyRelease(release, policy, { manifest: "SUMS" }), TypeError);
  await assert.rejects(verifyRelease({}, policy), cause(/no files/));
  await assert.rejects(verifyRelease(release, policy, { list: "OTHER" }), cause(/not among/));
});
