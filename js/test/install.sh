#!/usr/bin/env bash
# Usage: js/test/install.sh PACKAGE
# Installs the packed package in an empty folder, with no Rust on PATH. There it runs each example
# of its manual, and checks one against its types.
set -euo pipefail
package=$(realpath "$1") js=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{bin,app}
for tool in node npm sh awk mkdir; do ln -s "$(command -v $tool)" "$work/bin"; done
cd "$work/app"

(
    PATH=$work/bin
    npm install --silent --offline --no-audit --no-fund "$package"
    awk '/^```/ { inside = $0 == "```js"; next } inside' node_modules/qtesla/README.md >manual.mjs
    mkdir -p dist
    echo "an archive" >dist/app.tar
    node manual.mjs >printed
)
diff - printed <<'END'
refused
signed by release 2026
extra.sh: unlisted
END

cat >typed.mts <<'END'
import { InvalidSignature, PrivateKey, type Report } from "qtesla";
const key = await PrivateKey.generate();
export const nothing: void = await key.publicKey().verify(await key.sign("a"), new Blob(["a"]));
export const report: Report | undefined = new InvalidSignature("").report;
// @ts-expect-error: a public key cannot sign.
key.publicKey().sign("a");
END
"$js/node_modules/.bin/tsc" --strict --noEmit --module nodenext --target es2022 typed.mts
echo "the package installs, and its manual's examples run"
