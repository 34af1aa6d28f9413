"""Messages to and from the engine, in the form of support/message.h."""
import os
from typing import List, Sequence, Union

Field = Union[str, bytes]


def pack(fields: Sequence[Field]) -> bytes:
    parts = [field if isinstance(field, bytes) else field.encode('utf-8', 'surrogateescape') for field in fields]
    return (b'%d ' * len(parts) % tuple(map(len, parts)))[:-1] + b'\n' + b'\0'.join(parts) + b'\0'


class Channel:
    def __init__(self) -> None:
        for descriptor in 3, 4:
            os.set_inheritable(descriptor, False)
        self.incoming = open(3, 'rb')
        self.outgoing = open(4, 'wb', buffering=1 << 16)

    def send(self, *fields: Field) -> None:
        """It leaves with the next flush."""
        self.outgoing.write(pack(fields))

    def print(self, *fields: Field) -> None:
        """Adds a record for suites/lit to the task's output."""
        self.send('print', pack(fields))

    def receive(self) -> List[bytes]:
        self.outgoing.flush()
        sizes = self.incoming.readline().split()
        if not sizes:
            os._exit(0)
        return [self.incoming.read(int(size) + 1)[:-1] for size in sizes]

    def receive_words(self) -> List[str]:
        return [word.decode(errors='surrogateescape') for word in self.receive()]
