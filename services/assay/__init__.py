"""Assay's Python API. What `__all__` names is public, and no module under this package is."""

from typing import TYPE_CHECKING

from assay_languages.errors import AssayError, InputError, ServiceError, SetupError

__all__ = [
    "AssayError",
    "AsyncClient",
    "Client",
    "Credentials",
    "InputError",
    "ServiceError",
    "SetupError",
    "TrlReward",
    "verl_reward",
]

if TYPE_CHECKING:
    from assay.api.clients import AsyncClient, Client
    from assay.api.rewards import TrlReward, verl_reward
    from assay.rpc.credentials import Credentials
else:
    # Every command passes through here, and most need neither gRPC nor the grammars.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'assay' has no attribute {name!r}")
        from assay.api import clients, rewards
        from assay.rpc import credentials

        return (vars(clients) | vars(rewards) | vars(credentials))[name]

    def __dir__() -> list[str]:
        return __all__
