"""Each bound in src/base/bounds.h: a large program runs, and a larger one gets an error."""

import unittest

from splc import SplcTest


def chain(first, step, count):
    """Definitions f0 to f<count>, where `step` names the one before as {f}."""
    lines = [f"f0 {first}"] + [f"f{i + 1} " + step.format(f=f"f{i}") for i in range(count)]
    return "\n".join(lines) + "\n"


class Limits(SplcTest):
    def words(self, text):
        return "run", self.write("p.spl", text), "--paths=1", "--dt=1"

    def assert_runs(self, text, value):
        self.assertEqual(self.means(*self.words(text))[0], value)

    def assert_refused(self, text, limit):
        self.refuse(1, f"the limit of {limit}", *self.words(text))

    def test_source_bytes(self):
        self.assert_runs("main = 1".ljust(4 << 20), 1)
        self.assert_refused("main = 1".ljust((4 << 20) + 1), "4,194,304 bytes")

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
        self.assert_refused(slow.format(500_000), "200,000,000 operations")

    def test_grid_steps(self):
        self.assert_runs("main = runningMax (\\t -> t) 1e5", 1e5)
        self.assert_refused("main = runningMax (\\t -> t) 10_000_001", "10,000,000 steps")


if __name__ == "__main__":
    unittest.main()
