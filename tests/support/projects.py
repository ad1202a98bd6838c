"""Small projects, on disk or as a client would send them."""

from assay.projects.subject import subject_of
from assay.projects.tree import Tree


def encoded(files):
    """`files` is a mapping, or a list of empty files."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}


def write(folder, files):
    for path, content in encoded(files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def on_disk(folder, files, path, partner=""):
    write(folder, files)
    return subject_of(Tree(folder, {}), path, partner)


def sent(files, path, partner=""):
    return subject_of(Tree(None, encoded(files)), path, partner)


def pom(name, *, modules=(), needs=(), parent=""):
    def each(tag, names):
        return "".join(f"<{tag}><artifactId>{name}</artifactId></{tag}>" for name in names)

    listed = "".join(f"<module>{module}</module>" for module in modules)
    return (
        f"<project>{each('parent', filter(None, [parent]))}<artifactId>{name}</artifactId>"
        f"<modules>{listed}</modules><dependencies>{each('dependency', needs)}</dependencies>"
        "</project>"
    )
