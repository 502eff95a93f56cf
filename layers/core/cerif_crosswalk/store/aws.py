"""AWS clients, and their faults as our errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config
from urllib3.exceptions import SSLError

from cerif_crosswalk.errors import CrosswalkError, TransientError, UserError

_CONFIG = Config(
    retries={"mode": "standard", "total_max_attempts": 5},
    max_pool_connections=20,
    # TLS guards the transfer, and what one step writes for another carries a checksum of our own.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_PASSING_CODES = frozenset(
    {"ConditionalRequestConflict", "RequestTimeout", "SlowDown", "Throttling", "ThrottlingException"}
)
# botocore lets urllib3's SSLError through while a body is being read.
_BROKEN_CONNECTIONS = (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError, SSLError)


@cache
def client(service: str) -> Any:
    """One client a service for the process. `client.cache_clear()` forgets them."""
    return boto3.client(service, config=_CONFIG)  # type: ignore[call-overload]


def error_code(error: exceptions.ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


@contextmanager
def aws_faults(doing: str) -> Iterator[None]:
    """Raises TransientError for a fault that may pass, and CrosswalkError for any other."""
    try:
        yield
    except exceptions.ClientError as error:
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        passing = status >= 500 or status == 429 or error_code(error) in _PASSING_CODES
        raise (TransientError if passing else CrosswalkError)(f"Could not {doing}: {error}") from error
    except _BROKEN_CONNECTIONS as error:
        raise TransientError(f"Could not {doing}: {error}") from error
    except (exceptions.NoCredentialsError, exceptions.NoRegionError, exceptions.ProfileNotFound) as error:
        advice = "Sign in to AWS, and set AWS_PROFILE to a profile that has a region, or AWS_DEFAULT_REGION."
        raise UserError(f"Could not {doing}: {str(error).rstrip('.')}. {advice}") from error
    except exceptions.BotoCoreError as error:
        raise CrosswalkError(f"Could not {doing}: {error}") from error
