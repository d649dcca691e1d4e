"""Rewrites a Word file without what cannot be seen on its pages, or only without its redacted words."""

import io
import posixpath
import zipfile
from collections import defaultdict

from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.bindings import BOUND_VALUE
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import Allowance, links_part, parse
from reviewer.documents.word.xml_names import OFF, Element, W, child, local_name
from reviewer.export.copies import removals as kinds
from reviewer.export.copies.removals import Removals, Stripped
from reviewer.export.copies.word_fields import CHOICES, remove, strip_fields, unwrap
from reviewer.export.copies.word_parts import CONTENT_TYPES
from reviewer.export.copies.word_pictures import blank_cropped, crops_in, least_crop

_UNMERGED = (
    "It has another file merged into it, which cannot be checked for hidden content. "
    "Open it in Word, save it, and add it again."
)
_CROPPED = (
    "A drawing is cropped, and the part that was cut off is still in the copy. "
    "To delete that part, use Compress Pictures in Word."
)
_UNUSED = "headers, footers, notes or pictures that no page shows"
_STORIES = ("header", "footer", "footnotes", "endnotes")
# A part stays only if it is of one of these kinds, or if something that stays refers to it by its id.
_NEEDED = {"officeDocument", "styles", "numbering", "settings", "webSettings", "fontTable", "theme"}
_NEEDED |= {"footnotes", "endnotes", "diagramDrawing", "chartStyle", "chartColorStyle", "themeOverride"}
_NAMED_PARTS = {
    **dict.fromkeys(("core-properties", "extended-properties", "custom-properties"), kinds.PROPERTIES),
    **dict.fromkeys(("oleObject", "package", "control"), "embedded files, whose pictures stay on the page"),
    **dict.fromkeys(("header", "footer", "image"), _UNUSED),
    **dict.fromkeys(("comments", "commentsExtended", "commentsIds", "commentsExtensible"), kinds.COMMENTS),
    **dict.fromkeys(("attachedTemplate", "hyperlink"), "links to files"),
    "thumbnail": "page previews",
    "glossaryDocument": "stored wording (building blocks)",
    "vbaProject": "macros",
    "origin": kinds.SIGNATURE,
}
_COMMENT_MARKS = ("commentRangeStart", "commentRangeEnd", "commentReference")
_SETTINGS = {
    "docVars",
    "rsids",
    "attachedTemplate",
    "mailMerge",
    "saveThroughXslt",
    "attachedSchema",
    "docId",
}
_SETTINGS |= {"revisionView", "schemaLibrary"}  # The first could hide tracked changes from whoever checks.
_BEHIND_CONTROLS = ("dataBinding", "placeholder", "alias", "tag")
_BEHIND_PICTURES = ("OLEObject", "objectEmbed", "objectLink", "externalData", "control", "printerSettings")
_DESCRIBED = {"docPr", "cNvPr", "shape", "rect", "group", "imagedata", "hyperlink"}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_TEXT = ("t", "delText")
_NOT_CONTENT = {"rPr", "fldChar", "instrText", "delInstrText", "tab", "br", "cr", "lastRenderedPageBreak"}


def strip_word(data: bytes) -> Stripped:
    """Returns the file with nothing but what its pages show, tracked changes included. Raises Unreadable."""
    stripper = _WordStripper(data)
    stripper.strip_unseen_runs(only_redacted=False)
    stripper.strip_markup()
    parts = stripper.needed_parts()
    stripper.strip_cropped_edges(parts)
    return stripper.result(parts)


def strip_redacted(data: bytes) -> Stripped:
    """Returns the file without its blacked-out words, or unchanged if it has none."""
    stripper = _WordStripper(data)
    stripper.strip_unseen_runs(only_redacted=True)
    if stripper.redacted_a_bound_value:  # Its words are also in the file's data, which Word would put back.
        return strip_word(data)
    return stripper.result(None) if stripper.removals else Stripped(data)


class _WordStripper:
    def __init__(self, data: bytes) -> None:
        self._data, self._file = data, WordFile(data, Allowance(), keep=True)
        self._package, self._main = self._file.package, self._file.main
        self._shown = {trace.element for trace in Composition(self._file.read()).traces}
        self._package.allowance = Allowance()
        self._trees: dict[str, Element] = {}  # Parsed afresh, since the reader tidies its own.
        links = self._package.links(self._main).values()
        stories = [self._main, *(x.part for x in links if x.kind in _STORIES and x.part in self._package)]
        self._stories = list(dict.fromkeys(stories))
        self._w = "{" + etree.QName(self._open(self._main)).namespace + "}"
        self._pictures: dict[str, bytes] = {}  # Those that have changed.
        self._notes: dict[str, None] = {}
        self.removals = Removals()
        self.redacted_a_bound_value = False

    def _open(self, part: str) -> Element:
        if part not in self._trees:
            self._trees[part] = parse(self._package.read(part))
        return self._trees[part]

    def _linked(self, kind: str) -> list[Element]:
        part = self._package.linked(self._main, kind)
        return [] if part is None else list(self._open(part))

    def strip_unseen_runs(self, only_redacted: bool) -> None:
        for part in self._stories:
            read = (self._package.trees or {}).get(part)
            read = self._package.xml(part) if read is None else read
            twins = dict(zip(read.iter(), self._open(part).iter(), strict=True))
            if not only_redacted:
                self._write_bound_values(read, twins)
            for run in read.iter(W + "r"):
                if self._file.is_unseen(run) or (part == self._main and self._is_merged_away(run)):
                    if self._file.is_redacted(run):
                        self._black_out(twins[run])
                        self.redacted_a_bound_value |= any(map(_is_bound, run.iterancestors(W + "sdt")))
                    elif not only_redacted:
                        self._empty(twins[run], leave_gap=self._takes_up_room(run))

    def _write_bound_values(self, read: Element, twins: dict[Element, Element]) -> None:
        """Copies the value of each bound control into it, since the part that holds it is removed."""
        for control in filter(_is_bound, read.iter(W + "sdt")):
            self._file.show_control(control)
            for element in control.iter():
                if element.tag == W + "t" and twins[element].text != element.text:
                    twins[element].text = element.text
                elif value := element.get(BOUND_VALUE):
                    run = etree.SubElement(twins[element], self._w + "r")
                    etree.SubElement(run, self._w + "t").text = value
                elif local_name(element) == "checked":
                    twins[element].attrib.update(element.attrib)

    def _is_merged_away(self, run: Element) -> bool:
        """Returns whether a cell is merged into another, so that Word does not show its content."""
        texts = [text for text in run.iterchildren(W + "t") if (text.text or "").strip()]
        if not texts or not self._shown.isdisjoint(texts):
            return False
        merges = (x for cell in run.iterancestors(W + "tc") for x in cell.iterfind(f"{W}tcPr/*"))
        return any(x.tag in (W + "vMerge", W + "hMerge") and x.get(W + "val") != "restart" for x in merges)

    def _black_out(self, run: Element) -> None:
        """Replaces blacked-out words with a bar of about their length."""
        for text in run.iterchildren(*(self._w + name for name in _TEXT)):
            if (text.text or "").strip("_ \xa0"):
                text.text = "_" * len(text.text)
                self.removals.add(kinds.REDACTED)

    def _takes_up_room(self, run: Element) -> bool:
        """Returns whether unseen words keep their neighbours apart, as invisible but not hidden ones do."""
        styles, paragraph = self._file.styles, next(run.iterancestors(W + "p"), None)
        return not styles.look(
            styles.layout(child(paragraph, W + "pPr"))["style"], child(run, W + "rPr")
        ).hidden

    def _empty(self, run: Element, leave_gap: bool) -> None:
        words = _words_of(run)
        for each in list(run):
            is_space = local_name(each) in _TEXT and not words.strip()
            if local_name(each) not in _NOT_CONTENT and not is_space:
                remove(each)
                self.removals.add(kinds.HIDDEN_TEXT, words)
                if leave_gap and each.tag == self._w + "t":
                    etree.SubElement(run, each.tag, {_SPACE: "preserve"}).text = " "

    def strip_markup(self) -> None:
        for comment in self._linked("comments"):
            self.removals.add(kinds.COMMENTS, _words_of(comment))
        self._strip_unshown_margins()
        self._strip_uncited_notes()
        for part in self._stories:
            self._strip_story(self._open(part))
        for setting in self._linked("settings"):
            if local_name(setting) == "docVars":
                for variable in setting:
                    self.removals.add("document variables", variable.get(self._w + "name", ""))
            if local_name(setting) in _SETTINGS:
                remove(setting)

    def _strip_story(self, root: Element) -> None:
        w = self._w
        if next(root.iter(w + "altChunk", w + "subDoc"), None) is not None:
            raise Unreadable(_UNMERGED)
        strip_fields(root, w, self.removals)
        for element in list(root.iter()):
            name = local_name(element)
            if name in _COMMENT_MARKS:
                remove(element)
            elif name in ("smartTag", "customXml"):
                unwrap(element)
            elif name == "sdt":
                self._strip_control(element)
            elif _is_hidden_drawing(element):
                self.removals.add(kinds.HIDDEN_DRAWINGS, _words_of(element))
                drawing = next(element.iterancestors(w + "drawing"), None) if name == "docPr" else None
                remove(element if drawing is None else drawing)
            for key in list(element.attrib):
                short = key.rpartition("}")[2]
                if name in _DESCRIBED and short in ("descr", "title", "alt", "tooltip"):
                    if description := element.attrib.pop(key):
                        self.removals.add("descriptions of pictures and links", description)
                elif short.startswith("rsid") or short == "gfxdata":  # The latter is a shape's second copy.
                    del element.attrib[key]

    def _strip_control(self, control: Element) -> None:
        shown = _words_of(control).strip()
        for setting in control.findall("{*}sdtPr/*"):
            if local_name(setting) in _BEHIND_CONTROLS:
                remove(setting)
            elif local_name(setting) in ("dropDownList", "comboBox"):
                setting.attrib.clear()
                for item in list(setting):
                    if (
                        label := item.get(self._w + "displayText") or item.get(self._w + "value", "")
                    ) == shown:
                        item.set(self._w + "value", label)
                    else:
                        self.removals.add(CHOICES, label)
                        remove(item)

    def _strip_unshown_margins(self) -> None:
        """Removes first-page and even-page headers and footers that are switched off."""
        w = self._w
        even = any(
            x.tag == w + "evenAndOddHeaders" and x.get(w + "val") not in OFF for x in self._linked("settings")
        )
        unshown: set[Element] = set()
        first: dict[str, Element] = {}  # A section with none of its own uses those of the one before.
        for section in self._open(self._main).iter(w + "sectPr"):
            for reference in section.iterchildren(w + "headerReference", w + "footerReference"):
                if (kind := reference.get(w + "type")) == "first":
                    first[reference.tag] = reference
                if kind == "first" or (kind == "even" and not even):
                    unshown.add(reference)
            if any(x.get(w + "val") not in OFF for x in section.iterchildren(w + "titlePg")):
                unshown -= set(first.values())
        for reference in unshown:
            remove(reference)

    def _strip_uncited_notes(self) -> None:
        w = self._w
        for kind in ("footnote", "endnote"):
            cited = {mark.get(w + "id") for mark in self._open(self._main).iter(f"{w}{kind}Reference")}
            for note in self._linked(kind + "s"):
                if note.get(w + "type", "normal") == "normal" and note.get(w + "id") not in cited:
                    self.removals.add(_UNUSED, _words_of(note))
                    remove(note)

    def needed_parts(self) -> set[str]:
        """Returns the parts that the pages need, and cuts the links to all others."""
        needed, waiting = {CONTENT_TYPES.lower()}, [""]
        while waiting:
            if (listing := links_part(part := waiting.pop())) not in self._package:
                continue
            needed.add(listing)
            used, inside = self._ids_used_in(part), self._package.links(part)
            for link in list(self._open(listing)):
                kind, target = link.get("Type", "").rpartition("/")[2], inside.get(link.get("Id"))
                if kind not in _NEEDED and link.get("Id") not in used:
                    remove(link)
                    self.removals.add(_NAMED_PARTS.get(kind, kinds.PRIVATE_DATA))
                elif target and target.part in self._package and target.part not in needed:
                    needed.add(target.part)
                    waiting.append(target.part)
        needed.add(self._main)
        listings = [""] + [part for part in self._package if links_part(part) in self._package]
        linked = {link.part for part in listings for link in self._package.links(part).values()}
        for part in set(self._package) - needed - linked:
            if not self._package.name(part).endswith(("/", ".rels")):
                self.removals.add("unused parts of the file")
        if CONTENT_TYPES.lower() in self._package:
            names = {f"/{self._package.name(part)}".lower() for part in needed} | {f"/{x}" for x in needed}
            for entry in list(self._open(CONTENT_TYPES.lower())):
                if local_name(entry) == "Override" and entry.get("PartName", "").lower() not in names:
                    remove(entry)
        return needed

    def _ids_used_in(self, part: str) -> set[str]:
        if posixpath.splitext(part)[1] != ".xml":
            return set()
        root = self._open(part)
        for element in list(root.iter(*(f"{{*}}{name}" for name in _BEHIND_PICTURES))):
            remove(element)
        to_files = {
            link.get("Id")
            for link in self._open(links_part(part))
            if link.get("Type", "").endswith("/hyperlink")
            and link.get("Target", "").lower().startswith("file:")
        }
        for link in list(root.iter(self._w + "hyperlink")):
            if not to_files.isdisjoint(link.values()):
                unwrap(link)
        return {
            value
            for element in root.iter()
            for key, value in element.items()
            if "/relationships}" in key or key.lower().endswith("relid")
        }

    def strip_cropped_edges(self, parts: set[str]) -> None:
        crops = defaultdict(list)
        for part in parts & self._trees.keys():
            for name, crop in crops_in(self._trees[part]):
                if (link := self._package.links(part).get(name)) and link.part in self._package:
                    crops[link.part].append(crop)
        for picture, uses in crops.items():
            if any(crop := least_crop(uses)):
                if blanked := blank_cropped(self._package.read(picture), crop):
                    self._pictures[picture] = blanked
                    self.removals.add(kinds.PICTURE_PARTS)
                else:
                    self._notes[_CROPPED] = None

    def result(self, parts: set[str] | None) -> Stripped:
        """Zips those parts, or with None every part."""
        copy = io.BytesIO()
        self._package.allowance = Allowance()
        with zipfile.ZipFile(copy, "w") as archive:
            for part in self._package:
                if parts is None or part in parts:
                    entry = zipfile.ZipInfo(self._package.name(part))
                    archive.writestr(entry, self._content(part), zipfile.ZIP_DEFLATED)
        signed = bool(self._package.linked("", "origin"))
        return Stripped(copy.getvalue(), self.removals, tuple(self._notes), broke_signature=signed)

    def _content(self, part: str) -> bytes:
        if part in self._trees:
            return etree.tostring(self._trees[part], encoding="UTF-8", standalone=True)
        return self._pictures.get(part) or self._package.read(part)


def _words_of(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t", "{*}delText"))


def _is_bound(control: Element) -> bool:
    return control.find("{*}sdtPr/{*}dataBinding") is not None


def _is_hidden_drawing(element: Element) -> bool:
    if local_name(element) == "docPr":
        return element.get("hidden") in ("1", "true")
    return "visibility:hidden" in element.get("style", "").replace(" ", "") and bool(_words_of(element))
