"""Running the store's blocking calls beside the event loop.

FastAPI would do this itself, but with a second trip to a thread for the answer, and at several times the cost of each.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_pool = ThreadPoolExecutor(64, "quoth-request")


def in_thread(call: Callable[P, R]) -> Callable[P, Awaitable[R]]:
    @wraps(call)
    async def awaited(*args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.get_running_loop().run_in_executor(_pool, partial(call, *args, **kwargs))

    return awaited
