"""A running service, and tiny projects to send to it."""

from contextlib import asynccontextmanager

import grpc

from assay.rpc.listener import Listener
from assay.rpc.transport import CHANNEL_OPTIONS
from assay.service.lifecycle import serving
from assay_proto.enums import name_of
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub

SIGN = {
    "python": {
        "sign.py": "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n",
        "test_sign.py": "from sign import sign\n\n\ndef test_plus():\n    assert sign(5) == 1\n",
    },
    "java": {
        "src/main/java/m/Sign.java": "package m;\n\nclass Sign {\n    static int sign(int n) {\n"
        "        if (n < 0) {\n            return -1;\n        }\n        return 1;\n    }\n}\n",
        "src/test/java/m/SignTest.java": "package m;\n\nimport org.junit.jupiter.api.Test;\n"
        "import static org.junit.jupiter.api.Assertions.assertEquals;\n\nclass SignTest {\n"
        "    @Test\n    void plus() {\n        assertEquals(1, Sign.sign(5));\n    }\n}\n",
    },
    "go": {
        "sign.go": "package m\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\treturn -1\n\t}\n"
        "\treturn 1\n}\n",
        "sign_test.go": 'package m\n\nimport "testing"\n\nfunc TestPlus(t *testing.T) {\n'
        '\tif Sign(5) != 1 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
        "go.mod": "module m\n\ngo 1.22\n",
    },
}
"""The source comes first, and then its tests."""


def project(files, folder=""):
    sent = {path: pb.File(text=text) for path, text in files.items()}
    return pb.Project(folder=str(folder), files=sent)


class Served:
    def __init__(self, address, channel, folder):
        self.address = address
        self.channel = channel
        self.stub = AssayServiceStub(channel)
        self.folder = folder
        """The one that it may read."""

    def begin(self, files, *stages, path=None, folder="", **fields):
        """Checks the first file, unless given a path."""
        request = pb.CheckRequest(
            project=project(files, folder),
            path=path or next(iter(files)),
            stages=[f"STAGE_{stage.upper()}" for stage in stages],
            **fields,
        )
        return self.stub.Check(request)

    async def check(self, *arguments, **fields):
        """The replies by their stages' names, in the order in which they came."""
        return {
            name_of(pb.Stage, reply.stage): reply
            async for reply in self.begin(*arguments, **fields)
        }

    async def rank(self, files, *candidates, **fields):
        request = pb.RankRequest(
            project=project(files), path=next(iter(files)), candidates=candidates, **fields
        )
        return await self.stub.Rank(request)


@asynccontextmanager
async def open_service(scratch, jobs=1):
    (folder := scratch / "allowed").mkdir()
    options = {"allowed": [folder], "jobs": jobs, "sandbox": True, "log": scratch / "log"}
    async with (
        serving(Listener("127.0.0.1:0"), **options) as address,
        grpc.aio.insecure_channel(address, CHANNEL_OPTIONS) as channel,
    ):
        yield Served(address, channel, folder)
