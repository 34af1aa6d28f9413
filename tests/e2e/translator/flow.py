"""Prints a random module with arbitrary control flow: flow.py SEED [arm32|arm64] [ballast].

Variables are allocas, so run it through `opt -passes=mem2reg` to get the phis. It has no undefined
behaviour, and prints one hash for each call of each function. Link it with sample/flow_support.cpp.
"""
import random
import sys

ARM_CONVENTIONS = {"arm32": ["arm_aapcscc"], "arm64": []}
ARM = next((word for word in sys.argv[2:] if word in ARM_CONVENTIONS), None)
# So many values live across so many blocks, at the start of each tested function, spend the budget for exact liveness.
BALLAST = 1500 if "ballast" in sys.argv[2:] else 0
FLOAT_BITS = {"float": 32, "double": 64} | ({} if ARM else {"x86_fp80": 80})
SCALARS = ["i1", "i8", "i16", "i32", "i64"] * 3 + ["i32"] * 6 + ["i5", "i24", "i33", "i128", *FLOAT_BITS, "double"]
VECTORS = ["<4 x i32>", "<8 x i16>", "<16 x i8>", "<2 x i64>", "<4 x float>", "<2 x double>", "<4 x i1>",
           "<4 x i8>", "<2 x i32>", "<2 x float>", "<8 x i32>", "<3 x i16>", "<8 x i1>", "<2 x i1>"]
INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split()
FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()
CONVENTIONS = ["ccc", "fastcc"] + ARM_CONVENTIONS.get(ARM, ["x86_stdcallcc", "x86_fastcallcc"])
MEMORY_BYTES = 128


def lanes(kind):
    return int(kind[1:].split()[0]) if kind[0] == "<" else 0


def element(kind):
    return kind[:-1].split()[2] if lanes(kind) else kind


def shaped(kind, scalar):
    return f"<{lanes(kind)} x {scalar}>" if lanes(kind) else scalar


def is_float(kind):
    return element(kind) in FLOAT_BITS


def width(kind):
    return FLOAT_BITS.get(element(kind)) or int(element(kind)[1:])


def splat(kind, text):
    return "<" + ", ".join([f"{element(kind)} {text}"] * lanes(kind)) + ">" if lanes(kind) else str(text)


class Function:
    def __init__(self, chance, name, callees, declarations, block_count):
        self.chance, self.name, self.callees, self.declarations = chance, name, callees, declarations
        self.block_count, self.lines, self.count = block_count, [], 0
        palette = chance.sample(SCALARS, chance.randint(2, 7)) + chance.sample(VECTORS, chance.choice([0, 0, 1, 3]))
        self.variables = [chance.choice(palette) for _ in range(chance.randint(3, 22 if block_count > 2 else 5))]
        passable = [kind for kind in palette if not kind.endswith(" i1>") and lanes(kind) != 3]
        self.parameters = chance.choices(passable, k=chance.randint(1, 6))
        self.result, self.convention = chance.choice(passable), chance.choice(CONVENTIONS)
        if any(map(lanes, self.parameters)) and self.convention.startswith("x86"):
            self.convention = "ccc"  # llc's callers and callees disagree on how much is popped after a vector
        self.recent = []  # (type, value) made in this block

    def emit(self, text):
        self.count += 1
        self.lines.append(f"  %t{self.count} = {text}")
        return f"%t{self.count}"

    def constant(self, kind):
        if lanes(kind):
            if self.chance.random() < 0.5:
                return splat(kind, self.constant(element(kind)))
            return "<" + ", ".join(f"{element(kind)} {self.constant(element(kind))}" for _ in range(lanes(kind))) + ">"
        if is_float(kind):
            return f"fptrunc (fp128 fpext (double {self.chance.randint(-40, 40) / 4} to fp128) to {kind})"
        power = 1 << self.chance.randrange(width(kind))
        choices = [0, 1, -1, 3, 5, 9, 255, 65535, power, power - 1, -power, self.chance.getrandbits(width(kind))]
        return str(self.chance.choice(choices) % (1 << width(kind)))

    def read(self, index):
        return self.emit(f"load {self.variables[index]}, {self.variables[index]}* %v{index}")

    def write(self, index, value):
        self.lines.append(f"  store {self.variables[index]} {value}, {self.variables[index]}* %v{index}")

    def convert(self, source, value, kind):
        if source == kind:
            return value
        if lanes(source) != lanes(kind) and lanes(source):
            lane = self.emit(f"extractelement {source} {value}, i32 {self.chance.randrange(lanes(source))}")
            return self.convert(element(source), lane, kind)
        if lanes(source) != lanes(kind):
            lane = self.convert(source, value, element(kind))
            return self.emit(f"insertelement {kind} {self.operand(kind, False)}, {element(kind)} {lane}, "
                             f"i32 {self.chance.randrange(lanes(kind))}")
        if is_float(source) and not is_float(kind):
            size = self.intrinsic("fabs", source, value)
            limit = self.emit(f"sitofp {shaped(source, 'i32')} {splat(shaped(source, 'i32'), 1 << 30)} to {source}")
            fits = self.emit(f"fcmp olt {source} {size}, {limit}")
            value = self.emit(f"select {shaped(source, 'i1')} {fits}, {source} {value}, {source} zeroinitializer")
            words = shaped(source, "i32")
            return self.convert(words, self.emit(f"fptosi {source} {value} to {words}"), kind)
        if is_float(source):
            opcode = "fpext" if width(source) < width(kind) else "fptrunc"
        elif is_float(kind) and width(source) > 32:
            return self.convert(shaped(source, "i32"), self.convert(source, value, shaped(source, "i32")), kind)
        elif is_float(kind):
            opcode = self.chance.choice(["sitofp", "uitofp"])
        else:
            opcode = self.chance.choice(["zext", "sext"]) if width(source) < width(kind) else "trunc"
        return self.emit(f"{opcode} {source} {value} to {kind}")

    def operand(self, kind, may_convert=True):
        sources = self.recent[-4:] * 2 + [(source, index) for index, source in enumerate(self.variables)]
        if not may_convert or self.chance.random() < 0.7:
            sources = [pair for pair in sources if pair[0] == kind] or (sources if may_convert else [])
        if not sources or self.chance.random() < 0.15:
            return self.constant(kind)
        source, value = self.chance.choice(sources)
        return self.convert(source, self.read(value) if isinstance(value, int) else value, kind)

    def intrinsic(self, name, kind, *values, flag=False):
        suffix = (f"v{lanes(kind)}" if lanes(kind) else "") + ("f" if is_float(kind) else "i") + str(width(kind))
        parameters = ", ".join([kind] * len(values) + ["i1"] * flag)
        self.declarations.add(f"declare {kind} @llvm.{name}.{suffix}({parameters})")
        arguments = [f"{kind} {value}" for value in values] + ["i1 0"] * flag
        return self.emit(f"call {kind} @llvm.{name}.{suffix}({', '.join(arguments)})")

    def condition(self, like="i1"):
        if self.chance.random() < 0.2:
            return self.operand(shaped(like, "i1"))
        kind = shaped(like, element(self.chance.choice(self.variables)))
        if lanes(kind) and width(kind) > 64:
            kind = shaped(like, "i32")
        opcode, predicates = ("fcmp", FLOAT_PREDICATES) if is_float(kind) else ("icmp", INTEGER_PREDICATES)
        return self.emit(f"{opcode} {self.chance.choice(predicates)} {kind} {self.operand(kind)}, {self.operand(kind)}")

    def address(self, kind):
        offset = self.chance.randrange(4) * 4
        if self.chance.random() < 0.5:
            masked = self.emit(f"and i32 {self.operand('i32')}, 7")
            scaled = self.emit(f"mul i32 {masked}, {self.chance.choice([1, 2, 3, 4, 5, 8, 9])}")
            offset = self.emit(f"add i32 {scaled}, {offset}")
        byte = self.emit(f"getelementptr i8, i8* {self.chance.choice(['%local', '%global'])}, i32 {offset}")
        return self.emit(f"bitcast i8* {byte} to {kind}*")

    def integer_expression(self, kind):
        a, b = self.operand(kind), self.operand(kind)
        name = self.chance.choice("add sub mul and or xor".split() * 3 + "shl lshr ashr".split() * 2 +
                                  "udiv sdiv urem srem smax umin sadd.sat usub.sat".split() +
                                  "fshl fshr ctpop ctlz cttz abs".split())
        # llc gets funnel shifts of odd widths wrong.
        is_odd_funnel = name[:3] == "fsh" and width(kind) not in (8, 16, 32, 64, 128)
        if width(kind) == 1 or (name[1:] in ("div", "rem") and width(kind) > 64) or is_odd_funnel:
            name = self.chance.choice(["and", "or", "xor", "add"])
        if name in ("shl", "lshr", "ashr"):
            masked = self.emit(f"and {kind} {b}, {splat(kind, (1 << width(kind).bit_length() - 1) - 1)}")
            b = self.chance.choice([splat(kind, self.chance.randrange(width(kind))), masked])
        elif name[1:] in ("div", "rem"):
            half = self.emit(f"lshr {kind} {b}, {splat(kind, 1)}")
            b = self.emit(f"or {kind} {half}, {splat(kind, 1)}")
        elif name in ("ctlz", "cttz", "abs", "ctpop"):
            return self.intrinsic(name, kind, a, flag=name != "ctpop")
        elif name in ("fshl", "fshr"):
            return self.intrinsic(name, kind, a, b, self.operand(kind))
        elif len(name) > 3:
            return self.intrinsic(name, kind, a, b)
        return self.emit(f"{name} {kind} {a}, {b}")

    def two_operands(self, kind):
        return f"{kind} {self.operand(kind)}, {kind} {self.operand(kind)}"

    def expression(self, kind):
        roll = self.chance.random()
        if roll < 0.2:
            return self.operand(kind)
        if roll < 0.32:
            like = self.chance.choice([kind, "i1"])
            return self.emit(f"select {shaped(like, 'i1')} {self.condition(like)}, {self.two_operands(kind)}")
        if roll < 0.45 and lanes(kind):
            mask = ", ".join(f"i32 {self.chance.randrange(2 * lanes(kind))}" for _ in range(lanes(kind)))
            return self.emit(f"shufflevector {self.two_operands(kind)}, {shaped(kind, 'i32')} <{mask}>")
        if is_float(kind):
            opcode = self.chance.choice(["fadd", "fsub", "fmul", "fdiv"])
            return self.emit(f"{opcode} {kind} {self.operand(kind)}, {self.operand(kind)}")
        if roll < 0.7 and width(kind) == 1:
            return self.condition(kind)
        if roll < 0.55 and width(kind) % 8 == 0:
            return self.memory_access(kind)
        return self.integer_expression(kind)

    def memory_access(self, kind):
        address = self.address(kind)
        old = self.emit(f"load {kind}, {kind}* {address}, align 1")
        if self.chance.random() < 0.5:
            return old
        new = self.emit(f"{self.chance.choice(['add', 'sub', 'xor', 'or'])} {kind} {old}, {self.operand(kind)}")
        self.lines.append(f"  store {kind} {new}, {kind}* {address}, align 1")
        return self.chance.choice([old, new, self.operand(kind)])

    def call_text(self, callee):
        arguments = ", ".join(f"{kind} {self.operand(kind)}" for kind in callee.parameters)
        return f"{callee.convention} {callee.result} @{callee.name}({arguments})"

    def assign(self, kind, value):
        index = self.chance.randrange(len(self.variables))
        self.write(index, self.convert(kind, value, self.variables[index]))

    def statement(self):
        roll, index = self.chance.random(), self.chance.randrange(len(self.variables))
        kind = self.variables[index]
        if roll < 0.08 and self.callees:
            callee = self.chance.choice(self.callees)
            self.assign(callee.result, self.emit("call " + self.call_text(callee)))
        elif roll < 0.16:
            self.observe(kind, self.read(index))
        elif roll < 0.3:  # a rotation, which makes cycles of moves
            ring = [other for other, same in enumerate(self.variables) if same == kind][:self.chance.randint(2, 5)]
            for other, value in zip(ring[1:] + ring[:1], [self.read(other) for other in ring]):
                self.write(other, value)
        else:
            kind = self.chance.choice([kind] * 4 + ["i8", "i16", "i32", "i64"])
            self.recent.append((kind, self.expression(kind)))
            if self.chance.random() < 0.7:
                self.write(index, self.convert(*self.recent[-1], self.variables[index]))

    def observe(self, kind, value):
        for lane in range(lanes(kind)):
            self.observe(element(kind), self.emit(f"extractelement {kind} {value}, i32 {lane}"))
        if lanes(kind):
            return
        if width(kind) == 128:
            self.observe("i64", self.convert(kind, self.emit(f"lshr i128 {value}, 64"), "i64"))
        wide = "double" if is_float(kind) else "i64"
        self.lines.append(f"  call void @mix_{wide}({wide} {self.convert(kind, value, wide)})")

    def terminator(self, number):
        # Only a jump that may go back spends fuel.
        first = number + 1
        if self.chance.random() < 0.5:
            first, fuel = 0, self.emit(f"sub i32 {self.emit('load i32, i32* %fuel')}, 1")
            self.lines.append(f"  store i32 {fuel}, i32* %fuel")
            has_fuel = self.emit(f"icmp sgt i32 {fuel}, 0")
            self.lines += [f"  br i1 {has_fuel}, label %go{number}, label %b{number + 1}", f"go{number}:"]
        targets = [f"%b{self.chance.randint(first, min(number + 4, self.block_count))}" for _ in range(6)]
        roll = self.chance.random()
        if roll < 0.15:
            self.lines.append(f"  br label {targets[0]}")
        elif roll < 0.6:
            self.lines.append(f"  br i1 {self.condition()}, label {targets[0]}, label {targets[1]}")
        elif roll < 0.75:
            kind = self.chance.choice(["i8", "i32", "i64"])
            value = self.emit(f"and {kind} {self.operand(kind)}, 7")
            cases = " ".join(f"{kind} {case}, label {to}" for case, to in zip(self.chance.sample(range(8), 5), targets))
            self.lines.append(f"  switch {kind} {value}, label {targets[5]} [{cases}]")
        elif roll < 0.87 or not self.callees:
            addresses = [f"i8* blockaddress(@{self.name}, {to})" for to in targets[:2]]
            address = self.emit(f"select i1 {self.condition()}, {addresses[0]}, {addresses[1]}")
            self.lines.append(f"  indirectbr i8* {address}, [{', '.join('label ' + to for to in targets[:3])}]")
        else:
            result = self.emit(f"invoke double @may_throw(i32 {self.operand('i32')}) "
                               f"to label %ok{number} unwind label %pad{number}")
            self.lines.append(f"ok{number}:")
            self.assign("double", result)
            self.lines += [f"  br label {targets[0]}", f"pad{number}:"]
            caught = self.emit(f"extractvalue {{i8*, i32}} {self.emit('landingpad {i8*, i32} catch i8* null')}, 0")
            self.lines += [f"  call void @discard(i8* {caught})", f"  br label {targets[1]}"]

    def ballast(self, count):
        self.lines += [f"  %ballast{i} = load volatile i32, i32* @sink" for i in range(count)]
        for i in range(count):
            self.lines += [f"  br label %rung{i}", f"rung{i}:"]
        self.lines += [f"  store volatile i32 %ballast{i}, i32* @sink" for i in range(count)]

    def text(self, ballast):
        self.lines += [f"  %v{index} = alloca {kind}" for index, kind in enumerate(self.variables)]
        self.lines += [f"  %local = alloca i8, i32 {MEMORY_BYTES}", "  %fuel = alloca i32",
                       f"  store i32 {self.block_count * 3}, i32* %fuel",
                       f"  %global = bitcast [{MEMORY_BYTES} x i8]* @memory to i8*",
                       f"  call i8* @memcpy(i8* %local, i8* %global, i32 {MEMORY_BYTES})"]
        self.ballast(ballast)
        for index, kind in enumerate(self.variables):
            self.write(index, self.constant(kind))
        for index, kind in list(enumerate(self.parameters)) * 2:
            self.assign(kind, f"%p{index}")
        self.lines.append("  br label %b0")
        for number in range(self.block_count):
            self.lines.append(f"b{number}:")
            self.recent = []
            for _ in range(self.chance.choice([0, 1, 2, 4, 8])):
                self.statement()
            self.terminator(number)
        self.lines.append(f"b{self.block_count}:")
        self.recent = []
        for index, kind in enumerate(self.variables):
            if self.chance.random() < 0.8:
                self.observe(kind, self.read(index))
        self.lines.append(f"  ret {self.result} {self.operand(self.result)}")
        parameters = ", ".join(f"{kind} %p{index}" for index, kind in enumerate(self.parameters))
        frame = self.chance.choice(["none", "none", "all"])
        return "\n".join([f'define {self.convention} {self.result} @{self.name}({parameters})',
                          f'"frame-pointer"="{frame}" personality i32 (...)* @__gxx_personality_v0 {{',
                          *self.lines, "}"])


def main():
    chance, declarations = random.Random(int(sys.argv[1])), set()
    contents = ", ".join(f"i8 {chance.randrange(256)}" for _ in range(MEMORY_BYTES))
    print(f"@memory = global [{MEMORY_BYTES} x i8] [{contents}]\n@sink = global i32 0")
    leaves = [Function(chance, f"leaf{i}", [], declarations, 1) for i in range(2)]
    tested = [Function(chance, f"f{i}", leaves, declarations, chance.randint(3, 16)) for i in range(3)]
    for function in leaves + tested:
        print(function.text(BALLAST if function in tested else 0))
    driver = Function(chance, "main", [], declarations, 0)
    driver.variables = []
    for function in tested * 4:
        driver.observe(function.result, driver.emit("call " + driver.call_text(function)))
        driver.lines.append("  call void @report()")
    print("define i32 @main() {", *driver.lines, "  ret i32 0\n}", *sorted(declarations), sep="\n")
    print("declare void @mix_i64(i64)\ndeclare void @mix_double(double)\ndeclare void @report()\n"
          "declare double @may_throw(i32)\ndeclare void @discard(i8*)\ndeclare i8* @memcpy(i8*, i8*, i32)\n"
          "declare i32 @__gxx_personality_v0(...)")


main()
