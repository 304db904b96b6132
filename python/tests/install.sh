#!/usr/bin/env bash
# Installs the last commit as users do, from a git URL and as a wheel, outside the checkout.
# Each copy must sign, and verify what the other signed: a message, and a release.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
python=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Packaging is under test here, so both builds are unoptimised and share their dependencies.
export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_RELEASE_OPT_LEVEL=0
export CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

"$python" -m venv from-git
from-git/bin/pip install --quiet "git+file://$root"

git clone --quiet "$root" clone
from-git/bin/pip wheel --quiet --wheel-dir wheels ./clone
rm -rf clone target
"$python" -m venv --without-pip from-wheel
from-git/bin/pip --python from-wheel/bin/python install --quiet --no-index wheels/qtesla-*-abi3-*.whl

# From here on there is no Rust, nor any other program, on the PATH.
mkdir empty
cd empty
run() { PATH=/nonexistent "$scratch/$1/bin/python" -I - "$1"; }

for copy in from-git from-wheel; do
    run "$copy" <<'PYTHON'
import sys
from pathlib import Path

import qtesla

package, name = Path(qtesla.__file__).parent, sys.argv[1]
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
key = qtesla.PrivateKey.generate()
Path(f"{name}.pub").write_bytes(key.public_key().public_bytes())
Path(f"{name}.sig").write_bytes(key.sign(b"installed"))

second = qtesla.PrivateKey.generate("ML-DSA-65")
Path(f"{name}-second.pub").write_bytes(second.public_key().public_bytes())
Path(f"{name}.toml").write_text(
    f'[[signer]]\nname = "{name}"\nkeys = ["{name}.pub", "{name}-second.pub"]\n'
)
Path(name).mkdir()
Path(name, "app.tar").write_bytes(b"installed")
qtesla.sign_release(f"{name}/SHA512SUMS", [name], [key, second])
PYTHON
done

for copy in from-git from-wheel; do
    run "$copy" <<'PYTHON'
from pathlib import Path

import qtesla

for name in ["from-git", "from-wheel"]:
    key = qtesla.load_pem_public_key(Path(f"{name}.pub").read_bytes())
    signature = Path(f"{name}.sig").read_bytes()
    assert key.verify_batch([(signature, b"installed"), (signature, b"other")]) == [True, False]

    policy, extra = qtesla.Policy.load(f"{name}.toml"), Path(name, "extra.sh")
    assert qtesla.verify_release(f"{name}/SHA512SUMS", policy).signers == [name]
    extra.touch()
    try:
        qtesla.verify_release(f"{name}/SHA512SUMS", policy)
    except qtesla.InvalidSignature as error:
        assert [file.name for file in error.report.failures] == ["extra.sh"]
    else:
        raise SystemExit("an added file passed")
    extra.unlink()
PYTHON
    echo "$copy: signs and verifies messages and releases"
done
