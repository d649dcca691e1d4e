from reviewer.matter.highlights import Highlight


def highlight(text, start, end, **changes):
    fields = {
        "key": f"{start}/{end}",
        "clause": "Cap On Liability",
        "quote": text[start:end],
        "origin": "model",
        "level": 50,
        "score": 0.6,
        "state": "accepted",
        "who": "Zoë",
        "when": "2026-03-04T10:00:00+00:00",
    }
    return Highlight(start=start, end=end, **fields | changes)


def on(text, words, **changes):
    return highlight(text, text.index(words), text.index(words) + len(words), **changes)
