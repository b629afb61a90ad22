"""A made-up delivery client, for the page beside it to describe."""

from parcel.client import Client, connect
from parcel.labels import Label, render_label

__all__ = ["Client", "Label", "connect", "render_label"]
