"""Trains the shipped heading model on the corpus's sections.

python -m benchmarks.corpus.heading_model FOLDER
"""

import sys
from pathlib import Path

from benchmarks.corpus.section_labels import headed_sections
from reviewer.cascade.checksums import write_checksums
from reviewer.training.labeller.fit_headings import HeadedText, choose_sections, fit_heading_model
from reviewer.training.labeller.headings import write_heading_model

_LONGEST = 2500  # Characters. A longer section with headed parts is an article, with much else in it.


def main() -> None:
    folder = Path(sys.argv[1])
    # LEDGAR is left out, so that labellers can be tested on it.
    sections = choose_sections(
        HeadedText(each.filer, each.heading, each.body[:_LONGEST])
        for each in headed_sections()
        if each.filer != "ledgar" and (each.leaf or len(each.body) < _LONGEST)
    )
    print(f"Learning from {len(sections):,} sections.")
    folder.mkdir(parents=True, exist_ok=True)
    write_heading_model(fit_heading_model(sections, lambda done: None), folder)
    write_checksums(folder)


if __name__ == "__main__":
    main()
