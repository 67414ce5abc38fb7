"""Well-known mixtures, under the parameters by which they are known."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

from priorscope.arrays import Array
from priorscope.kernels.moments import Source
from priorscope.priors.base import Prior
from priorscope.priors.compound import Compound


class Named(Compound):
    """A family, in any dimension, that is spelt out in others. It gives only `expanded`."""

    @abstractmethod
    def expanded(self) -> Prior:
        """The same law, spelt out."""

    @cached_property
    def _expansion(self) -> Prior:
        return self.expanded()

    @cached_property
    def dimension(self) -> int:
        return self._expansion.dimension

    def parts(self) -> Iterator[tuple[float, Prior]]:
        return self._expansion.parts()

    def source(self) -> Source:
        return self._expansion.source()

    def shifted(self, offset: Array) -> Prior:
        return self._expansion.shifted(offset)

    def mirrored(self) -> Prior:
        return self._expansion.mirrored()
