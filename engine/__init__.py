"""Intonaco's engine: pictures in, pictures and figures out.

`__init__.pyi` lists its names, which load when first used.
"""

import lazy_loader

__version__ = "0.4.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
