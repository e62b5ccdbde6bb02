"""Titles, headers, labels, totals and footnotes. The layouts are real, and the numbers made up."""

import datetime
import itertools
import json
import random
import re
import unittest

from books import BookTest, rows_of

PROGRAM = """
vector :: [Real] -> [Real]
vector x = x
matrix :: [[Real]] -> [[Real]]
matrix x = x
surface times strikes vols = interpolate2 times strikes vols 0.75 90
"""
VOLS = [[0.27, 0.2], [0.26, 0.21]]

TREASURY = 'Date,"1 Mo","1.5 Month","2 Yr"\n03/04/2027,3.11,3.12,3.41\n'
ECB_RATES = "Date, USD, JPY, \n16 March 2027, 1.0856, 160.5, \n"
ECB_SERIES = """"DATE","TIME PERIOD","Euro short-term rate (EST.B)"
"2027-03-01","01 Mar 2027","1.906"
"2027-03-02","02 Mar 2027","1.911"
"""
ECB_WAREHOUSE = """Data Source in SDW: null
,EXR.D.USD.EUR.SP00.A
,"ECB reference exchange rate, US dollar/Euro, 2:15 pm (C.E.T.)"
Collection:,Average of observations through period (A)
Period\\Unit:,[US dollar ]
2027-03-02,1.08
2027-03-01,1.07
"""
YFINANCE = """Price,Close,Volume
Ticker,7203.T,7203.T
Date,,
2027-03-01,101.5,1200
2027-03-02,102.5,900
"""
CBOE = """
Example Index,Last: 5012.40,Change:  -3.10
"Date: March 1, 2027 at 4:15 PM EST",Bid: 5010.5,Ask: 5014,Size: 1*1
Expiration Date,Calls,Bid,Strike,Puts,Bid
Mon Mar 01 2027,EXM270301C049,279,4900.00,EXM270301P049,110
"""
ACTUARIES = """Table Name:,"Example Table, ANB"
Table Identity:,9001
EffDate:,
Comments:,None

Table # ,1
Scaling Factor:,0
"Row, Column (if applicable)->id:",Age
"Row, Column (if applicable)->MinScaleValue:",60
"Row, Column (if applicable)->Increment:",1

Row\\Column,1
60,0.007
61,0.008
"""
PIVOT = """Sum of Vol,Column Labels,,
Row Labels,80,100,Grand Total
0.5,0.27,0.2,0.47
1,0.26,0.21,0.47
Grand Total,0.53,0.41,0.94
"""


def march(day):
    return (datetime.date(2027, 3, day) - datetime.date(1970, 1, 1)).days


class Layouts(BookTest):
    def words(self, entry, table, selector=""):
        return [
            "run",
            self.write("p.spl", PROGRAM),
            entry,
            f"@{self.write('t.csv', table)}{selector}",
        ]

    def read(self, entry, table, selector="", *words):
        """The vector or the matrix. What splc said is then in `self.said`."""
        done = self.succeed(*self.words(entry, table, selector), *words, "--format=json")
        self.said = done.stderr
        outputs = json.loads(done.stdout)["outputs"]
        if entry == "vector":
            return [output["mean"] for output in outputs]
        rows = itertools.groupby(outputs, lambda output: re.search(r"\d+", output["name"])[0])
        return [[output["mean"] for output in row] for _, row in rows]

    def test_published_files(self):
        for table, selector, wanted, named in [
            (TREASURY, "", [3.11, 3.12, 3.41], r"labels in column 1 \(`Date`\)"),
            (TREASURY, "::columns", [1 / 12, 0.125, 2], ""),
            (TREASURY, ":2yr", [3.41], ""),
            (ECB_RATES, "", [1.0856, 160.5], "labels in column 1"),
            (ECB_SERIES, "", [1.906, 1.911], "column 1 .*column 2"),
            (ECB_SERIES, "::rows", [march(1), march(2)], ""),
            (ECB_WAREHOUSE, "", [1.08, 1.07], "title on lines 1 to 4"),
            (YFINANCE, ":Close", [101.5, 102.5], "header on lines 2 to 3"),
            (YFINANCE, ":Date", [march(1), march(2)], "header on lines 2 to 3"),
            (YFINANCE, "::rows", [march(1), march(2)], "header on lines 2 to 3"),
            (CBOE, ":expiration_date", [march(1)], "title on lines 2 to 3"),
            (ACTUARIES, "", [0.007, 0.008], "title on lines 1 to 10"),
            (ACTUARIES, ":1", [0.007, 0.008], "title on lines 1 to 10"),
            (ACTUARIES, "::rows", [60, 61], "title on lines 1 to 10"),
            (",0\n0,98.5\n1,99\n", "", [98.5, 99], "labels in column 1"),
            ("0\n98.5\n99\n", ":0", [98.5, 99], ""),
            ("Tenor,0\n1M,0.03\n1Y,0.04\n", "", [0.03, 0.04], "header on line 1"),
            (",Date,x\n0,2027-03-01,5\n1,2027-03-02,6\n", "", [5, 6], "column 1 .*column 2"),
            (",Date,x\n0,2027-03-01,5\n1,2027-03-02,6\n", "::rows", [march(1), march(2)], ""),
        ]:
            with self.subTest(table=table, selector=selector):
                self.assertEqual(self.read("vector", table, selector), wanted)
                self.assertRegex(self.said, named or r"\A\Z")

    def test_curves(self):
        for table in [
            "Tenor,Rate\n6M,3%\n1Y,4%\n",
            "6M,3%\n1Y,4%\n",
            "6M,1Y\n3%,4%\n",
            "Tenor,6M,1Y\nRate,3%,4%\n",
            "Maturity,0.5,1\nRate,3%,4%\n",
            "Curve,Date,6M,1Y\nEUR,2027-03-01,3%,4%\n",
            "2027-03-01,3%,4%\n",
            "2027-03-01,3%\n2027-03-02,4%\n",
            "2027-03-01,2027-03-02\n3%,4%\n",
            "Tenor,2027-03-01\n6M,3%\n1Y,4%\n",
            "ON,3%\n1Y,4%\n",
            "Deposit,3%\n1Y,4%\n",
            "ON,1Y\n3%,4%\n",
            "Tenor,Rate\n(years),%\n6M,3%\n1Y,4%\n",
            "Date,Tenor,Type,Rate,Source\n2027-03-01,6M,M,3%,a\n2027-03-01,1Y,S,4%,b\n",
            "Name;Type;Rate\nA;x;0,03\nB;y;0,04\n",
            "Curve,EUR\nAs of,2027-03-01\nTenor,Rate\n6M,3%\n1Y,4%\n",
            "Spot,100\nVol,0.2\n\nTenor,Rate\n6M,3%\n1Y,4%\n",
            "Tenor,Rate\n6M,3%\n1Y,4%\nSource: a bank, in London\n",
            "Tenor,Rate\n6M,3%\n1Y,4%\n\nDisclaimer,\nNo advice,\nRows:,2\n",
            "Rate\n3%\n4%\n\nAll rates are annual\n",
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("vector", table), [0.03, 0.04])
                self.assertIn("left out", self.said)

    def test_surfaces(self):
        body = "0.5,0.27,0.2\n1,0.26,0.21\n"
        tenors = body.replace("0.5,", "6M,").replace("\n1,", "\n1Y,")
        corners = ["", "Expiry", "T\\K", "T/K", "vol", "Time to maturity (years)"]
        tables = [f"{corner},80,100\n{rows}" for corner in corners for rows in [body, tenors]]
        tables += [
            PIVOT,
            "Vols,,\nAs of,2027-03-01,\n,,\n,Strike,\nExpiry,80,100\n" + body,
            "Expiry,Strike,\n,80,100\n" + body,
            ",vol,vol\nstrike,80,100\nexpiry,,\n" + body,
            "80,100\n" + tenors,
            "Unnamed: 0,80,100\n" + body,
            ",Strike,Strike\n,80,100\n" + tenors,
            "Vols,EUR,mid\nExpiry,80,100\n" + tenors,
            ",,,\n,,80,100\n,0.5,27%,20%\n,1,26%,21%\n",
            "Laufzeit;80;100\r\r\n0,5;0,27;0,2\r\r\n1;0,26;0,21\r\r\n",
            "Expiry,80,100\n" + body + "Average,0.265,0.205\n\n* mid quotes\n",
        ]
        for table in tables:
            with self.subTest(table):
                self.assertEqual(self.read("matrix", table), VOLS)
                self.assertRegex(self.said, "header on line.*labels in column")
                self.assertEqual(self.read("vector", table, "::rows"), [0.5, 1])
                self.assertEqual(self.read("vector", table, "::columns"), [80, 100])

    def test_a_second_column_of_labels(self):
        for table in [
            "Tenor,Years,80,100\n6M,0.5,0.27,0.2\n1Y,1,0.26,0.21\n",
            ",,Strike,\n,,80,100\nExpiry,0.5,0.27,0.2\n,1,0.26,0.21\n",
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("matrix", table), VOLS)
                self.assertEqual(self.read("vector", table, "::rows"), [0.5, 1])
                self.assertEqual(self.read("vector", table, "::columns"), [80, 100])
        self.assertEqual(self.read("matrix", "Unnamed: 0,a,b\n0,0.27,0.2\n1,0.26,0.21\n"), VOLS)

    def test_long_and_short_tenors_are_no_amounts(self):
        self.assertEqual(self.read("vector", "Term\n1.5M\n50M\n"), [1.5 / 12, 50 / 12])
        self.assertEqual(self.read("vector", "swapTerm\n7M\n18M\n360M\n"), [7 / 12, 1.5, 30])
        self.assertEqual(self.read("vector", "T,1.5M,1Y\n1Y,2,3\n", "::columns"), [0.125, 1])

    def test_months_need_a_sign_of_time(self):
        for table, selector, wanted in [
            ("x\n5M\n1Y\n", "", [5 / 12, 1]),
            ("x\nO/N\n5M\n", "", [1 / 365, 5 / 12]),
            ("ON\n1W\n", "", [1 / 365, 7 / 365]),
            ("ON,1M,1Y\n", "", [1 / 365, 1 / 12, 1]),
            ("Tenor,5M,10M\n", "", [5 / 12, 10 / 12]),
            ("Tenor,Rate\nON,1\n5M,2\n", "::rows", [1 / 365, 5 / 12]),
            (",80,100\n1M,0.2,0.1\n6M,0.2,0.1\n", "::rows", [1 / 12, 0.5]),
            ("Strike,1M,3M\n80,0.2,0.1\n", "::columns", [1 / 12, 0.25]),
            ("Date,ON,1M\n2027-03-01,1,2\n", "::columns", [1 / 365, 1 / 12]),
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("vector", table, selector), wanted)
        for table, selector in [
            ("x\n5M\n10M\n", ""),
            ("3M,6M\n", ""),
            ("Desk,Cap\nEQ,3M\nFX,6M\n", ":Cap"),
            ("Desk,Limit,Used\nEQ,5M,0.5\nFX,10M,0.2\n", ""),
            ("Terminal value\n5M\n", ""),
            ("Term limit\n5M\n", ""),
            ("Notional,5M\nExpiry,1Y\n", ""),
            ("Tier,Fee\n5M,0.2\n10M,0.1\n", "::rows"),
            ("Desk,5M,10M\nEQ,0.2,0.1\n", "::columns"),
        ]:
            with self.subTest(table):
                self.refuse(1, "months or millions", *self.words("vector", table, selector))
        self.refuse(1, "`ON` is text", *self.words("vector", "id,x\nA,ON\nB,OFF\n", ":x"))

    def test_a_header_of_years(self):
        body = "0.27,0.2\n0.26,0.21\n"
        for years in ["2020,2021\n", "2021,2020\n", "Returns\n2020,2021\n"]:
            self.refuse(1, "header of years", *self.words("matrix", years + body))
        self.assertEqual(self.read("matrix", "Region,2020,2021\nEU,0.27,0.2\nUS,0.26,0.21\n"), VOLS)
        self.assertEqual(self.read("vector", "2020,2021\n3,4\n"), [3, 4])
        self.assertEqual(self.read("vector", "2020,2021\n" + body, ":2021"), [0.2, 0.21])
        self.assertEqual(self.read("matrix", "a,b\n2020,2021\n" + body), [[2020, 2021], *VOLS])
        self.assertEqual(self.read("matrix", "2000,2050\n" + body), [[2000, 2050], *VOLS])
        self.assertIn("may be a header", self.said)

    def test_numbered_rows(self):
        for table in [
            "index,a,b\n0,0.27,0.2\n1,0.26,0.21\n",
            "index,a,b\n7,0.27,0.2\n0,0.26,0.21\n",
            ",index,a,b\n0,0,0.27,0.2\n1,1,0.26,0.21\n",
            "level_0,index,a,b\n0,1,0.27,0.2\n1,2,0.26,0.21\n",
            '"a","b"\n"1",0.27,0.2\n"2",0.26,0.21\n',
            '"a"\t"b"\n"1"\t0.27\t0.2\n"2"\t0.26\t0.21\n',
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("matrix", table), VOLS)
                self.assertIn("labels in column 1", self.said)
        self.assertEqual(self.read("matrix", "Index,a\n4500,1\n4510,2\n"), [[4500, 1], [4510, 2]])
        from_r = self.run_book("main a = a", '"a","b"\n"1",0.27,0.2\n"2",0.26,0.21\n')
        self.assertEqual(from_r.returncode, 1)
        self.assertIn("write.table", from_r.stderr)

    def test_a_quote_at_the_money_needs_no_note(self):
        self.assertEqual(self.read("matrix", "Expiry,ATM,25dRR\n6M,0.27,0.2\n1Y,0.26,0.21\n"), VOLS)
        self.assertNotIn("ATM", self.said)
        self.assertEqual(self.read("matrix", "K,1M,1Y\nATM,3,4\n110%,1,1\n"), [[3, 4], [1, 1]])
        self.assertNotIn("ATM", self.said)

    def test_other_axes(self):
        for corner, columns, first, second in [
            ("Strike", "6M,1Y", "80", "100"),
            ("Strike", "2027-03-01,2027-03-02", "80", "100"),
            ("Expiry", "25dP,ATM", "2027-03-01", "2027-03-02"),
            ("Expiry/Delta", "25dP,ATM", "0.5", "1"),
            ("Expiry", "90%,ATM", "6M", "1Y"),
            ("Expiry", "0.25,0.5", "ON", "1W"),
            ("Expiry", "80,100", "Jun-27", "Dec-27"),
            ("Expiry", "80,100", "Jun", "December"),
            ("Rating", "1,2", "AAA", "AA"),
            ("Spot", "0.5,1", "80", "100"),
            ("0", "80,100", "6M", "1Y"),
            ("2027-03-01", "80,100", "0.5", "1"),
            ("2027-03-01", "1Y,2Y", "6M", "1Y"),
            ("", "a,b", "0", "1"),
        ]:
            table = f"{corner},{columns}\n{first},0.27,0.2\n{second},0.26,0.21\n"
            with self.subTest(table):
                self.assertEqual(self.read("matrix", table), VOLS)

    def test_what_stays_whole(self):
        for table, wanted in [
            ("0,80,100\n1,2,3\n", [[0, 80, 100], [1, 2, 3]]),
            ("step,day,rate\n1,5,2\n2,9,3\n", [[1, 5, 2], [2, 9, 3]]),
            ("Spot,1M,3M\n1,5,2\n2,9,3\n", [[1, 5, 2], [2, 9, 3]]),
            ("Apple,3M,IBM\n1,5,2\n2,9,3\n", [[1, 5, 2], [2, 9, 3]]),
            ("a,b,total\n1,2,3\n2,2,4\n", [[1, 2, 3], [2, 2, 4]]),
            ("Strike,80,100\nVol,0.3,0.2\n", [[80, 100], [0.3, 0.2]]),
            ("id,a,b\nStrike,80,100\nVol 1,3,2\n", [[80, 100], [3, 2]]),
            ("Apple,10,20\n3M,3,2\nIBM,1,1\n", [[10, 20], [3, 2], [1, 1]]),
            ("id,a,b\nDepo,10,20\n3M,3,2\n", [[10, 20], [3, 2]]),
            ("id,x\nDESK\\a,1\nDESK\\b,2\nc,3\n", [[1], [2], [3]]),
            ("ON,1,2\n1M,30,40\n", [[1, 2], [30, 40]]),
            ("0,3,4\n6 Mo,3.5,4.5\n", [[0, 3, 4], [0.5, 3.5, 4.5]]),
            ("Year 1,10,20\nYear 2,3,2\n", [[10, 20], [3, 2]]),
            ("id,expiry,k\nA,2027-03-01,5\nB,2027-03-02,6\n", [[march(1), 5], [march(2), 6]]),
            ("id,expiry,k\nA,6M,5\nB,1.5,6\n", [[0.5, 5], [1.5, 6]]),
            ("from,to\n2027-03-01,2027-03-02\n", [[march(1), march(2)]]),
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("matrix", table), wanted)
        self.assertEqual(self.read("vector", "1M,6M,1Y\n"), [1 / 12, 0.5, 1])
        mapped = self.read("matrix", "side,x\nBuy,5\nSell,6\n", "", "--map=side=Buy:1,Sell:-1")
        self.assertEqual(mapped, [[1, 5], [-1, 6]])

    def test_labels_are_read_as_any_cell_is(self):
        table = "T;1.000;1.100\nON;0,2;0,3\n1Y;0,2;0,3\n"
        self.assertEqual(self.read("vector", table, "::columns"), [1000, 1100])
        self.assertEqual(self.read("vector", table, "::rows", "--map=T=ON:0"), [0, 1])
        table = "K,03/04/2027,03/31/2027\n90,1,2\n"
        self.assertEqual(self.read("vector", table, "::columns"), [march(4), march(31)])
        self.assertEqual(self.read("vector", "Age,q\n60,1%\n61,2%\n", "::rows"), [60, 61])

    def test_each_part_is_named_once(self):
        words = self.words("surface", "Vols\nExpiry,80,100\n0.5,0.27,0.2\n1,0.26,0.21\n", "::rows")
        done = self.succeed(*words, "@t.csv::columns", "@t.csv")
        self.assertAlmostEqual(float(done.stdout), (0.27 + 0.2 + 0.26 + 0.21) / 4)
        for part in ["title on line 1 (`Vols`)", "header on line 2", "labels in column 1"]:
            self.assertEqual(done.stderr.count(part), 1, done.stderr)

    def test_a_plain_table_needs_no_note(self):
        for table, selector in [("x\n1\n2\n", ""), ("1,2\n", ""), ("id,x\nA,1\nB,2\n", ":x")]:
            self.assertEqual((self.read("vector", table, selector), self.said), ([1, 2], ""))

    def test_what_is_unclear_is_refused(self):
        surface = "Expiry,80,100\n6M,0.27,0.2\n"
        for entry, table, selector, cause in [
            ("vector", "0,80\n1,2\n", "::rows", "no labels for its rows"),
            ("vector", "0,80\n1,2\n", "::columns", "no labels for its columns"),
            ("vector", "T,a,b\n1,2,3\n2,3,4\n", "::rows", "no labels for its rows"),
            ("vector", "T,90%,ATM\n1Y,2,3\n", "::columns", "line 1, column 3: `ATM` is text"),
            ("vector", "K,6M,2027-03-01\n9,2,3\n", "::columns", "`6M` is no date"),
            ("vector", "d,t,x\n2027-03-01,1Y,3\n", "::rows", "columns 1 and 2 both label"),
            ("vector", TREASURY, "::rows", "the day or the month"),
            ("vector", TREASURY.replace("3.12", "N/A"), "", "`N/A` is text"),
            ("vector", "Date,USD,CYP\n2027-03-01,1.1,N/A\n", "", "`N/A` is text"),
            ("vector", "Date,x\n2027-03-01,\n2027-03-02,1\n", "", "line 2.*is empty"),
            ("vector", "Tenor,x\nON,\n1W,1\n", "", "line 2.*is empty"),
            ("vector", "A,1\nB,2\nC,\n", "", "line 3.*is empty"),
            ("vector", "A,1\nB,2\n\nC,oops\nD,3\n", "", "line 4.*`oops`"),
            ("vector", "Date,Vol.\n2027-03-01,3M\n2027-03-02,1.2M\n", "", "`3M`.*or millions"),
            ("vector", "Bond,Face\nA,25M\nB,100M\n", ":Face", "`25M`.*or millions"),
            ("vector", "T,10D,25D\n1M,8,7\n", "::columns", "`10D`.*days or a delta"),
            ("vector", "Delta,1M,1Y\n10D,8,7\n25D,7,6\n", "::rows", "`10D`.*days or a delta"),
            ("vector", "T,Spread,Recovery\n1Y,25bp,0.4\n2Y,35bp,0.4\n", "", "`25bp` is text"),
            ("vector", "T,Recovery,Spread\n1Y,0.4,25bp\n2Y,0.4,35bp\n", "", "`25bp` is text"),
            ("matrix", ",80%,100%\n,384,480\n1M,0.2,0.1\n", "", "line 1 has no label"),
            ("vector", CBOE, ":Bid", "more than one column `Bid`"),
            ("matrix", surface + "\n" + surface, "", "line 4 seems to start a second table"),
            ("matrix", surface + surface, "", "line 3 seems to start a second table"),
            ("matrix", surface + "\nPuts\n,80,100\n1Y,1,2\n", "", "line 4 seems to start"),
            ("vector", ACTUARIES + "\n" + ACTUARIES, ":1", "line 16 seems to start"),
            ("vector", "BP,1\nShell,2\nTotal,4\n", "", "line 3 is ambiguous.*total"),
            ("vector", "BP,1\nShell,2\nAverage,4\n", "", "line 3 is ambiguous.*total"),
            ("vector", "A,1\n,1\n", "", "line 2 is ambiguous.*total"),
        ]:
            with self.subTest(table):
                self.refuse(1, cause, *self.words(entry, table, selector))
        self.refuse(2, "no part `::row`", *self.words("vector", surface, "::row"))
        self.refuse(2, "no column `0.27`", *self.words("vector", surface + "1Y,1,2\n" * 2, ":0.27"))
        self.refuse(2, "no column `Age`", *self.words("vector", ACTUARIES, ":Age"))

    def totalled(self, rows):
        """The numbers of the rows that count, which are the same as a vector and in a batch."""
        table = "id,x\n" + rows
        found = self.read("vector", table)
        self.assertEqual(self.read("vector", table, ":x"), found)
        done = self.run_book("main x = x", table)
        self.assertEqual([float(row["value"]) for row in rows_of(done.stdout)], found)
        self.assertEqual("left out" in done.stderr, len(found) < rows.count("\n"), done.stderr)
        return found

    def test_totals(self):
        for rows in [
            "A,1\nB,2\nTotal,3\n",
            "A,1\nB,2\nTOTAL:,3.001\n",
            "A,1\nB,2\nTotal EUR,3\n",
            "A,1\nB,2\nTotal,\n",
            "A,1\nB,2\n,3\n",
            "A,1\nB,2\nAverage,1.5\nMin,1\nMax,2\n",
            "A,1\nB,2\nSumme,3\nMedian,1.5\n",
            "A,1\nSubtotal,1\nB,2\n",
            "A,1\nA Total,1\nB,2\nB Total,2\nGrand Total,3\n",
            "Total,3\nA,1\nB,2\n",
            "1Y,1\n2Y,2\nTotal,9\n",
            "A,1\nB,2\nAll,3\n",
            "A,1\nB,2\nNet,3\n",
            "A,1\nB,2\n,1.5\n",
            "BP,1\nShell,2\nOverall,1.2\n",
            "BP,1\nShell,2\nAll ages,1.2\n",
            "BP,1\nShell,2\nAverage yield,1.2\n",
            "All ages,3\nYoung,1\nOld,2\n",
            "A,1\nB,2\nWeighted average,1.5\n",
            "A,1\nA Ergebnis,1\nB,2\nB Ergebnis,2\nGesamtergebnis,3\n",
        ]:
            with self.subTest(rows):
                self.assertEqual(self.totalled(rows), [1, 2])
        for total in [
            "Total",
            "Totaal",
            "Sum",
            "Summe",
            "Somme",
            "Gesamt",
            "Insgesamt",
            "Итого",
            "合計",
            *["ИТОГО", "Общий итог", "総計", "小計", "Razem", "Ogółem", "Eindtotaal"],
        ]:
            self.assertEqual(self.totalled(f"A,1\nB,2\n{total},3\nC,5\n"), [1, 2, 5])

    def test_what_only_looks_like_a_total(self):
        for rows, wanted in [
            ("BP,1\nTotal,2\nShell,1\nEni,1\n", [1, 2, 1, 1]),
            ("Good,1\nPoor,3\nAverage,2\nFair,2\n", [1, 3, 2, 2]),
            ("Total,1\nBP,2\nShell,4\n", [1, 2, 4]),
            ("A,1\nB,2\nTotal Return,4\n", [1, 2, 4]),
            ("Min,1\nMax,3\nMean,2\n", [1, 3, 2]),
            ("Speed,1\nVol,2\nMean,4\n", [1, 2, 4]),
            ("Spot,100\nVol,2\nMin,80\nMax,120\n", [100, 2, 80, 120]),
            ("Call,1\nPut,2\nCall,3\nPut,6\n", [1, 2, 3, 6]),
            ("BP,10\nShell,20\nTotal Energies,15\n", [10, 20, 15]),
            ("AAPL,5\nIBM,2\nGE,2\nKO,1\n", [5, 2, 2, 1]),
            ("T1,2\nT2,1\nT3,1\nT4,2\nT5,1\nT6,1\n", [2, 1, 1, 2, 1, 1]),
            ("A,1\n,2\n,3\n", [1, 2, 3]),
            ("AAPL,1\nABT,1\nALL,2\nAMZN,5\n", [1, 1, 2, 5]),
            ("T-1,1\nT-2,2\nT-3,3\nT-4,6\n", [1, 2, 3, 6]),
        ]:
            with self.subTest(rows):
                self.assertEqual(self.totalled(rows), wanted)

    def test_subtotals_of_subtotals(self):
        table = """Region,Desk,Trade,x
EU,EQ,T1,100
EU,EQ,T2,200
,EQ Total,,300
EU Total,,,300
US,EQ,T3,10
US,EQ,T4,20
,EQ Total,,30
US,FX,T5,7
,FX Total,,7
US Total,,,37
Grand Total,,,337
"""
        self.assertEqual(self.read("vector", table, ":x"), [100, 200, 10, 20, 7])

    def test_a_trade_is_no_total_for_sharing_one_number(self):
        table = "kind,k,n,x\nCall,90,1,5\nTotal Return Swap,,1,6\nPut,80,2,7\n"
        self.assertEqual(self.read("vector", table, ":x"), [5, 6, 7])

    def test_totals_by_other_names_are_not_priced(self):
        total, subtotals, undated = "or a total", "some rows are subtotals", "has no date"
        for table, cause in [
            ("id,x\nQ1 2025,100\nQ2 2025,120\nQ3 2025,90\nQ4 2025,140\nFY 2025,450\n", total),
            ("id,x\nEquity,33.3%\nBonds,33.3%\nLand,33.3%\nPortfolio,100.0%\n", total),
            ("id,x\nFirm,3925.36\nRates,1234.56\nCredit,2345.67\nFX,345.12\n", total),
            ("id,type,x\nT1,C,0.2\nT2,P,0.3\n,,0.27\n", total),
            ("id,x\nT1,100\nT2,50\nTotal,150\nLimit,500\n", total),
            ("desk,id,x\nEQ,T1,113\nEQ,T2,254\nEQ,,367\nFX,T3,5\n", total),
            ("Country,x\nLLP,20\nUFR,3.3\n1,0.022\n2,0.021\n", undated),
            ("Expiry,x\nStrike,5000\n1M,20\n3M,21\n", undated),
            ("Row Labels,x\nEQ,3\nT1,1\nT2,2\nFX,5\nT3,5\nGrand Total,8\n", subtotals),
            ("Date,x\n2027-03-01,1\n2027-03-02,2\nYTD,9\n", undated),
            ("Date,x\n2027-01-29,1\nJanuary 2027 mean,1\n2027-02-01,2\n", undated),
            (",x\nDecimals,2\n2027-03-01,2.1\n2027-03-02,2.2\n", undated),
        ]:
            with self.subTest(table):
                self.refuse(1, cause, *self.words("vector", table, ":x"))
                self.refuse(1, cause, "eval", r"\x -> x", "--batch", "t.csv", "-o", "out.csv")

    def test_no_summary_under_a_book_is_priced(self):
        """Each is left out with a note, or else fails."""
        described = "count,3,3\nmean,150,0.3\nstd,180.2776,0.1\nmin,-50,0.2\n"
        described += "25%,75,0.25\n50%,200,0.3\n75%,250,0.35\nmax,300,0.4\n"
        feet = {
            "Total long,500,\nTotal short,-50,\n": 0,
            "Total long,500,0.28\nTotal short,-50,0.3\nTotal,450,0.3\n": 0,
            "Median,200,0.3\n": 0,
            "Median,200,0.3\nMean,150,0.3\n": 0,
            "Std. Dev.,180.3,0.1\n": 0,
            described: 0,
            ",450,0.275\n": 0,
            "Portfolio,450,\n": 1,
            "Portfolio,450,\nMean,150,0.3\n": 1,
            "Portfolio,450,0.275\nTotal,450,0.3\n": 1,
            "Total EUR,200,0.2\nTotal USD,250,0.35\n": None,
            "Total EUR,200,0.2\nTotal USD,250,0.35\nTotal,450,0.3\n": None,
            "Total,450,0.3\nLimit,500,0.5\nRoom,50,0.2\n": 1,
            "Mean,150,0.3\nSkew,-1.15,0\n": 1,
            "Std,180,0.12\n": 0,
        }
        for labels in [("T-1", "T-2", "T-3"), ("AAPL", "IBM", "GE"), ("Call", "Put", "Call")]:
            book = "id,x,vol\n{},200,0.2\n{},-50,0.3\n{},300,0.4\n".format(*labels)
            for foot, wanted in feet.items():
                # Among other words, such labels may be those of trades.
                status = int(labels[0] != "T-1") if wanted is None else wanted
                with self.subTest(book + foot):
                    done = self.run_book("main x = x", book + foot)
                    priced = [row["value"] for row in rows_of(done.stdout) if row["value"]]
                    self.assertEqual((priced, done.returncode), (["200", "-50", "300"], status))
                    self.assertIn("or a total" if status else "left out", done.stderr)

    def test_weak_evidence_is_read_with_one_note(self):
        for table, wanted, line in [
            ("id,x\nAAPL,20%\nMSFT,20%\nNVDA,10%\nCash,50%\n", [0.2, 0.2, 0.1, 0.5], 5),
            ("id,x\nEquity,50%\nBonds,30%\nLand,15%\nCash,5%\n", [0.5, 0.3, 0.15, 0.05], 2),
            ("id,x\nEquity,5\nJunior,15\nMezz,30\nSenior,50\n", [5, 15, 30, 50], 5),
            ("id,k,x\nBP,19,100\nGE,25,100\nKO,12,100\nGM,18,300\n", [100, 100, 100, 300], 5),
            ("id,x\n1,100\n2,1100\nNPV,1093\n", [100, 1100, 1093], 4),
            ("id,x\nBP,1\nGE,2\n,7\n", [1, 2, 7], 4),
            ("id,x\nEQ,3\nT1,1\nT2,2\nFX,12\nT3,5\nT4,7\n", [3, 1, 2, 12, 5, 7], 2),
            ("x\n1234.56\n2345.67\n345.12\n3925.35\n", [1234.56, 2345.67, 345.12, 3925.35], 5),
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("vector", table, ":x"), wanted)
                self.assertRegex(self.said, rf"\Anote: t.csv: line {line} .*read as data\n\Z")

    def test_rounded_sums_and_round_sizes(self):
        names = ["Apple", "Tesla", "Nvidia", "Amazon", "Meta", "Google", "Intel", "Cisco"]
        for seed in range(12):
            draw, count = random.Random(seed), 3 + seed % 6
            values = [draw.uniform(-2000, 9000) for _ in range(count)]
            form = ["{:.2f}", "{:.0f}", "{:.3f}%"][seed % 3]
            book = "id,x\n" + "".join(
                f"{n},{form.format(x)}\n" for n, x in zip(names, values, strict=False)
            )
            total = form.format(sum(values))
            sizes = "".join(f"{n},{draw.choice([1, 2, 3, 5, -1, -2])}00\n" for n in names[:count])
            with self.subTest(seed):
                self.assertEqual(len(self.read("vector", f"{book},{total}\n", ":x")), count)
                self.refuse(1, "or a total", *self.words("vector", f"{book}Firm,{total}\n", ":x"))
                self.assertEqual(len(self.read("vector", "id,x\n" + sizes, ":x")), count)

    def test_totals_without_a_label_on_the_left(self):
        for table in [
            "x,k,Name\n1,95,Alpha\n2,99,Beta\n3,,Total\n",
            "x,Name\n1,Fees\n2,Claims\n3,Grand Total\n",
            "x\n1\n2\n\n3\n",
            "desk,id,x\nEQ,T1,1\n,,1\nFX,T2,2\n,,2\n",
        ]:
            with self.subTest(table):
                self.assertEqual(self.read("vector", table, ":x"), [1, 2])
                self.assertRegex(self.said, "left out .*total")

    def test_the_open_end_of_an_axis_is_data(self):
        for label in ["Ultimate", "Thereafter", "UFR", "3+", "Ult.", "Over 2", "Age 3+"]:
            found = self.read("vector", f"Year,x\n1,4\n2,3\n{label},2\n", ":x")
            self.assertEqual((found, self.said), ([4, 3, 2], ""))

    def test_words_under_an_axis_are_not_priced(self):
        axes = ["2027 2028 2029", "9 8 7", "6M 1Y 2Y", "Jan Feb Mar", "Jan-27 Feb-27 Mar-27"]
        feet = [
            ["YTD"],
            ["NPV", "IRR"],
            ["NPV at 8%", "IRR"],
            [f"Ratio {c}" for c in "ABCDEFGHIJKL"],
        ]
        for axis, foot in itertools.product(axes, feet):
            table = "t,x\n{},-90\n{},34\n{},75\n".format(*axis.split())
            table += "".join(f"{label},1.7\n" for label in foot)
            with self.subTest(table):
                self.refuse(1, "line 5 is ambiguous", *self.words("vector", table, ":x"))
                values = [row["value"] for row in self.priced("main x = x", table, status=1)]
                self.assertEqual(values, ["-90", "34", "75"] + [""] * len(foot))

    def test_a_run_of_odd_rows_gets_a_note(self):
        for rows in [
            "AAPL,1200\nMSFT,3400\nIBM,-2750\nNet,1850\nGross,7350\n",
            "AAPL,1200\nMSFT,3400\nIBM,-2750\nGross,7350\nNet,1850\n",
            "AAPL,1201\nMSFT,3400\nIBM,-4150\nFirm,451\nLimit,7350\n",
            "T-1,12\nT-2,34\nT-3,-27\nBeta,1.1\nVaR 95%,7\n",
            "7203,12\n9984,34\n8306,-27\nBeta,1.1\nSharpe,7\n",
        ]:
            with self.subTest(rows):
                self.assertEqual(len(self.read("vector", "Code,x\n" + rows, ":x")), 5)
                self.assertRegex(self.said, r"\Anote: .* lines 5 to 6 .*read as data\n\Z")

    def test_words_that_end_no_axis(self):
        for labels in [
            "Jan Feb Mär",
            "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
            "AAPL MAR MAY IBM GE",
            "T-1 T-2 Hedge T-3",
            "Long Short Net",
        ]:
            table = "t,x\n" + "".join(f"{label},7\n" for label in labels.split())
            with self.subTest(labels):
                self.assertEqual(self.read("vector", table, ":x"), [7] * len(labels.split()))
                self.assertEqual(self.said, "")
        counted = "Year,x\n2027,11\n2028,23\nLater,40\nTotal,74\n"
        self.assertEqual(self.read("vector", counted, ":x"), [11, 23, 40])

    def test_words_after_an_axis_of_columns(self):
        for header, column in [
            (",2027,2028,NPV,IRR", 4),
            ("Issue Age,1,2,Ult.,Attained Age", 5),
            ("Year,Jan,Feb,Mar,YTD", 5),
            ("Expiry,1Y,2Y,5Y,Forward", 5),
        ]:
            with self.subTest(header):
                words = self.words("matrix", header + "\n40,5,3,8,1\n41,6,2,9,4\n")
                self.refuse(1, f"column {column} .*is ambiguous", *words)
        select = "Age,1,2,Ult.\n40,5,3,8\n41,6,2,9\n"
        self.assertEqual(self.read("matrix", select), [[5, 3, 8], [6, 2, 9]])

    def test_a_kind_of_option_is_no_average(self):
        for table in [
            "id,kind,x\nBP,Average strike,1\nGE,All or nothing,3\nKO,Average price,2\n",
            "kind,x\nCall,1\nPut,3\nAverage price,2\n",
            "id,kind,x\nT1,Call,1\nT2,Put,3\nT3,Average,2\n",
        ]:
            self.assertEqual((self.read("vector", table, ":x"), self.said), ([1, 3, 2], ""))

    def test_a_rising_first_column_gets_a_note(self):
        for table in ["Alter,a\n60,0.2\n61,0.1\n", "TTM,a\n0.25,8\n0.5,7\n", "60,0.2\n61,0.1\n"]:
            self.read("matrix", table)
            self.assertRegex(self.said, "column 1 .*is read as data")
        for table in ["a,b\n61,0.2\n60,0.1\n", "a,b\n0.1,8\n0.2,7\n", "1,2\n3,4\n"]:
            self.read("matrix", table)
            self.assertEqual(self.said, "")

    def test_a_batch_notes_a_blank_in_its_only_column(self):
        self.assertIn("line 3 is blank", self.run_book("main x = x", "x\n5\n\n2\n4\n").stderr)

    def test_subtotals_above_their_rows(self):
        for rows in [
            "EQ,367\nT1,113\nT2,254\nFX,5\nT3,5\n",
            "Equities,3925.36\nApple,1234.56\nShell,2345.67\nBP,345.12\nBonds,5\nBund,5\n",
            "EQ,30.01\nT1,10\nT2,20\nT3,0\nFX,12\nT4,5\nT5,7\nTotal,42.01\n",
        ]:
            with self.subTest(rows):
                self.refuse(1, "are subtotals", *self.words("vector", "id,x\n" + rows, ":x"))
        table = "desk,id,k,x\nEQ,,95,367\nEQ,T1,90,113\nEQ,T2,99,254\nFX,,1,5\nFX,T3,1,5\n"
        self.refuse(1, "are subtotals", *self.words("vector", table, ":k"))
        self.assertEqual(self.totalled("Total EQ,3\nT1,1\nT2,2\nTotal FX,5\nT3,5\n"), [1, 2, 5])
        self.assertEqual(self.totalled("Subtotal,3\nA,1\nB,2\nSubtotal,5\nC,5\n"), [1, 2, 5])

    def test_a_column_of_totals(self):
        self.assertEqual(self.read("vector", "Q1,Q2,Total\n1,2,3\n"), [1, 2])
        self.assertEqual(self.read("matrix", "id,a,b,Sum\nA,1,2,3\nB,2,2,4\n"), [[1, 2], [2, 2]])
        self.assertIn("totals in column 4", self.said)
        self.assertEqual(self.read("vector", "Jan,Feb,Average\n1,2,1.4\n"), [1, 2])
        self.assertEqual(self.read("vector", "Q1,Q2,Total\n10.33,20.33,30.67\n"), [10.33, 20.33])
        self.assertEqual(self.read("matrix", ",BP,Shell,Total\nA,1,2,4\n"), [[1, 2, 4]])
        self.assertIn("column 4 (`Total`) is read as data", self.said)

    def test_books(self):
        book = "id;type;qty;k\n1;Call;1.250,5;90\n2;Put;-50;110\n"
        for foot in [
            "Total;;1.200,5;\n",
            ";;1.200,5;\n",
            ";Total;1.200,5;200\n",
            ";;;\nSumme;;1.200,5;100\nPrinted by the desk;;;\n",
            "\nSource: the back office\n",
        ]:
            with self.subTest(foot):
                done = self.run_book("main qty k = qty", book + foot)
                self.assertEqual([row["value"] for row in rows_of(done.stdout)], ["1250.5", "-50"])
                self.assertRegex(
                    done.stderr, r"\Anote: book.csv: left out the (total|footnotes).*\n\Z"
                )
        rows = self.priced("main date close = date + close", YFINANCE)
        self.assertEqual(
            [float(row["value"]) for row in rows], [march(1) + 101.5, march(2) + 102.5]
        )
        for second in ["Ticker,ABC\n2027-03-01", "years,%\n0.5"]:
            self.assertEqual(len(self.priced("main x = x", f"t,x\n{second},1\n")), 1)

    def test_a_doubtful_total_fails_alone(self):
        rows = self.priced("main x = x", "id,x\nBP,1\nShell,2\nTotal,4\n", status=1)
        self.assertEqual([row["value"] for row in rows], ["1", "2", ""])
        self.assertIn("or a total", rows[2]["error"])

    def test_a_mapped_word_is_no_total(self):
        table, words = "kind,x\nMax,2\nMin,2\nAverage,2\n", "--map=kind=Max:1,Min:2,Average:3"
        rows = self.priced("main kind x = kind * x", table, words)
        self.assertEqual([row["value"] for row in rows], ["2", "4", "6"])

    def test_a_total_below_a_long_book(self):
        rows = self.priced("main x = x", "id,x\n" + "T,0.1\n" * 30000 + "Average,0.1\n")
        self.assertEqual(len(rows), 30000)


if __name__ == "__main__":
    unittest.main()
