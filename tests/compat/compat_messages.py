"""Protobuf messages as plain data, read and written as one release's descriptors would have it."""
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory  # type: ignore[import]

from support.harness import ROOT

# Fields 1000 to 1003, one of each wire type, stand for whatever a later version adds.
FROM_THE_FUTURE = bytes.fromhex("c03e07" "ca3e036e6577" "d53e01020304" "d93e0102030405060708")
# Other bytes are text, but for a `view`, which is an encoded message.
IN_HEX = ("seed", "seed_hash", "rules_hash")


def compile_descriptors(protos: Path, output: Path) -> Path:
    subprocess.run(["protoc", f"-I{protos}", f"--descriptor_set_out={output}",
                    *sorted(protos.glob("*.proto"))], check=True)
    return output


def read_descriptors(path: Path) -> Any:
    return descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes())


def classes_in(descriptors: Path, file_name: str) -> Any:
    # Each set of descriptors needs a pool of its own, as the names in them are the same.
    factory = message_factory.MessageFactory()
    for file in read_descriptors(descriptors).file:
        factory.pool.Add(file)
    return factory.GetMessages([file_name])


@functools.cache
def view_class() -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        descriptors = compile_descriptors(ROOT / "proto", Path(scratch, "descriptors"))
        return classes_in(descriptors, "view.proto")["meadow.View"]


def plain(value: Any) -> Any:
    """A message as a dict that has its default values too, but not its absent parts."""
    if isinstance(value, bytes):
        return value.decode()
    if not hasattr(value, "DESCRIPTOR"):
        return value
    fields = {}
    for field in value.DESCRIPTOR.fields:
        content = getattr(value, field.name)
        if field.label == field.LABEL_REPEATED:
            fields[field.name] = [plain(item) for item in content]
        elif field.name in IN_HEX:
            fields[field.name] = content.hex()
        elif field.name == "view":
            fields[field.name] = plain(view_class().FromString(content))
        elif not (field.message_type or field.containing_oneof) or value.HasField(field.name):
            fields[field.name] = plain(content)
    return fields


def build(message: Any, fields: dict[str, Any], extra: bytes) -> Any:
    message.SetInParent()
    message.MergeFromString(extra)
    for name, value in fields.items():
        field, content = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
        if name in IN_HEX:
            setattr(message, name, bytes.fromhex(value))
        elif name == "view":
            if value["blocks"]:
                message.view = build(view_class()(), value, extra).SerializeToString()
        elif isinstance(value, dict):
            build(content, value, extra)
        elif isinstance(value, list) and field.message_type:
            for item in value:
                build(content.add(), item, extra)
        elif isinstance(value, list):
            content.extend(value)
        else:
            setattr(message, name, value.encode() if field.type == field.TYPE_BYTES else value)
    return message


class Codec:
    """Sees only the fields of its release. It adds `extra` to every message, at every depth."""

    def __init__(self, descriptors: Path, extra: bytes = b"") -> None:
        self.classes = classes_in(descriptors, "meadow.proto")
        self.extra = extra

    def encode(self, name: str, fields: dict[str, Any]) -> bytes:
        message = build(self.classes[f"meadow.{name}"](), fields, self.extra)
        return bytes(message.SerializeToString())

    def decode(self, name: str, data: bytes) -> Any:
        return plain(self.classes[f"meadow.{name}"].FromString(data))
