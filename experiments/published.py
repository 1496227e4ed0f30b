"""The figures that ours stand beside."""

NAMES = {
    "grid": "Grid CNN",
    "grid_extended": "Grid CNN, extended",
    "grid_lexical": "Grid CNN, lexicalised",
    "lc": "LC",
    "parseq": "PARSEQ",
    "stl": "STL",
    "mtl": "MTL",
    "mtl_sox": "MTL-SOX",
    "concat_grs": "Concat-GRs",
    "majority": "majority class",
    "word_count": "word count",
}

# Farag & Yannakoudakis (2019), Table 4 and the text beside it.
WSJ = {
    "grid_extended": {"pra": 0.876, "tpra": 0.656, "correlation": -0.013},
    "grid_lexical": {"pra": 0.846, "tpra": 0.566, "correlation": -0.069},
    "lc": {"pra": 0.741, "tpra": 0.728, "correlation": 0.076},
    "stl": {"pra": 0.877, "tpra": 0.893, "correlation": 0.225},
    "mtl": {"pra": 0.932, "tpra": 0.941, "correlation": 0.260},
    "mtl_sox": {"pra": 0.899, "tpra": 0.913, "correlation": 0.232},
    "concat_grs": {"pra": 0.896, "tpra": 0.908, "correlation": 0.227},
}

# Their Table 5.
DOMAINS = ("yahoo", "clinton", "enron")
GCDC = {
    "lc": (0.535, 0.610, 0.544),
    "parseq": (0.549, 0.602, 0.532),
    "stl": (0.550, 0.590, 0.505),
    "mtl": (0.560, 0.620, 0.560),
    "mtl_sox": (0.505, 0.585, 0.510),
    "concat_grs": (0.455, 0.570, 0.460),
}

# Xu et al. (2019), Table 2: their rerun of the authors' code, and the authors' insertion.
GRIDS = {"grid": (0.8513, 0.2312), "grid_extended": (0.8751, 0.2595)}
