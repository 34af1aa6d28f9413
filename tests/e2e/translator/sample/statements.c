// Inline assembly with each kind of operand, among values that must survive it.
#include <stdio.h>
#define APART __attribute__((noinline)) static

static volatile long seven = 7;
long table[3] = {10, 20, 30};
int twice(int);

#if defined __i386__ || defined __x86_64__
#define ADD "add %[b], %[a]"
#define COPY "mov %[b], %[a]"
#define JUMP_IF_ZERO "test %[a], %[a]; jz %l[zero]"
#define SPOIL "xor %%esi, %%esi; xor %%edi, %%edi; xorps %%xmm1, %%xmm1" : : : "esi", "edi", "xmm1", "cc"
#ifdef __i386__
__asm__(".pushsection .text\n.globl twice\ntwice: movl 4(%esp), %eax; addl %eax, %eax; ret\n.popsection");
#else
__asm__(".pushsection .text\n.globl twice\ntwice: leal (%rdi,%rdi), %eax; ret\n.popsection");
#endif

// More rounds than the x87 has registers, so that one left on its stack shows.
APART void on_the_x87(long n) {
    for (int i = 0; i < 9; i++, n++) {
        long double whole = n / 3.0L, sine, cosine;
        double scaled, rest = n;
        float halved;
        int rounded;
        __asm__("frndint" : "+t"(whole));
        __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"((float)n));
        __asm__("fscale" : "=t"(scaled) : "0"(1.5), "u"((float)i));
        __asm__("fyl2x" : "=t"(halved) : "0"(0.5f), "u"(whole) : "st(1)");
        __asm__("fsub %1, %0; fdiv %2, %0" : "+t"(rest) : "f"(whole), "f"(4.0));
        __asm__("fistpl %0" : "=m"(rounded) : "t"(n * 1.3) : "st");
        printf("%Lg %Lg %Lg %g %g %g %d\n", whole, sine, cosine, scaled, halved, rest, rounded);
    }
}

// The function needs ebx for itself in position-independent code for x86-32.
APART void in_a_reserved_register(long n) {
    long sum;
    __asm__("add %2, %0" : "=b"(sum) : "0"(n), "r"(table[1]) : "cc");
    __asm__ volatile("xor %%ebx, %%ebx" : : : "ebx", "cc");
    __asm__("shld %2, %1, %0" : "+r"(sum) : "r"(-n), "Ic"(5) : "cc");
    // On x86-32 no register is left for an address.
    int pair[2] = {(int)n, 4}, copy;
    __asm__("movl %1, %%eax; addl 4+%1, %%eax; imull %2, %%eax; movl %%eax, %0"
            : "=m"(copy)
            : "m"(pair), "m"(pair[1])
            : "eax", "ecx", "edx", "esi", "edi", "cc");
    printf("%ld %ld %d\n", sum, table[2], copy);
}

APART void particular(long n) {
    typedef int Words __attribute__((vector_size(16)));
    Words words = {1, 2, 3, (int)n};
    double root = n + 9.0;
    unsigned char byte = 200, carries;
    unsigned short half = 0x1234;
    unsigned low = -n, high, bits;
    int cell = 5, either = 1;
    char text[8] = "abcdefg", *to = text;
    long count = 3;
    __asm__("paddd %1, %0; pshufd %2, %0, %0" : "+x"(words) : "xm"(words), "n"(0x1b));
    __asm__("{sqrtsd %0, %0|wrong}" : "+x"(root));
    __asm__("addb %b2, %0" : "+q"(byte), "=@ccc"(carries) : "qi"(n * 10));
    __asm__("xchgb %h0, %b0" : "+Q"(half));
    __asm__("mull %3" : "=a"(low), "=d"(high) : "0"(low), "rm"(3U) : "cc");
    __asm__("addl %2, %0; shll %b3, %1; addl $%c4, %1" : "+m"(cell), "+g"(either) : "r"(low), "cI"((int)n), "i"(-2));
    __asm__("movl %k1, %0; jmp skip%=; ud2; skip%=:" : "=r"(bits) : "r"(1.5f));
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"('x') : "memory");
    printf("%d %d %g %d %d %x %x %x %d %d %x %s %d\n", words[0], words[3], root, byte, carries, half, low, high, cell,
           either, bits, text, (int)(to - text));
    on_the_x87(n);
    in_a_reserved_register(n);
#ifdef __i386__
    unsigned long long product;
    __asm__("mull %2" : "=A"(product) : "a"(0x80000001U), "r"(n));
    printf("%llx\n", product);
#endif
}
#elif defined __aarch64__
#define ADD "add %[a], %[a], %[b]"
#define COPY "mov %[a], %[b]"
#define JUMP_IF_ZERO "cbz %[a], %l[zero]"
#define SPOIL "mov x19, 0; mov x1, 0; mov x16, 0; mov x30, 0; movi d8, 0" : : : "x19", "x1", "x16", "lr", "v8"
__asm__(".pushsection .text\n.globl twice\ntwice: add w0, w0, w0; ret\n.popsection");

APART void particular(long n) {
    typedef int Words __attribute__((vector_size(16)));
    Words words = {1, 2, 3, (int)n};
    double root = n + 9.0;
    int cell = 5, old, is_less;
    register long named __asm__("x8") = n;
    __asm__("add x8, x8, %1" : "+r"(named) : "I"(9));
    long sum = named;
    __asm__("add %0.4s, %0.4s, %1.4s" : "+w"(words) : "x"(words));
    __asm__("fsqrt %d0, %d0" : "+w"(root));
    __asm__("ldr %w0, %1; str %w2, %1" : "=&r"(old), "+Q"(cell) : "rZ"(0));
    __asm__("cmp %1, 9" : "=@cclt"(is_less) : "r"(n));
    printf("%d %g %d %d %ld %d\n", words[3], root, old, cell, sum, is_less);
}
#else
#define ADD "add %[a], %[a], %[b]"
#define COPY "mov %[a], %[b]"
#define JUMP_IF_ZERO "cmp %[a], #0; beq %l[zero]"
#define SPOIL "mov r4, #0; mov r1, #0; mov ip, #0; mov lr, #0; vmov d8, r4, r4" : : : "r4", "r1", "ip", "lr", "d8"
__asm__(".pushsection .text\n.globl twice\n.type twice, %function\ntwice: add r0, r0, r0; bx lr\n.popsection");

APART void particular(long n) {
    double root = n + 9.0;
    float single = n;
    int cell = 5, old;
    register long named __asm__("r7") = n;
    __asm__("add r7, r7, %1" : "+r"(named) : "I"(9));
    long sum = named;
    __asm__("vsqrt.f64 %P0, %P0; vneg.f32 %1, %1" : "+w"(root), "+t"(single));
    __asm__("ldr %0, %1; str %2, %1" : "=&r"(old), "+m"(cell) : "r"(0));
    _Alignas(8) long long pair = 0x1ffffffffLL * n, loaded;
    __asm__("ldrd %0, %H0, [%1]" : "=&r"(loaded) : "r"(&pair), "m"(pair));
    __asm__("adds %Q0, %Q0, %Q1; adc %R0, %R0, %R1" : "+&r"(loaded) : "r"(pair + n) : "cc");
    printf("%g %g %d %d %ld %llx\n", root, single, old, cell, sum, loaded);
}
#endif

APART long survivors(long a, long b, double x) {
    long total = 0, early;
    for (int i = 0; i < 3; i++) {
        __asm__ volatile(SPOIL);
        __asm__(ADD : [a] "+r"(total) : [b] "r"(table[i]) : "cc");
        __asm__(ADD : [a] "+r"(total) : [b] "i"(100) : "cc");
    }
    __asm__(COPY : [a] "=&r"(early) : [b] "r"(a));
    return total + early * a + b + (long)(x * 2);
}

APART long choose(long n) {
    long result = n + 5;
    __asm__ goto(JUMP_IF_ZERO : : [a] "r"(n) : "cc" : other, zero);
    __asm__ goto(JUMP_IF_ZERO : [a] "+r"(result) : : "cc" : zero);
    return result;
zero:
    return 100 + n;
other:
    return -1;
}

int main(void) {
    printf("%ld %d\n", survivors(seven, seven * 3, seven / 2.0), twice((int)seven));
    printf("%ld %ld %ld\n", choose(seven), choose(seven - 7), choose(seven - 12));
    particular(seven);
}
