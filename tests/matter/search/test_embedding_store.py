from reviewer.documents.document import Document
from tests.matter.samples import add_text

VECTORS = b"these stand for vectors"


def embedded(matter, password=None):
    file = add_text(matter, "First paragraph here.\n\nSecond one.\n\nThird one.", password=password)
    matter.embeddings.write(matter.load(file), "basis", VECTORS)
    return file


def on_disk(matter):
    return b"".join(each.read_bytes() for each in matter.path.parent.iterdir() if each.is_file())


def test_vectors_are_used_only_with_their_basis_and_go_with_their_contract(matter):
    file = embedded(matter)
    assert (list(matter.embeddings.ready("basis")), matter.embeddings.ready("another")) == (["a.txt"], {})
    assert VECTORS in on_disk(matter)
    matter.remove(file)
    assert not matter.embeddings.ready("basis") and VECTORS not in on_disk(matter)


def test_a_new_reading_drops_the_vectors_and_refuses_the_old_ones(matter):
    old = matter.load(embedded(matter))
    matter.readings.keep_text("a.txt", Document("txt", "Read anew."))
    matter.embeddings.write(old, "basis", VECTORS)
    assert not matter.embeddings.ready("basis")


def test_a_protected_files_vectors_are_encrypted_until_it_is_unlocked(matter, reopen):
    file = embedded(matter, "sesame")
    matter = reopen()
    assert VECTORS not in on_disk(matter)
    assert not matter.embeddings.ready("basis") and not matter.embeddings.read(["a.txt"])
    matter.unlock(file, "sesame")
    [stored] = matter.embeddings.read(["a.txt"])
    assert stored.cipher.open(stored.body) == VECTORS
    assert matter.index.quote("a.txt", 6, 15).text == "paragraph"


def test_a_quote_can_span_paragraphs(matter):
    embedded(matter)
    assert matter.index.quote("a.txt", 16, 41).text == "here.  Second one.  Third"
