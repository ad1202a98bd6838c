"""The default warden, whose children become the programs that they are told to."""

from assay_languages.sandbox.warden.serve import serve_programs

if __name__ == "__main__":
    serve_programs()
