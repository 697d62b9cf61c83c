import plistlib
from pathlib import Path

from viewer.desktop.association import macos

PACKAGING = Path(__file__).parents[2] / "packaging"


def test_the_macos_bundle_offers_the_four_types_and_claims_no_default():
    types = plistlib.loads((PACKAGING / "macos/Info.plist").read_bytes())["CFBundleDocumentTypes"]
    listed = {
        name for kind in types for key in ("LSItemContentTypes", "CFBundleTypeExtensions") for name in kind.get(key, ())
    }
    assert {macos.LOG_TYPE, "public.plain-text", "out", "err"} <= listed
    assert {kind["LSHandlerRank"] for kind in types} <= {"Alternate", "None"}
