"""The format and file names of a labelling model's folder."""

FORMAT = 3
LABELS_FILE = "labels.json"
KEYWORD_MODEL = "keywords"  # A folder inside a generative model's, which is a whole quick model itself.
LANGUAGE_NETWORK = "language-model.onnx"
TEACHER_NETWORK, TEACHER_TOKENIZER = "teacher.onnx", "teacher-tokenizer.json"
