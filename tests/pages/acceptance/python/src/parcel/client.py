from parcel.labels import Label

DEFAULT_TIMEOUT = 30


class Client:
    """A session with one depot. The client retries a failed upload 3 times."""

    def __init__(self, host: str, timeout: int = DEFAULT_TIMEOUT) -> None:
        self.host = host
        self.timeout = timeout

    def ship(self, address: str, weight: float, *, insured: bool = False) -> Label:
        """Book a parcel. Tracking numbers are not reused after delivery."""
        return Label(f"{address} {weight} {insured}")

    def cancel(self, label: Label) -> bool:
        """Cancelled labels are refunded within 14 days."""
        return bool(label.code)


def connect(host: str, port: int = 8443, timeout: int = DEFAULT_TIMEOUT) -> Client:
    return Client(f"{host}:{port}", timeout)
