"""A CA of the test's own, and files signed by it."""

import trustme


class Authority:
    def __init__(self, folder):
        folder.mkdir()
        self._folder = folder
        self._ca = trustme.CA()
        self.file = folder / "ca.pem"
        self._ca.cert_pem.write_to_path(self.file)

    def issue(self, name="127.0.0.1"):
        """The options tls_cert and tls_key."""
        issued = self._ca.issue_cert(name)
        cert, key = self._folder / f"{name}.pem", self._folder / f"{name}.key"
        issued.cert_chain_pems[0].write_to_path(cert)
        issued.private_key_pem.write_to_path(key)
        return {"tls_cert": cert, "tls_key": key}


def as_flags(**options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
