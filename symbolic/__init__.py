"""The mathematics: divergences, bounds, derivations, the prover and exact finite models.

The public names are those of ``__init__.pyi``. Each loads on first use, so commands start fast.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
