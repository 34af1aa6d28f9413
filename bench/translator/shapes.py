"""Modules that grow in one direction, as LLVM assembly."""
from typing import Callable, Iterator

Lines = Iterator[str]
START = 'declare i32 @g(i32)\ndefine i32 @f(i32 %x, i32* %p) {\nentry:'


def load(name: str, index: int) -> str:
    return f'%{name}.p = getelementptr i32, i32* %p, i32 {index}\n%{name} = load volatile i32, i32* %{name}.p'


def finish(values: list[str]) -> Lines:
    total = '%x'
    for i, value in enumerate(values):
        yield f'%sum{i} = xor i32 {total}, {value}'
        total = f'%sum{i}'
    yield f'ret i32 {total}\n}}'


def diamond(i: int, value: str) -> str:
    """Ends in the block join{i}, which defines %v{i}."""
    return (f'%c{i} = icmp slt i32 {value}, {i}\nbr i1 %c{i}, label %then{i}, label %else{i}\n'
            f'then{i}:\n%t{i} = call i32 @g(i32 {value})\nbr label %join{i}\n'
            f'else{i}:\n%e{i} = mul i32 {value}, %x\nstore i32 %e{i}, i32* %p\nbr label %join{i}\n'
            f'join{i}:\n%v{i} = phi i32 [%t{i}, %then{i}], [%e{i}, %else{i}]')


def block(size: int) -> Lines:
    """One block, in which all the values are live at once."""
    yield START
    yield from (load(f'v{i}', i) for i in range(size))
    yield from finish([f'%v{i}' for i in range(size)])


def branches(size: int) -> Lines:
    yield START
    yield from (diamond(i, f'%v{i - 1}' if i else '%x') for i in range(size))
    yield from finish([f'%v{size - 1}'])


def live(size: int) -> Lines:
    """As many values as there are branches, each live across all of them."""
    yield START
    yield from (load(f'a{i}', i) for i in range(size))
    yield from (diamond(i, f'%v{i - 1}' if i else '%x') for i in range(size))
    yield from finish([f'%v{size - 1}'] + [f'%a{i}' for i in range(size)])


def switch(size: int) -> Lines:
    """Dense runs and gaps; every case gives an input to one phi."""
    yield START + '\nswitch i32 %x, label %end ['
    yield from (f'i32 {i + i // 16 * 1000}, label %case{i}' for i in range(size))
    yield ']'
    yield from (f'case{i}:\n%v{i} = call i32 @g(i32 {i})\nbr label %end' for i in range(size))
    yield 'end:\n%r = phi i32 [0, %entry]' + ''.join(f', [%v{i}, %case{i}]' for i in range(size))
    yield from finish(['%r'])


def nest(size: int) -> Lines:
    """Each loop has a counter, which is live throughout those inside it."""
    yield START + '\nbr label %head0'
    for i in range(size):
        yield (f"head{i}:\n%i{i} = phi i32 [0, %{f'head{i - 1}' if i else 'entry'}], [%n{i}, %latch{i}]\n"
               f'store volatile i32 %i{i}, i32* %p\nbr label %head{i + 1}')
    yield f'head{size}:\nbr label %latch{size - 1}'
    for i in reversed(range(size)):
        yield (f'latch{i}:\n%n{i} = add i32 %i{i}, 1\n%c{i} = icmp slt i32 %n{i}, %x\n'
               f"br i1 %c{i}, label %head{i}, label %{f'latch{i - 1}' if i else 'end'}")
    yield 'end:'
    yield from finish([])


def loops(size: int) -> Lines:
    """One after another."""
    yield START + '\nbr label %loop0'
    for i in range(size):
        yield (f"loop{i}:\n%i{i} = phi i32 [0, %{f'loop{i - 1}' if i else 'entry'}], [%n{i}, %loop{i}]\n"
               f'%k{i} = mul i32 %x, {i + 3}\n%s{i} = xor i32 %k{i}, %i{i}\nstore volatile i32 %s{i}, i32* %p\n'
               f'%n{i} = add i32 %i{i}, 1\n%c{i} = icmp slt i32 %n{i}, %x\n'
               f'br i1 %c{i}, label %loop{i}, label %loop{i + 1}')
    yield f'loop{size}:'
    yield from finish([])


def phis(size: int) -> Lines:
    """One loop that rotates all its values."""
    yield START + '\nbr label %loop\nloop:'
    yield from (f'%v{i} = phi i32 [{i}, %entry], [%v{(i + 1) % size}, %loop]' for i in range(size))
    yield '%r = call i32 @g(i32 %v0)\n%c = icmp slt i32 %r, %x\nbr i1 %c, label %loop, label %end\nend:'
    yield from finish([f'%v{i}' for i in range(size)])


def variables(size: int) -> Lines:
    """Local variables whose addresses escape."""
    yield 'declare void @use(i32*)\n' + START
    yield from (f'%a{i} = alloca i32' for i in range(size))
    yield from (f'call void @use(i32* %a{i})' for i in range(size))
    yield from finish([])


def functions(size: int) -> Lines:
    """Each in a group of its own, as C++ has them."""
    for i in range(size):
        yield (f'$f{i} = comdat any\ndefine linkonce_odr i32 @f{i}(i32 %x) comdat {{\n'
               f'%r = call i32 @f{(i + 1) % size}(i32 %x)\nret i32 %r\n}}')


def initializer(size: int) -> Lines:
    """An array of structures, each with a relocation."""
    yield f'@target = external global [{size} x i32]\n@table = global [{size} x {{i32, i32*}}] ['
    yield ',\n'.join(f'{{i32, i32*}} {{i32 {i}, i32* getelementptr ([{size} x i32], [{size} x i32]* @target, '
                     f'i32 0, i32 {i})}}' for i in range(size))
    yield ']'


# With the smaller of the two sizes that the benchmark compares.
SHAPES: dict[str, tuple[Callable[[int], Lines], int]] = {shape.__name__: (shape, size) for shape, size in [
    (block, 5000), (branches, 2000), (live, 2000), (switch, 3000), (nest, 1000), (loops, 2000), (phis, 5000),
    (variables, 5000), (functions, 2000), (initializer, 10000)]}
LAYOUTS = {'x86-32': ('i686-linux-gnu', 'e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128'),
           'x86-64': ('x86_64-linux-gnu', 'e-m:e-i64:64-f80:128-n8:16:32:64-S128'),
           'arm': ('armv7-linux-gnueabihf', 'e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64'),
           'arm64': ('aarch64-linux-gnu', 'e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128')}


def module_text(shape: str, size: int, arch: str) -> str:
    triple, layout = LAYOUTS[arch]
    return '\n'.join([f'target datalayout = "{layout}"', f'target triple = "{triple}"', *SHAPES[shape][0](size), ''])
