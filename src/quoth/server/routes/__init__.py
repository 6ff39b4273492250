"""The /v1 routes: each is one call on the store as the request's token may use it.

Names travel in the query string or the body, never in the path, since they may hold any character. Content and
queries travel only in bodies.
"""

from quoth.server.routes import memories, messages, org, spaces

ROUTERS = (messages.router, memories.router, spaces.router, org.router)
