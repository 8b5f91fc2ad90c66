"""Seeded random kernels, each as HIP source and as a Python function that runs one wave of it.

The LDS accesses are inline assembly, so that the compiler cannot merge or move them. All that
leads to their addresses is the compiler's to choose.
"""
WORD = 0xFFFFFFFF
NAMES = ("a", "b", "c")
UNIFORM = ("n", "m", "group", "block")
INPUTS = {
    "y": "__builtin_amdgcn_workitem_id_y()",
    "loaded": "data[x]",
    "group": "__builtin_amdgcn_workgroup_id_x()",
    "block": "__builtin_amdgcn_workgroup_size_x()",
}
PRELUDE = """\
#define TOUCH(index, offset) \\
    asm volatile("ds_write_b32 %0, %0 offset:" #offset : : "v"((index) % 4096 * 4))
#define TOUCH_FLAT(array, index, offset) asm volatile( \\
    FLAT_STORE " %0, %1 offset:" #offset : : "v"((array) + (index) % 4096), "v"(0))
#define DEVICE static __attribute__((device))
DEVICE __attribute__((noinline)) unsigned mix(unsigned p, unsigned q) { return p * 3 + (q >> 1); }
DEVICE unsigned least(unsigned p, unsigned q) { return p < q ? p : q; }
DEVICE const unsigned table[8] = {5, 64, 33, 0, 96, 7, 128, 32};
"""
TABLE = (5, 64, 33, 0, 96, 7, 128, 32)
OPERATORS = (
    ("({} + {})", lambda p, q: p + q),
    ("({} - {})", lambda p, q: p - q),
    ("({} * {})", lambda p, q: p * q),
    ("({} ^ {})", lambda p, q: p ^ q),
    ("({} & {})", lambda p, q: p & q),
    ("({} | {})", lambda p, q: p | q),
    ("({} << {} % 8)", lambda p, q: p << q % 8),
    ("({} >> {} % 4)", lambda p, q: p >> q % 4),
    ("({} / ({} % 16 + 1))", lambda p, q: p // (q % 16 + 1)),
    ("({} % 24 * 32 + {})", lambda p, q: p % 24 * 32 + q),
    ("((unsigned short){} / 6u + {})", lambda p, q: (p & 0xFFFF) // 6 + q),
    ("(unsigned)((int){} >> {} % 32)", lambda p, q: (p - (p >> 31 << 32)) >> q % 32),
    ("(unsigned)((unsigned long){} * {} >> 5)", lambda p, q: p * q >> 5),
    ("(table[{} % 8] + {})", lambda p, q: TABLE[p % 8] + q),
    ("least({}, {})", min),
    ("mix({}, {})", lambda p, q: p * 3 + (q >> 1)),
)


class Kernel:
    """Adds its lines to `source`. An expression is a pair of its text and a function of one lane's
    variables. A statement is a function of the lanes that are on."""

    def __init__(self, name, generator, source, inputs, is_flat=False):
        """`inputs` are some of y, loaded and the UNIFORM names. With `is_flat`, some accesses go
        through a pointer that may be to the LDS or to global memory."""
        self.random = generator
        self.source = source
        self.is_flat = is_flat
        self.inputs = ["x", "x", "x", *NAMES, *inputs]
        self.visits = {}  # for each line with an access: the dwords of the lanes, each time
        source += [
            f'extern "C" __attribute__((global)) void {name}('
            "unsigned *data, unsigned n, unsigned m) {",
            "const unsigned x = __builtin_amdgcn_workitem_id_x();",
            *(f"const unsigned {name} = {INPUTS[name]};" for name in inputs if name in INPUTS),
            "unsigned a = x, b = x / 8, c = 32; volatile unsigned spilled;",
            "__attribute__((shared)) unsigned tile[4096 + 1024];" * is_flat,
        ]
        self.body = self.sequence([self.block(2, 5), self.touch()])
        source.append("}")

    def run_wave(self, lanes):
        self.body([dict(lane, a=lane["x"], b=lane["x"] // 8, c=32) for lane in lanes])

    def expression(self, depth):
        if depth == 0 or self.random.random() < 0.2:
            if self.random.random() < 0.3:
                number = self.random.choice((1, 2, 3, 8, 16, 32, 33, 100, 70000))
                return f"{number}u", lambda lane: number
            name = self.random.choice(self.inputs)
            return name, lambda lane: lane[name]
        text, operate = self.random.choice(OPERATORS)
        (left_text, left), (right_text, right) = (self.expression(depth - 1) for _ in "lr")
        return (
            text.format(left_text, right_text),
            lambda lane: operate(left(lane), right(lane)) & WORD,
        )

    def sequence(self, statements):
        return lambda lanes: [statement(lanes) for statement in statements if lanes]

    def block(self, depth, length):
        kinds = [self.touch, self.assign] + [
            lambda: self.branch(depth - 1),
            lambda: self.loop(depth - 1),
        ] * (depth > 0)
        return self.sequence([self.random.choice(kinds)() for _ in range(length)])

    def index(self):
        """Often the sum of a term that is the same in every lane, and one that is not."""
        inputs, scale = self.inputs, self.random.choice((1, 1, 2, 8, 32))
        if self.random.random() < 0.5:
            text, value = self.expression(2)
            return f"{text} * {scale}", lambda lane: value(lane) * scale % 4096
        self.inputs = [name for name in inputs if name in UNIFORM or name.startswith("i")]
        base_text, base = self.expression(1)
        self.inputs = ["x"]
        text, value = self.expression(1)
        self.inputs = inputs
        return (
            f"{text} * {scale} + {base_text}",
            lambda lane: (value(lane) * scale + base(lane)) % 4096,
        )

    def touch(self):
        text, dword = self.index()
        offset, is_in_lds = 4 * len(self.source) % 2048, lambda lane: True
        if self.is_flat and self.random.random() < 0.3:
            choice, value = self.expression(1)
            is_in_lds = lambda lane: value(lane) % 3 == 1  # noqa: E731
            self.source.append(f"TOUCH_FLAT({choice} % 3 == 1 ? tile : data, {text}, {offset});")
        else:
            self.source.append(f"TOUCH({text}, {offset});")
        visits = self.visits[len(self.source)] = []

        def run(lanes):
            visit = {lane["id"]: dword(lane) for lane in lanes if is_in_lds(lane)}
            visits.extend([visit] * bool(visit))

        return run

    def assign(self):
        name = self.random.choice(NAMES)
        text, value = self.expression(2)
        forms = ("{} = {};", "{} = {};", "spilled = {1}; {0} = spilled;")
        self.source.append(self.random.choice(forms).format(name, text))
        return lambda lanes: [lane.update({name: value(lane)}) for lane in lanes]

    def branch(self, depth):
        text, value = self.expression(1)
        self.source.append(f"if ({text} % 5 < 2) {{")
        taken = self.block(depth, 2)
        self.source.append("} else {")
        other = self.block(depth, self.random.choice((0, 2)))
        self.source.append("}")

        def run(lanes):
            sides = [
                [lane for lane in lanes if (value(lane) % 5 < 2) == on] for on in (True, False)
            ]
            taken(sides[0])
            other(sides[1])

        return run

    def loop(self, depth):
        text, value = self.expression(1)
        counter, end = f"i{depth}", f"end{depth}"
        self.source.append(
            f'_Pragma("nounroll") for (unsigned {counter} = 0, {end} = {text} % 5; '
            f"{counter} < {end}; {counter}++) {{"
        )
        self.inputs.append(counter)
        body = self.block(depth, 2)
        self.inputs.pop()
        self.source.append("}")

        def run(lanes):
            for lane in lanes:
                lane[end] = value(lane) % 5
            for trip in range(4):
                for lane in lanes:
                    lane[counter] = trip
                body([lane for lane in lanes if trip < lane[end]])

        return run
