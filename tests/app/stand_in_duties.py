"""Duties for a child process that need no window and load nothing."""

import os
import time

from vrcanvas.app.process_messages import ClosedByUser
from vrcanvas.errors import UserError


def hang(attachment, allowance):
    """In its first frame, as a graphics driver might, or a title bar that is held."""
    attachment.count_frame()
    attachment.allow(allowance, patience=0.5)
    time.sleep(600)


def close(attachment):
    attachment.pipe.tell(ClosedByUser())


def run_engine(attachment, order):
    if order.venue:
        raise UserError(order.venue)
    os._exit(1)
