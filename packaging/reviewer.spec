# The application for all three systems. build.py runs this, and wraps the result in an installer.
import os
import sys
from pathlib import Path

from PyInstaller.building.datastruct import normalize_toc
from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)
import contents
import notices

work = Path(workpath)
analysis = Analysis(
    ["launch.py"],
    hiddenimports=contents.libraries(),
    excludes=contents.left_out(),
    # transformers and peft look up the versions of what is installed.
    datas=[each for name in ("torch", "transformers", "peft", "accelerate", "onnx") for each in copy_metadata(name)],
    module_collection_mode={"peft": "pyz+py"},
)
files = contents.kept(analysis.binaries + analysis.datas)
licences = work / "Licences.txt"
licences.write_text(notices.licences(source for _, source, _ in analysis.pure + files), encoding="utf-8")
files = normalize_toc([*files, *contents.application(work), ("reviewer/resources/Licences.txt", str(licences), "DATA")])

code = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(contents.draw_icon(work / "reviewer.png"))


def program(name, **options):
    # X utf8: libraries that open a text file without naming its encoding then read it alike everywhere.
    switches = [("X utf8", None, "OPTION")]
    return EXE(code, analysis.scripts, switches, exclude_binaries=True, name=name, icon=icon, upx=False, **options)


if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as v

    numbers = (*map(int, contents.VERSION.split(".")), 0)
    words = {"FileDescription": "Reviewer", "ProductName": "Reviewer", "ProductVersion": contents.VERSION}
    about = v.VSVersionInfo(
        v.FixedFileInfo(numbers, numbers),
        [
            v.StringFileInfo([v.StringTable("040904B0", [v.StringStruct(*each) for each in words.items()])]),
            v.VarFileInfo([v.VarStruct("Translation", [0x409, 1200])]),
        ],
    )
    # PyInstaller's own box for a failed start would show the error's message, which can quote a contract.
    programs = [
        program("reviewer", version=about),
        program("reviewerw", version=about, console=False, disable_windowed_traceback=True),
    ]
elif sys.platform == "darwin":
    # With an identity, PyInstaller signs every library and the bundle for the hardened runtime.
    programs = [program("reviewer", console=False, codesign_identity=os.environ.get("MACOS_IDENTITY") or None)]
else:
    programs = [program("reviewer")]

folder = COLLECT(*programs, files, name="reviewer", upx=False)

if sys.platform == "darwin":
    matter = "org.reviewer.matter"
    contracts = ["com.adobe.pdf", "org.openxmlformats.wordprocessingml.document", "com.microsoft.word.doc"]
    BUNDLE(
        folder,
        name="Reviewer.app",
        icon=icon,
        version=contents.VERSION,
        bundle_identifier="org.reviewer.Reviewer",
        info_plist={
            "CFBundleVersion": contents.VERSION,
            "LSMinimumSystemVersion": "14.4",
            "NSPrincipalClass": "NSApplication",
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": matter,
                    "UTTypeDescription": "Reviewer matter",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["reviewer", "reviewer-share"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": name, "LSItemContentTypes": types, "CFBundleTypeRole": role, "LSHandlerRank": rank}
                for name, types, role, rank in (
                    ("Reviewer matter", [matter], "Editor", "Owner"),
                    ("Contract", contracts, "Viewer", "Alternate"),
                )
            ],
        },
    )
