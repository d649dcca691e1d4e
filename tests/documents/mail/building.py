"""Builds e-mails, as .eml and as Outlook's .msg."""

import struct
from email.message import EmailMessage

_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def eml(body="See attached.", attached=(), html=None, subject="Supply terms"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Park <zoe@acme.example>", subject
    message.set_content(body)
    if html:
        message.add_alternative(html, "html")
    for name, content, *content_id in attached:
        if isinstance(content, EmailMessage):
            message.add_attachment(content, filename=name)
        else:
            cid = f"<{content_id[0]}>" if content_id else None
            message.add_attachment(content, "application", "octet-stream", filename=name, cid=cid)
    return message


def msg_storage(fields, attached=(), offset=32):
    """`fields` are by property id. An attachment is a name with bytes, None or another storage."""
    storage, listed = {}, bytes(offset)
    for number, value in fields.items():
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        storage[f"__substg1.0_{number:04X}{kind:04X}"] = data
        listed += struct.pack("<HHIQ", kind, number, 6, len(data))
    for number, (name, content) in enumerate(attached):
        inner = msg_storage({0x3707: name} | ({0x3701: content} if type(content) is bytes else {}), offset=8)
        nested = {"__substg1.0_3701000D": content} if type(content) is dict else {}
        storage[f"__attach_version1.0_#{number:08X}"] = inner | nested
    return storage | {"__properties_version1.0": listed}


def compound_file(root):
    """Returns nested dicts as an OLE file. Each stream is under 4,096 bytes, and all under 50,000."""
    entries, small, small_table = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), _END][:count]
        return start if count else _END

    def add(name, content, sibling):
        entries.append(entry := [name, 2, sibling, _FREE, 0, 0])
        number = len(entries) - 1
        if isinstance(content, dict):
            entry[1] = 1
            for child in content.items():
                entry[3] = add(*child, entry[3])
        else:
            entry[4:] = chain(small_table, -(-len(content) // 64)), len(content)
            small.extend(content + bytes(-len(content) % 64))
        return number

    add("Root Entry", root, _FREE)
    table, sectors = [0xFFFFFFFD], bytearray()

    def store(data):
        sectors.extend(data + bytes(-len(data) % 512))
        return chain(table, -(-len(data) // 512))

    entries[0][1], entries[0][4:] = 5, (store(bytes(small)), len(small))
    small_start = store(struct.pack(f"<{len(small_table)}I", *small_table))
    directory = store(
        b"".join(
            struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, *rest)
            for name, kind, *rest in entries
        )
    )
    counts = (1, directory, 0, 4096, small_start, -(-len(small_table) // 128), _END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x9I", 62, 3, 0xFFFE, 9, 6, *counts)
    fat = struct.pack(f"<{len(table)}I", *table)
    return header.ljust(512, b"\xff") + fat.ljust(512, b"\xff") + bytes(sectors)
