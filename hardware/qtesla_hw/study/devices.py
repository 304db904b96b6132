"""The Artix-7 family, from AMD's data sheet DS180."""

from ..flow.synthesis import Area

# LUTs, flip-flops, DSPs and 36-kbit block RAMs.
ARTIX_7 = {
    "XC7A12T": (8_000, 16_000, 40, 20),
    "XC7A15T": (10_400, 20_800, 45, 25),
    "XC7A25T": (14_600, 29_200, 80, 45),
    "XC7A35T": (20_800, 41_600, 90, 50),
    "XC7A50T": (32_600, 65_200, 120, 75),
    "XC7A75T": (47_200, 94_400, 180, 105),
    "XC7A100T": (63_400, 126_800, 240, 135),
    "XC7A200T": (134_600, 269_200, 740, 365),
}


def smallest_device(area: Area) -> str:
    """By resources alone: it does not say that the core can be placed and routed there."""
    needs = (area.luts, area.flip_flops, area.dsps, area.bram36)
    for name, resources in ARTIX_7.items():
        if all(need <= have for need, have in zip(needs, resources, strict=True)):
            return name
    return "none"
