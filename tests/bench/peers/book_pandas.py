"""Prices a book of calls and puts with pandas and SciPy: book_pandas.py INPUT.csv OUTPUT.csv"""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr

book = pd.read_csv(sys.argv[1], dtype={"type": "category"})
side = np.where(book["type"] == "Call", 1.0, -1.0)
s, k, r, v, t = (book[name].to_numpy() for name in "skrvt")
spread = v * np.sqrt(t)
d1 = (np.log(s / k) + r * t) / spread + spread / 2
book["value"] = side * (s * ndtr(side * d1) - k * np.exp(-r * t) * ndtr(side * (d1 - spread)))
book.to_csv(sys.argv[2], index=False)
