"""Every exception that the package raises of its own."""


class ComityError(Exception):
    """The base of them all."""

    def __reduce__(self) -> tuple[object, ...]:
        # Lets those with fields of their own cross into another process.
        return Exception.__new__, (type(self), *self.args), self.__dict__


class StartError(ComityError):
    """The robot did not start. The message holds what it printed."""


class ConnectError(ComityError):
    """No robot could be reached, or several run and none was named."""


class ConnectionLostError(ComityError):
    """The robot went away, or this client was closed."""


class RefusedError(ComityError):
    """The robot did not take a frame or a token. `code` is the API's, such as `unusable` or `too_many`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ActionError(ComityError):
    """An action ended without success. `by` is the id of the request that took its place, if one did."""

    _outcome = "ended"

    def __init__(self, request: str, reason: str, detail: str | None = None, by: str | None = None) -> None:
        cause = f": {detail}" if detail else f" by {by}" if by else ""
        super().__init__(f"{request} {self._outcome} ({reason}){cause}")
        self.request = request
        self.reason = reason
        self.detail = detail
        self.by = by


class ActionFailedError(ActionError):
    """The robot could not do it."""

    _outcome = "failed"


class ActionInterruptedError(ActionError):
    """A stronger request or a stop ended it."""

    _outcome = "was interrupted"


class ActionCancelledError(ActionError):
    """Someone cancelled it."""

    _outcome = "was cancelled"


class ActionTimeoutError(ActionError):
    """The request's own `timeout` ran out, and the robot ended it."""

    _outcome = "timed out"


class NotReachedError(ComityError):
    """The action succeeded without the sync point or word that was waited for."""


class WaitTimeoutError(ComityError, TimeoutError):
    """A wait ran out of time. The action, or the stream of events, goes on."""


class EventsLostError(ComityError):
    """An iterator was not read, and its `count` oldest events were dropped. It can be read on."""

    def __init__(self, count: int) -> None:
        super().__init__(f"{count} events were dropped, because they were not read in time")
        self.count = count
