"""What the artefacts hold, and what the tools of each ecosystem make of them."""

import os
import re
import shutil
import struct
import subprocess
import sys
import zipfile

import artefacts
import pytest
from artefacts import VERSION, WHEEL_TAGS
from systems import PLAIN, ROOT, tool

LICENCES = {"LICENSE", "LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY.txt", "RUST.html"}


def platforms(prefix):
    return [platform for platform in WHEEL_TAGS if re.match(prefix, platform)]


def shared_libraries(platform, folder):
    """Unpacks the C library, the wheel's and the jar's."""
    artefacts.unpack("libqtesla", platform, folder)
    zipfile.ZipFile(artefacts.wheel(platform)).extractall(folder)
    tool("unzip", artefacts.jar(), f"qtesla/engine/jni/{platform}/*", cwd=folder)
    names = r".*\.(so|so\.0|dylib|dll|pyd)"
    files = [path for path in folder.rglob("*") if re.fullmatch(names, path.name)]
    files = [path for path in files if not path.is_symlink()]
    assert len(files) == (4 if platform.startswith("linux") else 3)
    return files


def test_the_list_holds_every_artefact_as_our_program_would_write_it(front_end, tmp_path):
    qtesla = front_end("program-on-linux").program
    copy = shutil.copytree(artefacts.dist(), tmp_path / "dist")
    # Five programs, seven libraries, seven wheels, the source distribution, three jars, the npm
    # package, the page and the libraries for firmware.
    assert len(tool("sha512sum", "--check", "--strict", "SHA512SUMS", cwd=copy).splitlines()) == 26
    tool(qtesla, "keygen", "--out", tmp_path / "k")
    tool(qtesla, "sign", "--key", tmp_path / "k.key", "--manifest", copy / "SHA512SUMS", copy)
    assert (copy / "SHA512SUMS").read_bytes() == (artefacts.dist() / "SHA512SUMS").read_bytes()


def test_there_is_no_rust_where_the_artefacts_run():
    assert [shutil.which(name, path=PLAIN["PATH"]) for name in ["cargo", "rustc"]] == [None, None]


def test_the_old_system_has_only_glibc_2_17(system, tmp_path):
    old = system("old-glibc")
    script = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))"
    assert old.run(old.python, "-c", script, cwd=tmp_path).stdout == b"glibc 2.17\n"
    java = old.run(old.java, "-version", cwd=tmp_path, env={"LD_DEBUG": "libs"}).stderr.decode()
    assert set(re.findall(r"calling init: (.*)/libc\.so\.6", java)) == {f"{old.SYSROOT}/lib64"}


def test_the_program_comes_with_man_pages_completions_and_licences(front_end):
    program = front_end("program-on-linux")
    folder = program.program.parent
    commands = re.findall(r"^  ([a-z]+)  ", program.qtesla("--help").stdout.decode(), re.M)
    pages = {"qtesla.1"} | {f"qtesla-{command}.1" for command in commands if command != "help"}
    assert {path.name for path in (folder / "man").iterdir()} == pages
    page = tool("man", "--local-file", folder / "man/qtesla-sign.1", env=PLAIN)
    assert all(words in page for words in ["qtesla sign", "--manifest", "--threads"])
    script = "source completions/qtesla.bash; complete -p qtesla"
    assert "_qtesla" in tool("bash", "-c", script, cwd=folder)
    assert {path.name for path in (folder / "licenses").iterdir()} == LICENCES
    notices = (folder / "licenses/THIRD-PARTY.txt").read_text()
    assert all(f"\n{name}" in notices for name in ["curve25519-dalek v", "pyo3 v", "jni v", "musl"])


@pytest.mark.parametrize("name", ["program-on-linux", "program-on-aarch64"])
def test_the_linux_program_is_static_and_says_how_to_load_a_peer(front_end, name):
    program = front_end(name)
    headers = tool("readelf", "--program-headers", "--dynamic", program.program)
    assert not re.search("INTERP|NEEDED", headers)
    assert b"cargo install" in program.qtesla("bench --peer peer.so", status=2).stderr


@pytest.mark.parametrize("platform", platforms("linux-(?!musl)"))
def test_no_library_needs_a_glibc_after_2_17(platform, tmp_path):
    for library in shared_libraries(platform, tmp_path):
        needed = re.findall(r"GLIBC_2\.(\d+)", tool("readelf", "--version-info", library))
        assert max(map(int, needed)) <= 17, library


@pytest.mark.parametrize("name", ["musl", "cortex-a53"])
def test_musl_s_loader_finds_every_symbol_but_python_s(system, name, tmp_path):
    musl = system(name)
    loader = f"/lib/ld-musl-{musl.platform.split('-')[-1]}.so.1"
    root = musl.launcher[-1] if musl.launcher else ""
    for library in shared_libraries(musl.platform, tmp_path):
        done = musl.run(f"{root}{loader}", "--list", library, cwd=tmp_path, status=None)
        assert re.search(rb"libc\.\S+ => ", done.stdout)
        assert all(re.search(rb": _?Py\w+: symbol", line) for line in done.stderr.splitlines())


def mach_o(path):
    """Its CPU, and the contents of its load commands by their codes."""
    data = path.read_bytes()
    magic, cpu, count = struct.unpack_from("<II8xI", data)
    assert magic == 0xFEEDFACF
    commands, offset = {}, 32
    for _ in range(count):
        code, length = struct.unpack_from("<II", data, offset)
        commands[code] = data[offset + 8 : offset + length]
        offset += length
    return cpu, commands


@pytest.mark.parametrize("platform", platforms("macos"))
def test_the_files_for_macos_fit_their_tag(platform, tmp_path):
    """Nothing here can run them."""
    library_name, code_signature, build_version = 0xD, 0x1D, 0x32
    is_arm = platform.endswith("aarch64")
    for path in [*shared_libraries(platform, tmp_path), artefacts.program(platform, tmp_path)]:
        cpu, commands = mach_o(path)
        assert cpu == (0x100000C if is_arm else 0x1000007)
        minor, major = struct.unpack_from("<5xBH", commands[build_version])
        assert WHEEL_TAGS[platform].startswith(f"macosx_{major}_{minor}_"), path
        # Apple's ARM machines run no unsigned code.
        assert code_signature in commands or not is_arm
        if path.suffix:
            assert f"@rpath/{path.name}\0".encode() in commands[library_name]


@pytest.mark.parametrize("platform", WHEEL_TAGS)
def test_no_binary_names_a_folder_of_this_machine(platform, tmp_path):
    files = [*shared_libraries(platform, tmp_path), artefacts.program(platform, tmp_path)]
    for path in [*files, *tmp_path.rglob("*.a")]:
        for folder in [ROOT, os.environ["QTESLA_TOOLS"], os.path.expanduser("~/.c")]:
            assert os.fsencode(folder) not in path.read_bytes(), path


def test_twine_accepts_the_wheels_and_the_source_distribution():
    files = [*map(artefacts.wheel, WHEEL_TAGS), artefacts.dist() / f"qtesla-{VERSION}.tar.gz"]
    assert tool("twine", "check", "--strict", *files).count("PASSED") == len(files)


@pytest.mark.parametrize("platform", platforms("linux"))
def test_auditwheel_confirms_the_tag(platform):
    report = " ".join(tool("auditwheel", "show", artefacts.wheel(platform)).split())
    tag = WHEEL_TAGS[platform].split(".")[-1]
    assert f'is consistent with the following platform tag: "{tag}"' in report


def test_the_source_distribution_builds(tmp_path):
    unoptimised = {"CARGO_PROFILE_RELEASE_OPT_LEVEL": "0", "CARGO_PROFILE_RELEASE_LTO": "off"}
    source = artefacts.dist() / f"qtesla-{VERSION}.tar.gz"
    options = ["--no-cache-dir", "--no-build-isolation", "--target", tmp_path]
    tool(sys.executable, "-m", "pip", "install", *options, source, env=os.environ | unoptimised)
    script = "import qtesla; print(len(qtesla.PrivateKey.generate().sign(b'')))"
    assert tool(sys.executable, "-c", script, cwd=tmp_path) == "5664\n"


def test_the_jars_hold_the_licences_the_sources_and_the_manual():
    def entries(kind):
        return set(zipfile.ZipFile(artefacts.dist() / f"qtesla-{VERSION}{kind}.jar").namelist())

    assert {f"META-INF/{name}" for name in LICENCES} <= entries("")
    assert "qtesla/QteslaProvider.java" in entries("-sources")
    assert not any(name.endswith((".so", ".dll", ".dylib")) for name in entries("-sources"))
    assert "qtesla/qtesla/QteslaProvider.html" in entries("-javadoc")


def test_a_cmake_project_links_both_ways_and_pkg_config_finds_the_tree(tmp_path):
    tree = artefacts.unpack("libqtesla", "linux-x86_64", tmp_path)
    shutil.copytree(ROOT / "crates/qtesla-c/examples", tmp_path / "source")
    place = {"cwd": tmp_path, "env": PLAIN | {"PKG_CONFIG_LIBDIR": tree / "lib/pkgconfig"}}
    tool("cmake", "-S", "source", "-B", ".", f"-DCMAKE_PREFIX_PATH={tree}", **place)
    tool("cmake", "--build", ".", **place)
    tool("./sign_file", "keygen", "qTESLA-p-III", "key", "pub", **place)
    tool("./sign_file_static", "sign", "key", "Makefile", "sig", **place)
    flags = tool("pkg-config", "--cflags", "--libs", "qtesla", **place).split()
    tool("cc", "source/sign_file.c", *flags, f"-Wl,-rpath,{tree}/lib", **place)
    for program in ["./sign_file", "./a.out"]:
        tool(program, "verify", "pub", "Makefile", "sig", **place)
        assert subprocess.call([program, "verify", "pub", "pub", "sig"], **place) == 1


def test_a_cmake_project_links_the_dll(system, tmp_path):
    windows = system("windows")
    tree = artefacts.unpack("libqtesla", windows.platform, tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(driver C)
        find_package(qtesla REQUIRED)
        add_executable(driver "{ROOT}/tests/platforms/drivers/driver.c")
        target_link_libraries(driver PRIVATE qtesla::qtesla)
        add_custom_command(TARGET driver POST_BUILD COMMAND cp $<TARGET_RUNTIME_DLLS:driver> .)
    """)
    cross = ["-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={windows.compiler[0]}"]
    tool("cmake", ".", *cross, f"-DCMAKE_PREFIX_PATH={tree}", cwd=tmp_path, env=PLAIN)
    tool("cmake", "--build", ".", cwd=tmp_path, env=PLAIN)
    answer = windows.run("driver.exe", cwd=tmp_path, input=b"fresh qTESLA-p-I 0x00\n").stdout
    assert [len(word) // 2 for word in answer.split()] == [14880, 2592]
