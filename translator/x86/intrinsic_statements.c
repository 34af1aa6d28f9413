// The rarer intrinsics of x86, as inline assembly. The first row that matches counts.
#include "translator/x86/target.h"

#define JOIN_HALVES "; shl $$32, %rdx; or %rdx, %rax"
// The instruction clears its mask, so it gets a copy.
#define GATHER(names, instruction, mask) \
    { \
        "x86.avx2.gather.", names, "=&x,0,r,x,x,n,~{xmm7}", \
            "vmovaps $4, " mask "; " instruction " " mask ", ($2,$3,${5:c}), $0", 0 \
    }
#define UNARY(prefix, names, instruction) \
    { prefix, names, "=x,x", instruction " $1, $0", 0 }
#define BINARY(prefix, names, instruction) \
    { prefix, names, "=x,x,x", instruction " $2, $1, $0", 0 }
#define PERMUTE(prefix, names, instruction) \
    { prefix, names, "=x,x,x", instruction " $1, $2, $0", 0 }
#define TWO_TABLES(names, instruction) \
    { "x86.avx512.vpermi2var.", names, "=x,x,0,x", instruction " $3, $1, $0", 0 }

// clang-format off
const IntrinsicStatement x86_intrinsic_statements[] = {
    {"", "debugtrap", "", "int3", 0},
    {"", "thread.pointer", "=r", "mov %gs:0, $0", 32},
    {"", "thread.pointer", "=r", "mov %fs:0, $0", 64},
    {"", "readcyclecounter x86.rdtsc", "=A", "rdtsc", 32},
    {"", "readcyclecounter x86.rdtsc", "={ax},~{dx}", "rdtsc" JOIN_HALVES, 64},
    {"x86.", "rdtscp", "=A,={cx}", "?", 32},
    {"x86.", "rdtscp", "={ax},={cx},~{dx}", "?" JOIN_HALVES, 64},
    {"x86.", "xgetbv", "=A,{cx}", "?", 32},
    {"x86.", "xgetbv", "={ax},{cx},~{dx}", "?" JOIN_HALVES, 64},
    {"x86.", "rdrand rdseed", "=r,=r", "? $0; movl $$0, $1; adc $1, $1", 0},
    {"x86.", "addcarry", "=q,=r,0,1,r", "addb $$-1, $0; adc $4, $1; setc $0", 0},
    {"x86.", "subborrow", "=q,=r,0,1,r", "addb $$-1, $0; sbb $4, $1; setc $0", 0},
    {"x86.bmi.", "pdep pext bzhi bextr", "=r,r,r", "? $2, $1, $0", 0},
    {"x86.", "clflushopt clwb", "r", "? ($0)", 0},
    {"x86.mmx.", "emms", "", "?", 0},
    {"x86.sse2.", "maskmov.dqu", "x,x,{di}", "maskmovdqu $1, $0", 0},

    {"x86.", "sha1msg1 sha1msg2 sha1nexte sha256msg1 sha256msg2", "=x,0,x", "? $2, $0", 0},
    {"x86.", "sha1rnds4", "=x,0,x,n", "? $3, $2, $0", 0},
    {"x86.", "sha256rnds2", "=x,0,x,{xmm0}", "? $3, $2, $0", 0},
    {"x86.", "vcvtps2ph", "=x,x,n", "? $2, $1, $0", 0},

    {"x86.avx.", "vzeroupper", "", "?", 0},
    {"x86.avx.", "vzeroall", "~{xmm0},~{xmm1},~{xmm2},~{xmm3},~{xmm4},~{xmm5},~{xmm6},~{xmm7},~{xmm8},~{xmm9},"
     "~{xmm10},~{xmm11},~{xmm12},~{xmm13},~{xmm14},~{xmm15}", "?", 0},
    {"x86.avx.", "ptestz.256", "={@cce},x,x", "vptest $2, $1", 0},
    {"x86.avx.", "ptestc.256", "={@ccb},x,x", "vptest $2, $1", 0},
    {"x86.avx.", "ptestnzc.256", "={@cca},x,x", "vptest $2, $1", 0},
    {"x86.avx.vtestz.", "ps pd", "={@cce},x,x", "vtest? $2, $1", 0},
    {"x86.avx.vtestc.", "ps pd", "={@ccb},x,x", "vtest? $2, $1", 0},
    {"x86.avx.vtestnzc.", "ps pd", "={@cca},x,x", "vtest? $2, $1", 0},
    {"x86.avx.maskload.", "ps pd", "=x,r,x", "vmaskmov? ($1), $2, $0", 0},
    {"x86.avx.maskstore.", "ps pd", "r,x,x", "vmaskmov? $2, $1, ($0)", 0},
    BINARY("x86.avx.vpermilvar.", "ps pd", "vpermil?"),
    UNARY("x86.avx.cvt.", "pd2.ps.256", "vcvtpd2ps"),
    UNARY("x86.avx.cvt.", "pd2dq.256", "vcvt?"),
    UNARY("x86.avx.cvtt.", "pd2dq.256", "vcvtt?"),
    {"x86.fma.vfmaddsub.", "ps pd", "=x,0,x,x", "vfmaddsub213? $3, $2, $0", 0},

    {"x86.avx2.maskload.", "d q", "=x,r,x", "vpmaskmov? ($1), $2, $0", 0},
    {"x86.avx2.maskstore.", "d q", "r,x,x", "vpmaskmov? $2, $1, ($0)", 0},
    {"x86.avx2.", "mpsadbw", "=x,x,x,n", "v? $3, $2, $1, $0", 0},
    PERMUTE("x86.avx2.", "permd permps", "v?"),
    GATHER("d.d.256 d.ps.256", "vpgatherdd", "%ymm7"),
    GATHER("d.q.256 d.pd.256", "vpgatherdq", "%ymm7"),
    GATHER("q.q.256 q.pd.256", "vpgatherqq", "%ymm7"),
    GATHER("d.d d.ps", "vpgatherdd", "%xmm7"),
    GATHER("d.q d.pd", "vpgatherdq", "%xmm7"),
    GATHER("q.d q.ps", "vpgatherqd", "%xmm7"),
    GATHER("q.q q.pd", "vpgatherqq", "%xmm7"),

    PERMUTE("x86.avx512.permvar.", "qi", "vpermb"),
    PERMUTE("x86.avx512.permvar.", "hi", "vpermw"),
    PERMUTE("x86.avx512.permvar.", "si sf", "vpermd"),
    PERMUTE("x86.avx512.permvar.", "di df", "vpermq"),
    TWO_TABLES("qi", "vpermi2b"),
    TWO_TABLES("hi", "vpermi2w"),
    TWO_TABLES("d ps", "vpermi2d"),
    TWO_TABLES("q pd", "vpermi2q"),
    BINARY("x86.avx512.pmultishift.", "qb", "vpmultishift?"),
    {0},
};
// clang-format on
