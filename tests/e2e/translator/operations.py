"""Prints an LLVM module with one small function for each operation and type of a group.

Usage: operations.py TARGET integers|vectors|packed|narrowed|floats|expressions|casts|shuffles|libraries [SEED]

Each function reads its operands from a buffer and stores its result. sample/operations.c feeds them edge
values and prints a digest for each, so two back ends can be compared. No function can produce poison.
"""
import random
import re
import struct
import sys

TARGET = sys.argv[1]
LACKING = {"x8632": ["fp128"], "x8664": [], "arm32": ["x86_fp80", "fp128"], "arm64": ["x86_fp80"]}
LIBRARY_BITS = 128 if TARGET.endswith("64") else 64  # llc 14 divides and converts no wider integers
OPERAND_BYTES = 128
FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split()


class Type:
    def __init__(self, element, lanes=0):
        self.element, self.lanes = element, lanes
        self.is_float = element in FLOAT_BITS
        self.width = FLOAT_BITS[element] if self.is_float else int(element[1:])
        self.bytes = max(1, 1 << (self.width - 1).bit_length() >> 3)
        self.suffix = (f"v{lanes}" if lanes else "") + ("f" if self.is_float else "i") + str(self.width)

    def __str__(self):
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    def of(self, element):
        return Type(element, self.lanes)

    def stored(self):
        return self if self.is_float else self.of(f"i{self.bytes * 8}")

    def constant(self, *values):
        """The values fill the lanes in turn."""
        texts = [self.scalar(values[i % len(values)]) for i in range(max(self.lanes, 1))]
        return "<" + ", ".join(f"{self.element} {text}" for text in texts) + ">" if self.lanes else texts[0]

    def scalar(self, value):
        if self.element == "half":
            return "0xH" + struct.pack(">e", max(-65504, min(65504, value))).hex().upper()
        if self.element == "fp128":
            length = abs(value).bit_length()
            bits = (value < 0) << 127 | (0x3FFD + length << 112) + (abs(value) << 113 >> length) if value else 0
            return f"0xL{bits % (1 << 64):016X}{bits >> 64:016X}"
        if self.element == "x86_fp80":
            shift = 64 - abs(value).bit_length()
            exponent = 0x403E - shift if value else 0
            return f"0xK{exponent | (value < 0) << 15:04X}{abs(value) << 64 >> 64 - shift:016X}"
        return f"{value}.0" if self.is_float else str(value % (1 << self.width))


def types(text):
    """Those that the target has."""
    return [Type(m[2], int(m[1] or 0)) for m in re.finditer(r"(?:(\d+)x)?([a-z]\w+)", text)
            if m[2] not in LACKING[TARGET]]


class Module:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.declarations, self.rows, self.lines = set(), [], []

    def call(self, target, result, name, *arguments):
        self.declarations.add(f"declare {result} @llvm.{name}({', '.join(str(t) for t, _ in arguments)})")
        return f"%{target} = call {result} @llvm.{name}({', '.join(f'{t} {v}' for t, v in arguments)})"

    def add(self, name, operand, result, *body, constants=None):
        """The body computes %r from %a, %b and %c. Narrow integers arrive with junk above their width."""
        number, wide = len(self.rows), operand.stored()
        self.rows.append((f"{name} {operand}", operand))
        self.lines.append(f"define internal void @f{number}(i8* %out, i8* %in) {{")
        for i, letter in enumerate("abc"):
            if constants and letter in constants:
                body = [re.sub(rf"%{letter}\b", constants[letter], line) for line in body]
            self.lines += [f"%at.{letter} = getelementptr i8, i8* %in, i32 {i * OPERAND_BYTES}",
                           f"%in.{letter} = bitcast i8* %at.{letter} to {wide}*",
                           f"%wide.{letter} = load {wide}, {wide}* %in.{letter}, align 1",
                           f"%{letter} = {resize(wide, operand)} {wide} %wide.{letter} to {operand}"]
        self.lines += body
        if result.is_float:  # which NaN comes out is not specified
            self.lines += [f"%nan = fcmp uno {result} %r, %r",
                           f"%kept = select {result.of('i1')} %nan, {result} {result.constant(77)}, {result} %r"]
        else:
            self.lines.append(f"%kept = {resize(result, result.stored())} {result} %r to {result.stored()}")
        self.lines += [f"%to = bitcast i8* %out to {result.stored()}*",
                       f"store {result.stored()} %kept, {result.stored()}* %to, align 1", "ret void", "}"]

    def add_with_constant(self, name, t, result, *body):
        self.add(name, t, result, *body)
        pool = [0, 1, -1, 2, 3, 5, 31, 32, 33, 255, 65535] + ([] if t.is_float else [1 << t.width - 1, 7 << 32])
        pool += [1 << 31, (1 << 32) - 1, -1 << 31, (-1 << 31) - 1] * (t.width > 32 and not t.is_float)
        value, letter = self.random.choice(pool), self.random.choice("abb")
        self.add(f"{name} {letter}={value}", t, result, *body, constants={letter: t.constant(value)})

    def text(self):
        head = ["%row = type { void (i8*, i8*)*, i8*, i32, i32 }"]
        rows = []
        for i, (name, t) in enumerate(self.rows):
            array = f"[{len(name) + 1} x i8]"
            head.append(f'@n{i} = private constant {array} c"{name}\\00"')
            rows.append(f"%row {{ void (i8*, i8*)* @f{i}, i8* bitcast ({array}* @n{i} to i8*), "
                        f"i32 {t.width}, i32 {int(t.is_float)} }}")
        table = f"@operations = constant [{len(rows) + 1} x %row] [{', '.join(rows)}, %row zeroinitializer]"
        return "\n".join(head + [table] + sorted(self.declarations) + self.lines)


def resize(source, target, extend="zext"):
    return "bitcast" if source.width == target.width else "trunc" if source.width > target.width else extend


def amount(t):
    """Makes %n, a shift amount below the width."""
    return f"%n = and {t} %b, {t.constant((1 << t.width.bit_length() - 1) - 1)}"


def division(module, t):
    mask = t.of("i1")
    for op in ("udiv", "urem", "sdiv", "srem"):
        module.add(op, t, t, f"%next = add {t} %b, {t.constant(1)}", f"%bad = icmp ule {t} %next, {t.constant(1)}",
                   f"%d = select {mask} %bad, {t} {t.constant(3)}, {t} %b", f"%r = {op} {t} %a, %d")
        divisors = [1, 2, 3, 7, 10, 16, 641, 1000003, -2, -3, -7, -16, 1 << t.width - 1, (1 << t.width - 1) - 1]
        divisors += [(1 << 32) + 1, 10 ** 18] * (t.width >= 64)
        for d in divisors if str(t) in ("i32", f"i{LIBRARY_BITS // 2}") else module.random.sample(divisors, 2):
            if (d + 1) % (1 << t.width) > 1:
                module.add(f"{op} {d}", t, t, f"%r = {op} {t} %a, {t.constant(d)}")


def integer_intrinsics(module, t):
    a, b, mask = (t, "%a"), (t, "%b"), t.of("i1")
    for name in "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat".split():
        module.add(name, t, t, module.call("r", t, f"{name}.{t.suffix}", a, b))
    for name in ("abs", "ctlz", "cttz"):
        module.add(name, t, t, module.call("r", t, f"{name}.{t.suffix}", a, ("i1", "false")))
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (t.width % 16 == 0):
        module.add(name, t, t, module.call("r", t, f"{name}.{t.suffix}", a))
    for name in ("fshl", "fshr") * (2 < t.width <= 64 or t.width == 128):
        # llc 14 lets junk above an odd width into the amount. Reducing it first, but not all the way, clears that.
        limit = t.constant(min(3 * t.width, (1 << t.width) - 1))
        clean = f"%n = and {t} %b, {t.constant(255)}" if t.width > 64 else f"%n = urem {t} %b, {limit}"
        module.add_with_constant(name, t, t, clean, module.call("r", t, f"{name}.{t.suffix}", a, (t, "%c"), (t, "%n")))
        module.add(f"{name} rotate", t, t, module.call("r", t, f"{name}.{t.suffix}", a, a, b))
    for name in ["sadd", "uadd", "ssub", "usub", "umul"] + ["smul"] * (t.width <= LIBRARY_BITS // 2):
        pair = f"{{ {t}, {mask} }}"
        module.add(f"{name}.with.overflow", t, t, module.call("p", pair, f"{name}.with.overflow.{t.suffix}", a, b),
                   f"%v = extractvalue {pair} %p, 0", f"%o = extractvalue {pair} %p, 1",
                   f"%r = select {mask} %o, {t} %c, {t} %v")


def integer_operations(module, t):
    mask = t.of("i1")
    for op in ("add", "sub", "mul", "and", "or", "xor"):
        module.add_with_constant(op, t, t, f"%r = {op} {t} %a, %b")
    for op in ("shl", "lshr", "ashr"):
        module.add(op, t, t, amount(t), f"%r = {op} {t} %a, %n")
        for n in sorted({module.random.randrange(t.width), t.width - 1}):
            module.add(f"{op} {n}", t, t, f"%r = {op} {t} %a, {t.constant(n)}")
    for predicate in INTEGER_PREDICATES:
        module.add_with_constant(predicate, t, mask, f"%r = icmp {predicate} {t} %a, %b")
    module.add("select", t, t, f"%m = icmp slt {t} %a, %b", f"%r = select {mask} %m, {t} %c, {t} %b")
    if 2 < t.width <= LIBRARY_BITS:
        division(module, t)
    if t.width > 1:
        integer_intrinsics(module, t)


def integers(module):
    for t in types("i1 i4 i8 i16 i24 i31 i32 i33 i64 i65 i128"):
        integer_operations(module, t)


def lane_operations(module, t):
    scalar, lane = Type(t.element), module.random.randrange(t.lanes)
    index = ["%w = load i8, i8* %at.c", f"%i = urem i8 %w, {t.lanes}"]
    module.add(f"extract {lane}", t, scalar, f"%r = extractelement {t} %a, i32 {lane}")
    module.add("extract", t, scalar, *index, f"%r = extractelement {t} %a, i8 %i")
    first = f"%e = extractelement {t} %b, i32 0"
    module.add(f"insert {lane}", t, t, first, f"%r = insertelement {t} %a, {scalar} %e, i32 {lane}")
    module.add("insert", t, t, *index, first, f"%r = insertelement {t} %a, {scalar} %e, i8 %i")
    module.add("splat", t, t, first, f"%v = insertelement {t} poison, {scalar} %e, i32 0",
               f"%r = shufflevector {t} %v, {t} undef, {t.of('i32')} zeroinitializer")


def vectors(module):
    for t in types("16xi8 8xi16 4xi32 2xi64 4xi8 3xi32 8xi32 1xi32 4xi1"):
        integer_operations(module, t)
    for t in types("16xi8 8xi16 4xi32 2xi64 2xi16 3xi32 16xi32 8xi1 4xi24"):
        lane_operations(module, t)
        for name in "add mul and or xor smax smin umax umin".split():
            scalar = Type(t.element)
            module.add(f"reduce.{name}", t, scalar,
                       module.call("r", scalar, f"vector.reduce.{name}.{t.suffix}", (t, "%a")))


def packed(module):
    """What takes a few instructions for a whole register, where the general case goes lane by lane."""
    for t in types("16xi8 8xi16 4xi32 8xi32 2xi32 4xi8"):
        top = 1 << t.width - 1
        for op in ("udiv", "urem", "sdiv", "srem"):
            divisors = [2, 3, 7, 10, 64, 127, -3, -7, -8, top, top - 1, top + 1]
            for d in divisors if t.lanes * t.width == 128 else module.random.sample(divisors, 2):
                module.add(f"{op} {d}", t, t, f"%r = {op} {t} %a, {t.constant(d)}")
    for t in types("8xi16 4xi32 2xi64 8xi32 2xi32"):
        for op in ("shl", "lshr", "ashr"):
            for lane in (0, 1):
                module.add(f"{op} by lane {lane}", t, t, amount(t),
                           f"%s = shufflevector {t} %n, {t} undef, {t.of('i32')} {t.of('i32').constant(lane)}",
                           f"%r = {op} {t} %a, %s")
    for t in types("16xi8 8xi16 4xi32 2xi64 4xi64 2xi16"):
        for name in ("fshl", "fshr"):
            for n in (0, 1, t.width - 3, t.width + 2):
                module.add(f"{name} {n}", t, t,
                           module.call("r", t, f"{name}.{t.suffix}", (t, "%a"), (t, "%b"), (t, t.constant(n))))
        for predicate in ("ugt", "ult", "sgt", "ule"):
            module.add(f"extreme {predicate}", t, t, f"%m = icmp {predicate} {t} %a, %b",
                       f"%r = select {t.of('i1')} %m, {t} %a, {t} %b")
    t, words = Type("i64", 2), Type("i32", 2)
    module.add("square", t, t, f"%r = mul {t} %a, %a")
    for factors in ((5, 0xFFFFFFFF), (3, 1 << 32), (-3, -3), (7 << 32 | 7, 9 << 32 | 9)):
        module.add(f"mul {factors}", t, t, f"%r = mul {t} %a, {t.constant(*factors)}")
    for first, second in (("zext", "zext"), ("zext", "sext"), ("sext", "sext")):
        module.add(f"mul {first} {second}", words, t, f"%x = {first} {words} %a to {t}",
                   f"%y = {second} {words} %b to {t}", f"%r = mul {t} %x, %y")
    t = Type("i8", 16)
    for flip in (3, 7):
        module.add(f"reverse in {flip + 1}", t, t, f"%r = shufflevector {t} %a, {t} undef, {t.of('i32')} "
                   + t.of("i32").constant(*(i ^ flip for i in range(16))))


def random_tree(module, body, t, leaves, operators, depth):
    """Appends an expression to the body, and returns its name. An operator may list its right operands."""
    if not depth or module.random.random() < 0.15:
        return module.random.choice(leaves)
    op, *amounts = module.random.choice(operators)
    left = random_tree(module, body, t, leaves, operators, depth - 1)
    right = t.constant(module.random.choice(amounts)) if amounts else random_tree(module, body, t, leaves, operators,
                                                                                  depth - 1)
    body.append(f"%t{len(body)} = {op} {t} {left}, {right}")
    return f"%t{len(body) - 1}"


def narrowed(module):
    """Lanes that are widened, computed with and narrowed again, on both sides of what narrower lanes can hold."""
    for t, element in zip(types("16xi8 4xi8 8xi8 8xi16 4xi16 2xi16 4xi32"), "i32 i32 i16 i32 i32 i64 i64".split()):
        wide, top = t.of(element), 1 << t.width
        shifts = [n for n in (1, 7, 8, 9, 15, 16, 17, 24, 32) if n < wide.width]
        operators = [[op] for op in "add add sub mul mul and or xor".split()]
        operators += [[op, *shifts] for op in ("shl", "lshr", "lshr", "ashr")]
        for first, second in (("zext", "zext"), ("zext", "sext"), ("sext", "sext")):
            name, start = f"{first} {second}", [f"%x = {first} {t} %a to {wide}", f"%y = {second} {t} %b to {wide}"]
            numbers = [wide.constant(n) for n in (77, -3, 32767, 32768, 65535, 65536, -32768, -32769)]
            for n, factor in enumerate(["%y"] + numbers):
                product = start + [f"%p = mul {wide} %x, {factor}"]
                module.add(f"{name} product {n}", t, wide, *product, f"%r = xor {wide} %p, %y")
                module.add(f"{name} high {n}", t, t, *product,
                           f"%s = {('lshr', 'ashr')[n % 2]} {wide} %p, {wide.constant(t.width)}",
                           f"%r = trunc {wide} %s to {t}")
            one, two = wide.constant(1), wide.constant(2)
            for n, terms in enumerate([("%x", "%y", one), ("%x", one, "%y"), ("%x", "%y", two),
                                       ("%x", wide.constant(top - 1), one), ("%x", wide.constant(top), one)]):
                module.add(f"{name} average {n}", t, t, *start, f"%p = add {wide} {terms[0]}, {terms[1]}",
                           f"%q = add {wide} %p, {terms[2]}", f"%s = lshr {wide} %q, {one}",
                           f"%r = trunc {wide} %s to {t}")
            for n in range(20):
                body = list(start)
                root = random_tree(module, body, wide, ["%x", "%y"] * 4 + numbers[:3], operators, 1 + n % 4)
                result = t.of(module.random.choice([t.element, "i8"]))
                module.add(f"{name} tree {n}", t, result, *body, f"%r = trunc {wide} {root} to {result}")


def expressions(module):
    """Trees of x86_fp80, some deeper than the x87 stack, and powers."""
    operators = [[op] for op in ("fadd", "fsub", "fmul", "fdiv")]
    for t in types("x86_fp80 double"):
        wide = Type("x86_fp80")
        for n in range(40 * bool(types("x86_fp80"))):
            cast = "bitcast" if t.width == 80 else "fpext"
            body = [f"%{new} = {cast} {t} %{old} to {wide}" for new, old in zip("xyz", "abc")]
            root = random_tree(module, body, wide, ["%x", "%y", "%z", wide.constant(3)], operators, 1 + n % 5)
            # A chain whose left operands all wait for it, and one that never has to wait.
            for i in range(n * (n % 3 == 0)):
                side = random_tree(module, body, wide, ["%x", "%y"], operators, 1)
                body.append(f"%k{i} = fsub {wide} " + (f"{side}, {root}" if n % 2 else f"{root}, {side}"))
                root = f"%k{i}"
            if n % 4 == 1:
                module.add(f"stored tree {n}", t, wide, *body, f"%p = bitcast i8* %out to {wide}*",
                           f"%q = getelementptr {wide}, {wide}* %p, i32 9", f"store {wide} {root}, {wide}* %q",
                           f"%r = load volatile {wide}, {wide}* %q", f"store {wide} {wide.constant(1)}, {wide}* %q")
            else:
                module.add(f"tree {n}", t, t, *body, f"%r = {cast.replace('ext', 'trunc')} {wide} {root} to {t}")
    for t in types("float double x86_fp80 4xfloat 2xdouble"):
        for n in (0, 1, 2, 5, 12, -1, -7, -1 << 31):
            module.add(f"powi {n}", t, t, module.call("r", t, f"powi.{t.suffix}.i32", (t, "%a"), ("i32", n)))


def floats(module, kinds="float double x86_fp80 4xfloat 2xdouble 2xfloat 3xfloat 4xdouble"):
    for t in types(kinds):
        a, b, mask = (t, "%a"), (t, "%b"), t.of("i1")
        for op in ("fadd", "fsub", "fmul", "fdiv", "frem"):
            module.add_with_constant(op, t, t, f"%r = {op} {t} %a, %b")
        module.add("fneg", t, t, f"%r = fneg {t} %a")
        for predicate in FLOAT_PREDICATES:
            compare = f"%m = fcmp {predicate} {t} %a, %b"
            module.add_with_constant(predicate, t, mask, f"%r = fcmp {predicate} {t} %a, %b")
            module.add(f"select {predicate}", t, t, compare, f"%r = select {mask} %m, {t} %c, {t} %b")
            if not t.lanes:
                module.add(f"branch {predicate}", t, Type("i32"), compare, "br i1 %m, label %yes, label %no", "yes:",
                           "store volatile i8 1, i8* %out", "br label %no", "no:",
                           "%r = phi i32 [7, %yes], [9, %0]")
        for name in ("sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round"):
            module.add(name, t, t, module.call("r", t, f"{name}.{t.suffix}", a))
        module.add("copysign", t, t, module.call("r", t, f"copysign.{t.suffix}", a, b))
        module.add("fmuladd", t, t, module.call("r", t, f"fmuladd.{t.suffix}", a, b, (t, "%c")))
        for name in ("minnum", "maxnum"):  # adding zero hides which of two zeros won
            module.add(name, t, t, module.call("m", t, f"{name}.{t.suffix}", a, b),
                       f"%r = fadd {t} %m, zeroinitializer")
        if t.lanes:
            lane_operations(module, t)
            scalar = Type(t.element)
            module.add("reduce.fadd", t, scalar,
                       module.call("r", scalar, f"vector.reduce.fadd.{t.suffix}", (scalar, "1.0"), (t, "%a")))


def cast(source, target, widest):
    if not source.is_float and not target.is_float:
        for op in {resize(source, target), resize(source, target, "sext")} - {"bitcast"}:
            yield op, [f"%r = {op} {source} %a to {target}"]
    elif source.is_float and target.is_float and source.width != target.width:
        op = "fpext" if source.width < target.width else "fptrunc"
        yield op, [f"%r = {op} {source} %a to {target}"]
    elif not source.is_float and source.width <= widest:
        for op in ("sitofp", "uitofp"):
            yield op, [f"%r = {op} {source} %a to {target}"]
    elif not target.is_float and target.width <= widest:
        mask = source.of("i1")
        for op, low, high in (("fptosi", -1 << target.width - 1, 1 << target.width - 1),
                              ("fptoui", 0, 1 << target.width)):
            low, high = max(low, -1 << 127), min(high, 1 << 127)
            yield op, [f"%above = fcmp oge {source} %a, {source.constant(low)}",
                       f"%below = fcmp olt {source} %a, {source.constant(high)}", f"%fits = and {mask} %above, %below",
                       f"%v = select {mask} %fits, {source} %a, {source} zeroinitializer",
                       f"%r = {op} {source} %v to {target}"]


def conversions(module, groups, widest):
    for group in map(types, groups):
        for source in group:
            for target in group:
                for op, body in sorted(cast(source, target, widest)):
                    module.add(f"{op} to {target} from", source, target, *body)
                    if op in ("fptosi", "fptoui"):
                        name = f"{op}.sat.{target.suffix}.{source.suffix}"
                        module.add(f"{op}.sat to {target} from", source, target,
                                   module.call("r", target, name, (source, "%a")))


def casts(module):
    groups = ["i1 i8 i16 i24 i32 i33 i64 i128 float double x86_fp80", "2xi1 2xi8 2xi32 2xi64 2xfloat 2xdouble",
              "8xi1 8xi8 8xi16 8xi32 8xi64 8xfloat 8xdouble", "3xi8 3xi32 3xi24 3xfloat 3xdouble"]
    conversions(module, groups, LIBRARY_BITS)
    groups = ["i8 8xi1 2xi4", "i32 float 4xi8 2xi16 32xi1", "i64 double 2xi32 2xfloat 8xi8 1xi64", "i80 x86_fp80",
              "i96 3xi32 4xi24 3xfloat", "i128 4xi32 2xdouble 16xi8", "i256 4xi64 8xfloat"]
    for group in map(types, groups):
        for source in group:
            for target in group:
                # Random bits need not be a valid x86_fp80, so those only make the round trip.
                back = [f"%v = bitcast {source} %a to {target}", f"%r = bitcast {target} %v to {source}"]
                if target.width == 80:
                    module.add(f"bitcast through {target} from", source, source, *back)
                else:
                    module.add(f"bitcast to {target} from", source, target, f"%r = bitcast {source} %a to {target}")
                module.add(f"store and load as {target} a", source, source, f"%slot = alloca {source}, align 32",
                           f"store volatile {source} %a, {source}* %slot",
                           f"%other = bitcast {source}* %slot to {target}*",
                           f"%v = load volatile {target}, {target}* %other", back[1])


def shuffles(module):
    for t in types("16xi8 8xi16 4xi32 2xi64 4xfloat 4xi8 3xi32 8xi32 16xi16 4xi1 4xi24"):
        n = t.lanes
        patterns = [list(range(n))[::-1], [n - 1] * n, [i // 2 + i % 2 * n for i in range(2 * n)],
                    list(range(0, 2 * n, 2)), list(range(1, 2 * n, 2)), list(range(1, n + 1)), list(range(n // 2, n)),
                    [i + i % 2 * n for i in range(n)], [i ^ 1 for i in range(n)], list(range(2 * n))]
        for limit in (n, n, 2 * n, 2 * n, 2 * n, 2 * n):
            patterns.append([module.random.randrange(limit) for _ in range(module.random.choice([n, n, n + 1, 2]))])
        for pattern in patterns:
            order = Type("i32", len(pattern))
            module.add(f"shuffle {pattern}", t, order.of(t.element),
                       f"%r = shufflevector {t} %a, {t} %b, {order} {order.constant(*pattern)}")
        # O2 finds that these two inputs are one. The second pattern then moves nothing.
        for pattern in [patterns[5], patterns[7], patterns[-1]] * (not t.is_float):
            order = Type("i32", len(pattern))
            module.add(f"shuffle equals {pattern}", t, order.of(t.element), f"%x = xor {t} %a, %b",
                       f"%y = xor {t} %a, %b", f"%r = shufflevector {t} %x, {t} %y, {order} {order.constant(*pattern)}")


def libraries(module):
    """What takes calls or long sequences. llc 14 cannot do all of it."""
    floats(module, "half fp128")
    lane_operations(module, Type("half", 4))
    module.add("fadd", Type("half", 4), Type("half", 4), "%r = fadd <4 x half> %a, %b")
    conversions(module, ["i8 i32 i64 half float double x86_fp80 fp128", "4xi32 4xhalf 4xfloat"], 64)
    for t in types("i128 i200"):
        division(module, t)


def main():
    module = Module(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
    groups = (integers, vectors, packed, narrowed, floats, expressions, casts, shuffles, libraries)
    {group.__name__: group for group in groups}[sys.argv[2]](module)
    print(module.text())


main()
