"""Choosing a device, and knowing it by its name."""

from types import SimpleNamespace

import moderngl
import pytest

import ferment
from ferment.gl import context, target
from ferment.gl.driver import runs_in_software, uses_host_memory
from ferment.util import memory

LLVMPIPE, CARD = "llvmpipe (LLVM 15.0.6, 256 bits)", "NVIDIA GeForce RTX 4070/PCIe/SSE2"
KINDS = {
    "software": [
        LLVMPIPE,
        f"zink ({LLVMPIPE})",
        "Apple Software Renderer",
        "D3D12 (Microsoft Basic Render Driver)",
        "GDI Generic",
    ],
    "integrated": [
        "Apple M2 Pro",
        "Mesa Intel(R) UHD Graphics 620 (KBL GT2)",
        "Intel(R) Arc(TM) Graphics",
        "Intel(R) Arc(TM) 140V GPU (16GB)",
        "AMD Radeon(TM) Graphics",
        "AMD Radeon 780M Graphics",
        "AMD Radeon(TM) RX Vega 10 Graphics",
        "AMD RENOIR (LLVM 15.0.7, DRM 3.49, 6.2.0)",
        "D3D12 (Qualcomm(R) Adreno(TM) X1-85 GPU)",
    ],
    "card": [
        CARD,
        "NVIDIA H100 80GB HBM3/PCIe/SSE2",
        "AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 15.0.7)",
        "AMD Radeon RX 6800M",
        "Radeon RX Vega",
        "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)",
    ],
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, names in KINDS.items() for name in names])
def test_renderers_are_known_by_name(kind, name):
    assert (runs_in_software(name), uses_host_memory(name)) == (kind == "software", kind != "card")


def test_host_memory_limits_an_integrated_gpu_and_not_a_card(monkeypatch, on_device):
    monkeypatch.setattr(memory, "free_memory", lambda: 10 << 20)
    on_device(texture_bytes=None)
    monkeypatch.setattr(target, "renderer_name", lambda: CARD)
    ferment.life(size=9000, density=0).close()
    monkeypatch.setattr(target, "renderer_name", lambda: "Apple M2 Pro")
    with pytest.raises(ferment.FermentError, match="needs 20 MiB of memory, and 10 MiB is free"):
        ferment.life(size=9000, density=0)


@pytest.mark.parametrize(
    ("devices", "chosen", "expected"),
    [
        ([LLVMPIPE, CARD], "", CARD),
        ([None, LLVMPIPE, None, CARD, "Apple M2"], "", CARD),
        ([None, LLVMPIPE, "softpipe"], "", LLVMPIPE),
        ([CARD, LLVMPIPE], "1", LLVMPIPE),
    ],
)
def test_hardware_comes_before_software_unless_the_user_chooses(devices, chosen, expected, monkeypatch):
    alive, current = [], []

    def create_context(device_index=0, **settings):
        index = int(chosen or device_index)
        if index >= len(devices):
            raise Exception(f"requested device index {index}, but found {len(devices)} devices")
        if (name := devices[index]) is None:
            raise Exception("eglInitialize failed (0x3001)")
        alive.append(name)
        current.append(name)
        return SimpleNamespace(
            info={"GL_RENDERER": name}, release=lambda: alive.remove(name), __enter__=lambda: current.append(name)
        )

    monkeypatch.setattr(moderngl, "create_context", create_context)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("os.environ", {"GLCONTEXT_DEVICE_INDEX": chosen})  # see conftest on adding variables
    for name, value in {"_context": None, "_is_taken": False, "_this_thread": context.ThreadState()}.items():
        monkeypatch.setattr(context, name, value)
    assert context.context().info["GL_RENDERER"] == expected
    assert (alive, current[-1]) == ([expected], expected)
