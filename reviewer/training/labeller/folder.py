"""The format and file names of a labelling model's folder."""

FORMAT = 2
LABELS_FILE = "labels.json"
KEYWORD_MODEL = "keywords"  # A folder inside a generative model's, which is a whole model itself.
