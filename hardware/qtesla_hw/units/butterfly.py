"""The modular butterfly."""

from amaranth.hdl import Elaboratable, Module, Mux, Signal, Value, signed

from .logic import delay, register, wire

# The unsigned operands that one DSP48 takes.
DSP_WIDE, DSP_NARROW = 24, 17


class Montgomery:
    """Reduction by digits for q = k·2^t + 1.

    Then 2^-t = -k mod q, so a digit costs one small product and needs no inverse of q.
    """

    def __init__(self, q: int) -> None:
        self.digit_bits = ((q - 1) & (1 - q)).bit_length() - 1
        self.k = q >> self.digit_bits
        self.digits = -(-q.bit_length() // self.digit_bits)
        self.radix = 1 << (self.digits * self.digit_bits)


class Butterfly(Elaboratable):
    """(top, bottom) = x ± w·y/R mod q, `latency` cycles later. Every value is in [0, q)."""

    def __init__(self, q: int) -> None:
        self.q = q
        self.x = Signal(range(q))
        self.y = Signal(range(q))
        self.w = Signal(range(q))
        self.top = Signal(range(q))
        self.bottom = Signal(range(q))
        self.latency = self.latency_for(q)

    @staticmethod
    def latency_for(q: int) -> int:
        """Operands, partial products, their sum, each digit, the sign, and the results."""
        return Montgomery(q).digits + 5

    def elaborate(self, platform: object) -> Module:
        m = Module()
        product = self._reduce(m, self._multiply(m))
        x = delay(m, self.x, self.latency - 1, "x")
        total, difference = wire(m, x + product, "total"), wire(m, x - product, "difference")
        excess = wire(m, total - self.q, "excess", signed(len(x) + 1))
        m.d.sync += [
            self.top.eq(Mux(excess[-1], total, excess)),
            self.bottom.eq(difference + Mux(difference[-1], self.q, 0)),
        ]
        return m

    def _multiply(self, m: Module) -> Value:
        """Yosys retimes nothing, so each DSP gets its own register here."""
        y, w = register(m, self.y, "y_held"), register(m, self.w, "w_held")
        parts = [
            register(m, y[i : i + DSP_WIDE] * w[j : j + DSP_NARROW], f"part{i}_{j}") << (i + j)
            for i in range(0, len(y), DSP_WIDE)
            for j in range(0, len(w), DSP_NARROW)
        ]
        return register(m, sum(parts[1:], parts[0]), "product", 2 * len(y))

    def _reduce(self, m: Module, value: Value) -> Value:
        """Each digit leaves (product - m·q) / 2^shift with m < 2^shift, which is above -q."""
        montgomery, largest = Montgomery(self.q), (self.q - 1) ** 2
        t = montgomery.digit_bits
        for digit in range(montgomery.digits):
            largest >>= t
            high = value[t:].as_signed() if digit else value[t:]
            folded = high - value[:t] * montgomery.k
            value = register(m, folded, f"digit{digit}", range(-self.q, max(largest, self.q)))
        return register(m, value + Mux(value[-1], self.q, 0), "reduced", range(self.q))
