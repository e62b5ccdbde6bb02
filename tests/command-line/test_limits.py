"""Each bound in src/base/bounds.h: a large program runs, and a larger one gets an error.

The error has to come under caps on memory and on CPU time, which the machine's load does not move.
"""

import os
import resource
import subprocess
import unittest

from splc import HANG_SECONDS, SPLC, SplcTest

IS_SANITIZED = "address" in os.environ.get("SANITIZERS", "")
CPU_SECONDS = 60 if IS_SANITIZED else 5
MEMORY_BYTES = 1 << 30


def set_caps(memory_bytes):
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    # The sanitizer reserves terabytes.
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))


def each(pattern, count, separator=", "):
    """The pattern for each {i} from 0, where {j} is i + 1."""
    return separator.join(pattern.format(i=i, j=i + 1) for i in range(count))


def chain(first, step, count):
    """Definitions f0 to f<count>, where `step` names the one before as {f}."""
    lines = [f"f0 {first}"] + [f"f{i + 1} " + step.format(f=f"f{i}") for i in range(count)]
    return "\n".join(lines) + "\n"


class Capped(SplcTest):
    def capped(self, status, *words, memory_bytes=MEMORY_BYTES):
        done = subprocess.run(
            [SPLC, *words],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            preexec_fn=lambda: set_caps(memory_bytes),
        )
        self.assertEqual(done.returncode, status, done.stderr[-1000:])
        return done

    def assert_fails(self, pattern, *words):
        done = self.capped(1, *words)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, pattern)


class Limits(Capped):
    def words(self, text):
        return "run", self.write("p.spl", text), "--paths=1", "--dt=1"

    def assert_runs(self, text, value):
        self.assertEqual(self.means(*self.words(text))[0], value)

    def assert_refused(self, text, limit):
        self.assert_fails(f"the limit of {limit}", *self.words(text))

    def test_source_bytes(self):
        self.assert_runs("main = 1".ljust(4 << 20), 1)
        self.assert_refused("main = 1".ljust((4 << 20) + 1), "4,194,304 bytes")
        os.truncate(self.folder / "p.spl", 4 * MEMORY_BYTES)
        self.assert_fails("4,194,304 bytes", "check", "p.spl")

    def test_tokens(self):
        self.write("a", f"a = [{'1,' * 125_000}1]")
        self.assert_runs(f'import "a"\nmain = sum a + sum [{"1," * 120_000}1]', 245_002)
        self.assert_refused(f'import "a"\nmain = [{"1," * 125_000}1]', "500,000 names")
        self.assert_refused(f"f a = [{'a+a,' * 1_000_000}a]", "500,000 names")

    def test_imported_bytes(self):
        for name, size in ("a", 2 << 20), ("b", 2 << 20), ("c", 5):
            self.write(name, f"{name} = 1".ljust(size))
        self.assert_runs('import "a"\nimport "b"\nimport "a"\nmain = a + b', 2)
        self.assert_refused('import "a"\nimport "b"\nimport "c"\nmain = a', "4,194,304 bytes")

    def test_imports(self):
        self.write("a", "a = 1")
        self.assert_runs('import "a"\n' * 1000 + "main = a", 1)
        self.assert_refused('import "a"\n' * 1001 + "main = a", "1,000 imports")

    def test_import_depth(self):
        for i in range(101):
            self.write(f"{i}.spl", f'import "{i - 1}.spl"\n' * (i > 0) + f"depth = {i}")
        self.assert_runs('import "99.spl"\nmain = depth', 99)
        self.assert_refused('import "100.spl"\nmain = depth', "100 files")

    def test_nesting(self):
        for opening, closing in [
            ("(", ")"),
            ("1 * ", ""),
            ("1 ^ ", ""),
            ("abs $ ", ""),
            ("let a = 1 in ", ""),
            ("if False then 0 else ", ""),
        ]:
            with self.subTest(opening):
                self.assert_runs(f"main = {opening * 900}1{closing * 900}", 1)
                self.assert_refused(f"main = {opening * 50000}1{closing * 50000}", "1,000 levels")

    def test_type_nesting(self):
        self.assert_refused(chain("= 1", "= ({f}, 1)", 1100), "1,000 levels")

    def test_type_steps(self):
        self.assert_refused(chain("= 1", "= ({f}, {f})", 40), "10,000,000 steps")

    def test_open_constraints(self):
        fields = ", ".join(f"r.a{i}" for i in range(2001))
        self.assert_refused(f"f r = ({fields})", "2,000 lifted operations")

    def test_lowering_steps(self):
        self.assert_runs(chain("x = x + 1", "x = {f} ({f} x)", 12) + "main = f12 0", 4096)
        swaps = chain("(a, b) = (b, a)", "x = {f} ({f} x)", 60)
        self.assert_refused(swaps + "main = f60 (0, 1)", "2,000,000 steps")
        twice = "twice f x = f (f x)\n"
        wide = f"main = (\\w -> {'twice (' * 16}\\y -> let ({each('x{i}', 20_000)}) = w in y + 1"
        self.assert_refused(f"{twice}{wide}{')' * 16} 0) ({each('0', 20_000)})", "2,000,000 steps")

    def test_call_depth(self):
        self.assert_runs(chain("x = x", "x = {f} x", 1000) + "main = f1000 1", 1)
        self.assert_refused(chain("x = x", "x = {f} x", 5000) + "main = f5000 1", "4,000 levels")

    def test_loop_depth(self):
        loops = chain(
            "y = return (y + 1)", r"y = fmap (\p -> p 1) $ iterate y (\a _ _ -> {f} a)", 40
        )
        self.assert_runs(loops + "main = f10 0", 1)
        self.assert_refused(loops + "main = f40 0", "32 levels")

    def test_trace_chain(self):
        traces = chain("t = t", "= runningMax {f}", 1100)
        self.assert_runs(traces + "main = f100 1", 1)
        self.assert_refused(traces + "main = f1100 1", "1,000 links")

    def test_ir_nodes(self):
        doubling = chain("x = sin x * cos x + x", "x = {f} ({f} x)", 16)
        self.assert_refused(doubling + "main = fmap f16 uniform", "250,000 operations")

    def test_outputs(self):
        self.assert_runs(f"main = ({'1, ' * 19_999}1)", 1)
        self.assert_refused(f"main = ({'1, ' * 20_000}1)", "20,000 outputs")

    def test_vector_length(self):
        self.assert_runs("main = maximum (range 1e6)", 999_999)
        self.assert_refused("main = length (range 1_000_001)", "1,000,000 elements")
        self.assert_refused("main = length (append [0] (range 1e6))", "1,000,000 elements")

    def test_table_numbers(self):
        state = "main = length (foldl (\\m _ -> m) (map (\\_ -> range 4000) (range {})) (range 5))"
        self.assert_runs(state.format(4000), 4000)
        self.assert_refused(state.format(4001), "16,000,000 numbers")

    def test_path_numbers(self):
        kept = "main = fmap (\\m -> sum (map (\\i -> m[i][i]) [1, 0, 1, 0, 1])) "
        kept += "(draws {} (draws 1e5 (fmap ceiling uniform)))"
        self.assert_runs(kept.format(5), 5)
        self.assert_refused(kept.format(21), "2,000,000 numbers")

    def test_constant_operations(self):
        slow = "main = length (range (maximum (map (\\x -> maximum (x + range {})) (range 1e3))))"
        self.assert_runs(slow.format(1000), 1998)
        self.assert_refused(slow.format(500_000), "100,000,000 operations")
        length = (
            "length (range (maximum (map (\\x -> maximum (x + range 1e4)) (range (1e3 + {i})))))"
        )
        self.assert_refused(f"main = ({each(length, 1000)})", "100,000,000 operations")

    def test_grid_steps(self):
        self.assert_runs("main = runningMax (\\t -> t) 1e5", 1e5)
        self.assert_refused("main = runningMax (\\t -> t) 10_000_001", "10,000,000 steps")

    def test_steps_to_a_date(self):
        words = "eval", "\\t -> fmap (\\w -> average w t) brownian", "t=2027-03-31"
        self.assert_fails("(?s)looks like a date.* limit of 200,000 steps.*yearFraction", *words)
        self.assertIn("looks like a date", self.succeed(*words, "--dt=1/4", "--paths=1").stderr)

    def test_compound_count(self):
        self.assert_runs("main = compound 1e5 (return 2)", 2e5)
        for count in "return 10_000_001", "poisson 1e12", "return inf":
            model = f"do n <- {count}; compound n normal"
            self.assert_fails("from 0 to 10,000,000", "eval", model)

    def test_row_length(self):
        words = "eval", "\\x -> x", "--batch=t.csv"
        self.write("t.csv", "x,note\n1," + "a" * ((4 << 20) - 3) + "\n")
        self.assertTrue(self.capped(0, *words).stdout.endswith("a,1,\n"))
        for row in "1," + "a" * (4 << 20), "1," * (8 << 20), '1,"' + "a\n" * (4 << 20):
            self.write("t.csv", "x,note\n" + row)
            self.assert_fails("line 2: .* 4 MiB", *words)

    @unittest.skipIf(IS_SANITIZED, "its memory is not capped")
    def test_running_out_of_memory_is_an_error(self):
        gap = "," * 4_000_000
        words = "eval", "\\x -> x", "--batch", self.write("t.csv", f"x{gap}a\n1{gap}a\n")
        done = self.capped(1, *words, memory_bytes=MEMORY_BYTES // 4)
        self.assertEqual((done.stdout, done.stderr), ("", "error: out of memory\n"))


@unittest.skipIf(IS_SANITIZED, "they measure cost alone")
class Growth(Capped):
    """Programs so large that a cost which grew with the square of their size would pass a cap."""

    def check(self, text):
        return self.capped(0, "check", self.write("p.spl", text))

    def assert_gives(self, text, value, *words):
        done = self.capped(0, "run", self.write("p.spl", text), *words)
        self.assertEqual(done.stdout, f"{value}\n")

    def test_local_names(self):
        lets = each("      x{i} = y", 150_000, "\n")
        self.assert_gives(f"f y =\n  let z = 0\n{lets}\n  in x0\nmain = f 7", 7)

    def test_fields(self):
        record, uses = each("a{i} = {i}", 60_000), each("r.a{i}", 60_000)
        self.assert_gives(f"r = {{{record}}}\nmain = [{uses}][54321]", 54321)

    def test_linked_type_variables(self):
        links, uses = each("[x{i}, x{j}]", 30_000), each("[x0]", 60_000)
        self.check(f"f ({each('x{i}', 30_001)}) = ({links}, {uses})")

    def test_warnings(self):
        warnings = self.check(each("f{i} x = max 0 x 1", 20_000, "\n")).stderr
        self.assertEqual(warnings.count("warning: "), 100)
        self.assertIn("p.spl:100:17: warning", warnings)

    def test_lengths_from_arguments(self):
        lengths = each("length (range (n + {i}))", 30_000)
        self.assert_gives(f"main n = [{lengths}][20000]", 20005, "n=5")

    def test_a_state_that_is_handed_down(self):
        size = 15_000
        step = f"\\({each('x{i}', size)}) _ _ -> fmap (\\z -> ({each('x{j}', size - 1)}, z)) normal"
        start = f"({each('0', size)})"
        model = f"main = fmap (\\p -> p 1) (iterate {start} ({step}))"
        self.capped(0, "emit", self.write("p.spl", model), "--ir")


if __name__ == "__main__":
    unittest.main()
