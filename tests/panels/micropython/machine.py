"""MicroPython's `machine`, for the Unix port: pin and bus events go down a pipe to the test."""

import os
import struct
import time

_events = open(os.getenv("EVENTS"), "wb")  # noqa: PTH123, SIM115
_answers = open(os.getenv("ANSWERS"), "rb")  # noqa: PTH123, SIM115


def _emit(kind, number=0, data=b""):
    _events.write(struct.pack("<BIqH", ord(kind), number, time.ticks_us(), len(data)))
    _events.write(data)


def unique_id():
    return b"\x03\xc0unix"


class Pin:
    IN, OUT = 0, 1

    def __init__(self, number, mode=None, value=None):
        if number == 40:
            raise ValueError("invalid pin")
        self.number = number
        if value is not None:
            self.value(value)

    def value(self, level=None):
        if level is None:
            _emit("?", self.number)
            return _answers.read(1)[0]
        return _emit("=", self.number, bytes([level]))


class SPI:
    def __init__(self, bus, *, baudrate, polarity, phase, sck, mosi, miso=None):
        _emit("S", bus, bytes([sck.number, mosi.number, polarity, phase]))

    def write(self, data):
        _emit("W", 0, data)

    def read(self, count):
        _emit("R", count)
        return _answers.read(count)


class UART:
    def __init__(self, number, *, baudrate):
        _emit("U", baudrate)
