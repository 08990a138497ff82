"""A Python network as the guide of a search in the library."""

import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patience_gym._core import Observation, observation_kind
from patience_gym._library import Handle, Memory

Network = Callable[[Any], Any]
"""It gives a score for each of a batch of observations; the higher, the better the position."""


class Guide:
    """A network, or None for no guide, with the observation that it reads."""

    def __init__(self, network: Network | None, observation: Observation | None) -> None:
        if network is None and observation is not None:
            raise ValueError("observation says what a network reads, but no network is given")
        if network is not None and not callable(network):
            raise TypeError(f"network must be callable, not a {type(network).__name__}")
        kind, in_dict = observation_kind(observation or getattr(network, "observation", "cards"))
        if in_dict:
            raise ValueError("a network values positions, and is shown no mask: name no dict")
        self.network, reads = network, "" if network is None else kind
        self.settings = {"network": reads, "network_ways": getattr(network, "ways", 0)}

    def finish(self, answer: dict[str, Any]) -> Any:
        """Returns an operation's result, given its first answer, and scores what it shows."""
        if "result" in answer:
            return answer["result"]
        with closing(Handle(answer)) as relay:
            while "result" not in answer:
                observations = relay.empty(answer["count"])
                relay.call("show", Memory().lend(observations=observations))
                scores = self._scores(observations)
                relay.call("tell", Memory().lend(values=scores))
                answer = relay.call("next")
        return answer["result"]

    def _scores(self, observations: NDArray[Any]) -> NDArray[np.float32]:
        network: Any = self.network
        torch, n = sys.modules.get("torch"), len(observations)
        if torch and isinstance(network, torch.nn.Module):
            device = next((p.device for p in network.parameters()), "cpu")
            with torch.no_grad():
                output = network(torch.as_tensor(observations, device=device))
        else:
            output = network(observations)
        if torch and isinstance(output, torch.Tensor):
            output = output.detach().float().cpu()
        scores = None if isinstance(output, tuple) else np.asarray(output)
        if scores is None or scores.dtype.kind not in "fiub":
            raise TypeError(f"the network must return an array of numbers, not {output!r:.60}")
        if scores.shape not in ((n,), (n, 1)):
            raise ValueError(
                f"the network must return the shape ({n},) for {n} positions, not {scores.shape}"
            )
        return np.ascontiguousarray(scores, np.float32)
