"""What analyzers and their clients must agree on, beyond the proto."""

from assay_languages.limits import MAX_TASK_BYTES, MIB

REQUEST_ID_KEY = "x-request-id"
# gRPC itself gives RESOURCE_EXHAUSTED for a message that is too large, which no pause mends.
QUEUE_FULL_TRAILER = ("x-queue-full", "true")

# A task and an answer fit with room to spare, and so does a result with very many tests.
_MAX_REQUEST_BYTES = MAX_TASK_BYTES + 4 * MIB
_MAX_RESPONSE_BYTES = 128 * MIB

CHANNEL_OPTIONS = (
    ("grpc.max_send_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_receive_message_length", _MAX_RESPONSE_BYTES),
)
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_send_message_length", _MAX_RESPONSE_BYTES),
    # Otherwise a second server on the same port would silently take half of the calls.
    ("grpc.so_reuseport", 0),
)
