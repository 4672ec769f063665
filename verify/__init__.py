"""The judgement and its presentation: claims, the gate, the report and the commands.

The public names are those of ``__init__.pyi``. Each loads on first use, so commands start fast.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
