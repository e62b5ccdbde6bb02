"""A table is UTF-8 unless it, or --encoding, says otherwise; and nothing is guessed."""

import io
import subprocess
import unittest
import zipfile

from books import BookTest
from splc import SPLC

NAMES = "name,x\nИван,1\nПётр Я,2\nОлег ё,3\n"
SAME = "main x = x"


class Encodings(BookTest):
    def raw(self, table, *words):
        files = [self.write("p.spl", SAME), "--batch", self.write("book.csv", table)]
        command = [SPLC, "run", *files, *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=True)

    def test_copied_cells_keep_their_bytes(self):
        wanted = "name,x,value,error\nИван,1,1,\nПётр Я,2,2,\nОлег ё,3,3,\n"
        for code in ["cp1251", "koi8-r", "shift_jis"]:
            done = self.raw(NAMES.encode(code))
            self.assertEqual((done.stdout, done.stderr), (wanted.encode(code), b""))

    def test_json_says_that_it_is_not_utf8(self):
        done = self.raw(NAMES.encode("cp1251"), "--format=json")
        self.assertIn("Иван".encode("cp1251"), done.stdout)
        self.assertEqual(done.stderr.decode().count("--encoding"), 1)

    def test_the_option_converts(self):
        for code in ["windows-1251", "KOI8-R", "UTF-16LE", "UTF-16BE", "SHIFT_JIS", "utf-8"]:
            table = NAMES + "Иван,4\n" * 9000
            rows = self.priced(SAME, table.encode(code), "--encoding", code)
            self.assertEqual([row["name"] for row in rows[2:]], ["Олег ё"] + ["Иван"] * 9000)

    def test_the_last_letter_is_not_held_back(self):
        self.assertEqual(self.priced(SAME, "x,id\n1,a", "--encoding=cp1258")[0]["id"], "a")

    def test_a_byte_order_mark_outranks_the_option(self):
        for code in ["utf-8-sig", "utf-16", "utf-32"]:
            rows = self.priced(SAME, NAMES.encode(code), "--encoding=cp1252")
            self.assertEqual(rows[0]["name"], "Иван")

    def test_skipped_text_needs_no_decoding(self):
        table = self.write("t.csv", "Société\n\nnom;taux\nZoë;1\nÅsa;2,5\n".encode("cp1252"))
        done = self.succeed("eval", r"\v -> sum v", f"@{table}")
        self.assertEqual(done.stdout, "3.5\n")
        self.assertIn(r"title on line 1 (`Soci\xE9t\xE9`)", done.stderr)

    def test_text_that_matters_names_the_option(self):
        for code, table, selector, words, wanted in [
            ("cp1252", "x\n5 €\n6 €\n", "", [], 11),
            ("cp1252", "£5,1\n", "", [], 6),
            ("cp1252", "1\u00a0000\n2\n", "", [], 1002),
            ("cp1251", "Цена,y\n1,2\n", ":Цена", [], 1),
            ("cp1251", "x\nКолл\n", ":x", ["--map=x=Колл:7"], 7),
            ("cp1251", "a,1\nb,2\nc,4\nИтого,7\n", "", [], 7),
            ("UTF-16LE", "x\n1\n2\n", "", [], 3),
        ]:
            with self.subTest(table):
                name = self.write("t.csv", table.encode(code))
                command = ["eval", r"\v -> sum v", f"@{name}{selector}", *words]
                self.refuse(2 if selector == ":Цена" else 1, "--encoding", *command)
                self.assertEqual(self.means(*command, "--encoding", code), [wanted])

    def test_a_wrong_encoding(self):
        words = ["eval", r"\v -> sum v", "@" + self.write("t.csv", b"x\x81\n1\n")]
        self.refuse(2, "there is no encoding `martian`", *words, "--encoding=martian")
        self.refuse(1, "not text in cp1252, as `--encoding` says", *words, "--encoding=cp1252")

    def test_a_workbook_is_named(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as workbook:
            workbook.writestr("xl/workbook.xml", "<workbook/>")
        for table in [archive.getvalue(), bytes.fromhex("D0CF11E0A1B11AE1") + bytes(504)]:
            words = ["eval", r"\x -> x", "--batch", self.write("book.csv", table)]
            self.refuse(1, "book.csv is .*workbook.*\nhint: .*save the sheet as CSV", *words)


if __name__ == "__main__":
    unittest.main()
