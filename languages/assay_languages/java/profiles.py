"""Decides which of a pom's profiles `mvn test` would activate, given no options."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from xml.etree.ElementTree import Element

_RANGE = re.compile(r"[\[(]\s*(?:1\.)?(\d*)[^,]*,\s*(?:1\.)?(\d*)[^\])]*[\])]?")
_ALWAYS_SET = ("user.home", "user.dir", "user.name", "java.", "os.", "maven.home", "env.PATH")
_BASE_FOLDER = re.compile(r"^\$\{(project\.)?basedir\}/")


@dataclass(frozen=True)
class Surroundings:
    java: int
    """The JDK's version, or 0 to leave out the profiles that depend on it."""
    folder: str
    paths: Collection[str]

    def active_profiles(self, project: Element) -> list[Element]:
        """The last comes first, since it wins."""
        profiles = project.findall("profiles/profile")[::-1]
        by_default = "activation/activeByDefault"
        return [each for each in profiles if self._activates(each)] or [
            each for each in profiles if each.findtext(by_default, "").strip() == "true"
        ]

    def _activates(self, profile: Element) -> bool:
        conditions = [c for c in profile.iterfind("activation/*") if c.tag != "activeByDefault"]
        return bool(conditions) and all(map(self._holds, conditions))

    def _holds(self, condition: Element) -> bool:
        given = {each.tag: (each.text or "").strip() for each in condition}
        match condition.tag:
            case "jdk":
                return bool(self.java) and self._is_java((condition.text or "").strip())
            case "file" if "exists" in given:
                return self._exists(given["exists"])
            case "file":
                return not self._exists(given.get("missing", ""))
            case "property":
                name, value = given.get("name", ""), given.get("value")
                is_set = not value and name.lstrip("!").startswith(_ALWAYS_SET)
                return is_set != (value or name).startswith("!")
            case "os":
                return all(
                    (value.lower().lstrip("!") in ("unix", "linux")) != value.startswith("!")
                    for value in given.values()
                )
        return False

    def _is_java(self, wanted: str) -> bool:
        if found := _RANGE.match(wanted):
            # A JDK's full version, such as 17.0.2, lies above the bound 17.
            return int(found[1] or 0) <= self.java < int(found[2] or self.java + 1)
        return str(self.java).startswith(wanted.lstrip("!")) != wanted.startswith("!")

    def _exists(self, written: str) -> bool:
        path = posixpath.normpath(posixpath.join(self.folder, _BASE_FOLDER.sub("", written)))
        return any(f"{each}/".startswith(f"{path}/") for each in self.paths)
