"""Whether the MCP tools can be served."""

from importlib.metadata import PackageNotFoundError, version


def has_mcp() -> bool:
    """Another package, such as CrewAI, may have installed version 1 of the SDK, whose server is a different one."""
    try:
        return int(version("mcp").partition(".")[0]) >= 2
    except PackageNotFoundError:
        return False
