#!/usr/bin/env python3
"""Hosts build against an installed release, and against a subproject, as docs/embedding.md says.

The commands and build files come from that page. Builds are unoptimised, which is quicker.
"""

import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from hosting import ASIAN_PRICE, EXAMPLES, assert_estimate, output_of
from splc import ROOT, SKIPPED, SPLC, exit_without_device

PAGE = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
QUICK = ["--buildtype=plain", "-Dwarning_level=0"]


def snippet(part):
    (found,) = (text for text in re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL) if part in text)
    return found


def make_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    return Path(folder.name)


def make_repository(folder):
    """The source tree may have uncommitted changes, or be no repository at all."""
    git = ["git", f"--git-dir={folder}", "-c", "user.name=SPL", "-c", "user.email=spl@invalid"]
    output_of("git", "init", "--bare", "--initial-branch=main", folder)
    output_of(*git, f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    output_of(*git, f"--work-tree={ROOT}", "commit", "--no-gpg-sign", "--message=Release", cwd=ROOT)
    return folder.as_uri()


def make_tarball(folder):
    output_of("git", "clone", make_repository(folder / "spl.git"), "clone", cwd=folder)
    output_of("meson", "setup", "build", "-Dcli=disabled", cwd=folder / "clone")
    output_of("meson", "dist", "--no-tests", "--formats=gztar", cwd=folder / "clone/build")
    (tarball,) = (folder / "clone/build/meson-dist").glob("spl-*.tar.gz")
    return tarball


def needed_by(program):
    return output_of("objdump", "--private-headers", program)


class Release(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = make_folder(cls.addClassCleanup)
        cls.prefix = folder / "prefix"
        output_of("tar", "-xf", make_tarball(folder), cwd=folder)
        (source,) = folder.glob("spl-*")
        options = [f"--prefix={cls.prefix}", "--libdir=lib", "-Dtests=disabled", *QUICK]
        output_of("meson", "setup", "build", *options, cwd=source)
        output_of("meson", "install", "-C", "build", cwd=source)
        cls.version = source.name.removeprefix("spl-")
        shutil.rmtree(source)

    def setUp(self):
        self.folder = make_folder(self.addCleanup)
        shutil.copy(EXAMPLES / "price.c", self.folder)

    def shell(self, script):
        lib = self.prefix / "lib"
        environment = {"PKG_CONFIG_PATH": lib / "pkgconfig", "LD_LIBRARY_PATH": lib}
        return output_of("sh", "-ec", script, cwd=self.folder, env=environment)

    def test_these_files_are_installed(self):
        files = {str(p.relative_to(self.prefix)) for p in self.prefix.rglob("*") if p.is_file()}
        expected = f"""bin/splc include/splrt.h lib/libsplrt.a lib/libsplrt.so lib/libsplrt.so.0
            lib/libsplrt.so.{self.version} lib/pkgconfig/splrt.pc share/man/man1/splc.1
            share/bash-completion/completions/splc share/zsh/site-functions/_splc
            share/doc/spl/LICENSE.sobol"""
        if Path(SPLC).with_name("splc-mpi").exists():
            expected += " bin/splc-mpi"
        self.assertEqual(files, set(expected.split()))

    def test_the_versions_agree(self):
        self.assertEqual(self.shell("pkg-config --modversion splrt").strip(), self.version)
        self.assertIn(self.version, output_of(self.prefix / "bin/splc", "--version"))
        self.assertIn(self.version, (self.prefix / "share/man/man1/splc.1").read_text())

    def test_splc_has_its_prelude_without_the_sources(self):
        words = ["eval", r"fmap (\w -> 42 + w 0) brownian", "--device=reference", "--paths=9"]
        self.assertRegex(output_of(self.prefix / "bin/splc", *words), r"^42\b")

    def test_a_host_links_the_shared_library(self):
        assert_estimate(self.shell(snippet("--cflags --libs splrt")), ASIAN_PRICE)
        self.assertIn("libsplrt.so.0", needed_by(self.folder / "price"))

    def test_a_host_links_the_static_library_beside_its_own_names(self):
        with (self.folder / "price.c").open("a") as source:
            source.write("void fail(void) {}\nvoid apply(void) {}\nint arena_allocate = 1;\n")
        assert_estimate(self.shell(snippet("--static")), ASIAN_PRICE)
        self.assertNotIn("libsplrt", needed_by(self.folder / "price"))

    @unittest.skipUnless(shutil.which("c++"), "needs a C++ compiler")
    def test_a_host_may_be_strict_cpp(self):
        shutil.copy(EXAMPLES / "price.c", self.folder / "price.cpp")
        build = "c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror price.cpp -o price"
        output = self.shell(f"{build} $(pkg-config --cflags --libs splrt); ./price")
        assert_estimate(output, ASIAN_PRICE)


class Subproject(unittest.TestCase):
    def test_a_host_fetches_the_library_and_needs_nothing_of_splc(self):
        folder = make_folder(self.addCleanup)
        host = folder / "host"
        (host / "subprojects").mkdir(parents=True)
        shutil.copy(EXAMPLES / "price.c", host)
        (host / "meson.build").write_text(snippet("# meson.build"))
        address = make_repository(folder / "spl.git")
        wrap = re.sub(r"url = .*", f"url = {address}", snippet("[wrap-git]"))
        (host / "subprojects/spl.wrap").write_text(wrap)

        log = output_of("meson", "setup", "build", "--wrap-mode=forcefallback", *QUICK, cwd=host)
        self.assertRegex(log, "(?i)dependency opencl found")
        self.assertNotRegex(log, r"\b(lib)?(edit|cmocka)\b")
        output_of("meson", "compile", "-C", "build", cwd=host)
        self.assertEqual(list(host.glob("build/**/splc")), [])
        assert_estimate(output_of(host / "build/price"), ASIAN_PRICE)


if __name__ == "__main__":
    if not shutil.which("git"):
        print("there is no git")
        sys.exit(SKIPPED)
    exit_without_device()
    unittest.main()
