import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { InvalidSignature, Policy, PrivateKey, PublicKey, verifyRelease } from "qtesla";
import { vector } from "./support.js";

const bytes = (digits) => Buffer.from(digits, "hex");

function outcome(verification) {
  const refusal = (error) =>
    error instanceof InvalidSignature ? "invalid" : error.name === "Error" ? "bad-key" : error;
  return verification.then(() => "valid", refusal);
}

for (const file of readdirSync(new URL("../../vectors/edge", import.meta.url))) {
  test(`the edge cases of ${file}`, async () => {
    const { set, keys, cases } = JSON.parse(vector(`edge/${file}`));
    assert.ok(cases.length > 10);
    const options = { algorithm: set, allowInsecure: true };
    for (const { id, key, sig, msg, result } of cases) {
      const [raw, signature, message] = [keys[key].pk, sig, msg].map(bytes);
      const loading = PublicKey.load(raw, options).then((key) => key.verify(signature, message));
      assert.equal(await outcome(loading), result, id);
      assert.equal(
        await outcome(PublicKey.verifyOnce(raw, signature, message, options)),
        result,
        id,
      );
    }
  });
}

for (const name of ["qTESLA-p-I", "qTESLA-p-III", "RingTesla-I"]) {
  for (const format of ["pem", "der", "raw"]) {
    test(`the stored ${format} files of ${name} open, and are written again as they are`, async () => {
      const options = { algorithm: name, allowInsecure: true };
      const files = ["key", "pub"].map((half) => vector(`golden/${name}.${half}.${format}`));
      const secret = await PrivateKey.load(files[0], options);
      const key = await PublicKey.load(files[1], options);
      await key.verify(vector(`golden/${name}.sig`), vector("golden/message.txt"));
      await key.verify(await secret.sign("fresh"), "fresh");
      const written = [await secret.export(format), await secret.publicKey().export(format)];
      assert.deepEqual(written.map(Buffer.from), files);
    });
  }
}

test("the stored encrypted keys open", async () => {
  const password = vector("golden/passphrase.txt").toString().trimEnd();
  const { fingerprint } = await PublicKey.load(vector("golden/qTESLA-p-I.pub.pem"));
  for (const ending of ["pbkdf2.pem", "scrypt.pem", "3des.der"]) {
    const key = await PrivateKey.load(vector(`golden/qTESLA-p-I.${ending}`), { password });
    assert.equal(key.fingerprint, fingerprint);
  }
});

test("the stored list verifies under the stored policy", async () => {
  const policy = await Policy.fromToml(vector("golden/policy.toml"), (path) =>
    vector(`golden/${path}`),
  );
  const names = readdirSync(new URL("../../vectors/golden", import.meta.url));
  const files = names.map((name) => [name, vector(`golden/${name}`)]);
  const report = await verifyRelease(files, policy, { list: "SHA256SUMS", strict: false });
  assert.equal(report.files.find(({ name }) => name === "message.txt").outcome, "ok");
});

test("Open Quantum Safe's signatures verify under its certificates", async () => {
  for (const release of ["2019-10", "2020-08"]) {
    for (const name of ["qteslapi", "qteslapiii", "p256_qteslapi", "p384_qteslapiii"]) {
      const [key, signature] = ["crt", "sig"].map((ending) =>
        vector(`oqs/${release}/${name}.${ending}`),
      );
      await PublicKey.verifyOnce(key, signature, vector("oqs/message.txt"));
    }
  }
});
