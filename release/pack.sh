# shellcheck shell=bash disable=SC2154
# How each artefact is laid out. dist.sh sources this, and sets dist, work, version and qtesla.

# PLATFORM CRATE: the name that Cargo gives a shared library.
shared() {
    case $1 in
        linux-*) echo "lib$2.so" ;;
        macos-*) echo "lib$2.dylib" ;;
        windows-*) echo "$2.dll" ;;
    esac
}

# FOLDER. The checkout's modes depend on who cloned it, and its times on when.
settle() {
    chmod -R u=rwX,go=rX "$1"
    find "$1" -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
}

# OUTPUT PATH...
zip_sorted() { find "${@:2}" | sort | zip -q -9 -X -@ "$1"; }

# FOLDER
archive() {
    local name=${1##*/}
    settle "$1"
    if [[ $name == *-windows-* ]]; then
        (cd "$1/.." && zip_sorted "$dist/$name.zip" "$name")
    else
        tar --create --format=ustar --sort=name --owner=0 --group=0 --numeric-owner -C "$1/.." "$name" \
            | gzip -9 --no-name >"$dist/$name.tar.gz"
    fi
}

stage_common_files() {
    mkdir "$work"/{licenses,man,completions,metadata}
    cp LICENSE LICENSE-{APACHE,MIT} "$work/licenses"
    python release/notices.py >"$work/licenses/THIRD-PARTY.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$work/licenses/RUST.html"

    "$qtesla" man-pages "$work/man"
    local pair
    for pair in bash:qtesla.bash zsh:_qtesla fish:qtesla.fish elvish:qtesla.elv powershell:_qtesla.ps1; do
        "$qtesla" completions "${pair%:*}" >"$work/completions/${pair#*:}"
    done
    maturin pep517 write-dist-info --metadata-directory "$work/metadata" >/dev/null
}

# PLATFORM BUILT
pack_program() {
    local folder=$work/qtesla-$version-$1 program=qtesla
    [[ $1 != windows-* ]] || program=qtesla.exe
    install -D -t "$folder" "$2/$program"
    cp -r README.md SECURITY.md docs "$work"/{licenses,man,completions} "$folder"
    archive "$folder"
}

# PLATFORM BUILT
pack_library() {
    local folder=$work/libqtesla-$version-$1 package=crates/qtesla-c/package
    local library binutils=${1##*-}-linux-gnu
    library=$2/$(shared "$1" qtesla_c)
    # pkg-config's files find the tree from their own place, so that it works wherever it is unpacked.
    # Every platform has pointers of 8 bytes.
    $package/describe.sh "$work" "${folder#"$work"}" "${folder#"$work"}/lib" 8
    sed -i "s|${folder#"$work"}|\${pcfiledir}/../..|" "$folder"/lib/pkgconfig/*.pc
    case $1 in
        linux-*)
            install "$library" "$folder/lib/libqtesla.so.0"
            ln -s libqtesla.so.0 "$folder/lib/libqtesla.so"
            LD=$binutils-ld OBJCOPY=$binutils-objcopy $package/seal.sh "$2/libqtesla_c.a" "$folder/lib/libqtesla.a"
            "$binutils-objcopy" --strip-debug --enable-deterministic-archives "$folder/lib/libqtesla.a"
            install -D "$2/libqtesla_openssl.so" "$folder/lib/ossl-modules/qtesla.so"
            cp crates/qtesla-openssl/openssl.cnf "$folder"
            ;;
        macos-*)
            install "$library" "$folder/lib/libqtesla.0.dylib"
            ln -s libqtesla.0.dylib "$folder/lib/libqtesla.dylib"
            ;;
        windows-*) $package/windows.sh "$library" "$folder" ;;
    esac
    cp -r "$work/licenses" "$folder"
    archive "$folder"
}

# PLATFORM BUILT TAG. maturin would compile the library again for each, so it only writes the metadata.
pack_wheel() {
    local folder=$work/wheel-$1 module=_native.abi3.so info=qtesla-$version.dist-info tags
    [[ $1 != windows-* ]] || module=_native.pyd
    install -D -m 644 -t "$folder/qtesla" python/qtesla/{*.py,*.pyi,py.typed}
    install "$2/$(shared "$1" qtesla_python)" "$folder/qtesla/$module"
    # Alpine's name for the C library, by which auditwheel knows it. musl's loader answers to both.
    [[ $1 != linux-musl-* ]] || patchelf --replace-needed libc.so "libc.musl-${1##*-}.so.1" "$folder/qtesla/$module"
    install -D -m 644 -t "$folder/$info" "$work/metadata/$info/METADATA"
    install -D -m 644 -t "$folder/$info/licenses" "$work"/licenses/*
    IFS=. read -ra tags <<<"$3"
    printf '%s\n' 'Wheel-Version: 1.0' 'Generator: qtesla' 'Root-Is-Purelib: false' \
        "${tags[@]/#/Tag: cp311-abi3-}" >"$folder/$info/WHEEL"
    wheel pack --dest-dir "$dist" "$folder" >/dev/null
}

# PLATFORM BUILT
stage_native_engine() {
    install -D -m 644 -t "$work/java/native/qtesla/engine/jni/$1" "$2/$(shared "$1" qtesla_jni)"
}

pack_jars() {
    install -D -m 644 -t "$work/java/native/META-INF" "$work"/licenses/{THIRD-PARTY.txt,RUST.html}
    mvn --batch-mode --quiet -f java -Pdist -Dbuild.folder="$work/java" -Dnative.skip -DskipTests package
    cp "$work/java/qtesla.jar" "$dist/qtesla-$version.jar"
    cp "$work/java/qtesla-javadoc.jar" "$dist/qtesla-$version-javadoc.jar"

    cp -r java/src/main/java "$work/sources"
    install -D -m 644 -t "$work/sources/META-INF" LICENSE LICENSE-{APACHE,MIT}
    settle "$work/sources"
    (cd "$work/sources" && zip_sorted "$dist/qtesla-$version-sources.jar" ./*)
}

# `make js` has built both, beside dist.
pack_javascript() {
    js/pack.sh "$dist" "$work"/licenses/{THIRD-PARTY.txt,RUST.html} >/dev/null
    cp "$dist/../js/verify.html" "$dist"
}

# `make embedded` has built the libraries, beside dist.
pack_embedded() {
    local folder=$work/libqtesla-verify-$version library
    mkdir "$folder"
    cp -r "$work/licenses" "$dist/../embedded/include" "$folder"
    for library in "$dist"/../embedded/*/libqtesla_verify.a; do
        install -D -t "$folder/$(basename "${library%/*}")" "$library"
    done
    archive "$folder"
}
