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
    "clique3": "Clique (3)",
    "clique7": "Clique (7)",
    "seq2seq": "Seq2Seq",
    "vae_seq2seq": "VAE-Seq2Seq",
    "lm": "LM",
    "lcd": "LCD-G",
    "lcd_i": "LCD-I",
    "lcd_l": "LCD-L",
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

# The rest are percentages. Table 2: discrimination and insertion on the WSJ.
CLOSED = {
    "grid": (85.57, 23.12),
    "grid_extended": (88.69, 25.95),
    "clique3": (70.91, 11.53),
    "clique7": (70.30, 5.01),
    "seq2seq": (86.95, 27.28),
    "vae_seq2seq": (87.01, 26.73),
    "lm": (86.50, 26.33),
    "lcd": (92.51, 30.30),
    "lcd_i": (94.54, 32.34),
    "lcd_l": (95.49, 33.79),
}

# Table 3, and the averages of Tables 4 and 5: Wiki-A, -C and -D.
WIKI = {
    "clique3": (76.17, 72.88, 64.44),
    "clique7": (73.86, 71.53, 65.68),
    "seq2seq": (86.63, 82.42, 76.88),
    "vae_seq2seq": (82.40, 82.17, 75.57),
    "lm": (93.83, 87.56, 80.07),
    "lcd": (91.32, 89.53, 83.59),
    "lcd_i": (94.01, 91.93, 85.33),
    "lcd_l": (96.01, 93.20, 85.48),
}

# Table 6: Wiki-A and CelestialBody.
RECONSTRUCTION = {
    "seq2seq": (21.19, 21.04),
    "lm": (14.20, 16.56),
    "lcd_i": (27.44, 25.07),
    "lcd_l": (29.00, 23.26),
}

# Table 7, for LCD-L: CelestialBody and the WSJ.
ABLATIONS = {
    "full": (81.31, 82.23),
    "one_direction": (80.33, 82.30),
    "concatenation": (79.28, 79.84),
}
