// The rarer intrinsics of ARM, as inline assembly. The first row that matches counts.
#include "translator/arm32/target.h"

#define NEON "arm.neon."
// ? is then s or u.
#define EITHER_SIGN(name, constraints, text) \
    { NEON name, "s u", constraints, text, 0 }
// A table must lie in a row of registers.
#define TABLE_CLOBBERS ",~{d0},~{d1},~{d2},~{d3}"

// clang-format off
const IntrinsicStatement arm_intrinsic_statements[] = {
    {"", "debugtrap", "", "bkpt #0", 0},
    {"", "thread.pointer", "=r", "mrc p15, 0, $0, c13, c0, 3", 0},
    {"arm.", "hint", "n", ".inst 0xe320f000 + ${0:c}", 0},
    {"arm.", "dmb dsb isb", "n", "? $0", 0},
    {"arm.", "clrex", "", "?", 0},

    // Those on integers are known without an assembler.
    {NEON, "vmaxs", "=w,w,w", "vmax.f${0:T} $0, $1, $2", 0},
    {NEON, "vmins", "=w,w,w", "vmin.f${0:T} $0, $1, $2", 0},
    {NEON, "vpmaxs", "=w,w,w", "vpmax.f${0:T} $0, $1, $2", 0},
    {NEON, "vpmins", "=w,w,w", "vpmin.f${0:T} $0, $1, $2", 0},
    {NEON, "vabds", "=w,w,w", "vabd.f${0:T} $0, $1, $2", 0},
    {NEON, "vpadd vrecps vrsqrts vacge vacgt", "=w,w,w", "?.f${0:T} $0, $1, $2", 0},
    {NEON, "vrecpe.v2i32 vrecpe.v4i32 vrsqrte.v2i32 vrsqrte.v4i32", "=w,w", "?.u32 $0, $1", 0},
    {NEON, "vrecpe vrsqrte", "=w,w", "?.f${0:T} $0, $1", 0},
    {NEON, "vqabs vqneg vcls", "=w,w", "?.s${0:T} $0, $1", 0},
    {NEON, "vqdmull", "=w,w,w", "?.s${1:T} $0, $1, $2", 0},
    {NEON, "vraddhn vrsubhn", "=w,w,w", "?.i${1:T} $0, $1, $2", 0},
    {NEON, "vmulp", "=w,w,w", "vmul.p${1:T} $0, $1, $2", 0},
    {NEON, "vmullp", "=w,w,w", "vmull.p${1:T} $0, $1, $2", 0},
    EITHER_SIGN("vpadal", "=w,0,w", "vpadal.?${2:T} $0, $2"),
    EITHER_SIGN("vqshift", "=w,w,w", "vqshl.?${0:T} $0, $1, $2"),
    EITHER_SIGN("vqrshift", "=w,w,w", "vqrshl.?${0:T} $0, $1, $2"),
    // An amount to the right is negative.
    EITHER_SIGN("vqshiftn", "=w,w,n", "vqshrn.?${1:T} $0, $1, #${2:n}"),
    EITHER_SIGN("vqrshiftn", "=w,w,n", "vqrshrn.?${1:T} $0, $1, #${2:n}"),
    {NEON, "vqshiftnsu", "=w,w,n", "vqshrun.s${1:T} $0, $1, #${2:n}", 0},
    {NEON, "vqrshiftnsu", "=w,w,n", "vqrshrun.s${1:T} $0, $1, #${2:n}", 0},
    {NEON, "vrshiftn", "=w,w,n", "vrshrn.i${1:T} $0, $1, #${2:n}", 0},
    {NEON, "vqshiftsu", "=w,w,n", "vqshlu.s${1:T} $0, $1, $2", 0},
    {NEON, "vshiftins", "=w,0,w,n",
     ".if ${3:c} < 0; vsri.${0:T} $0, $2, #${3:n}; .else; vsli.${0:T} $0, $2, $3; .endif", 0},
    EITHER_SIGN("vcvtfp2fx", "=w,w,n", "vcvt.?${0:T}.f${1:T} $0, $1, $2"),
    {NEON "vcvtfx", "s2fp", "=w,w,n", "vcvt.f${0:T}.s${1:T} $0, $1, $2", 0},
    {NEON "vcvtfx", "u2fp", "=w,w,n", "vcvt.f${0:T}.u${1:T} $0, $1, $2", 0},
    {NEON, "vbsl", "=w,0,w,w", "? $0, $2, $3", 0},
    {NEON, "vtbl1", "=w,w,w", "vtbl.8 $0, {$1}, $2", 0},
    {NEON, "vtbl2", "=w,w,w,w" TABLE_CLOBBERS, "vmov d0, $1; vmov d1, $2; vtbl.8 $0, {d0-d1}, $3", 0},
    {NEON, "vtbl3", "=w,w,w,w,w" TABLE_CLOBBERS, "vmov d0, $1; vmov d1, $2; vmov d2, $3; vtbl.8 $0, {d0-d2}, $4", 0},
    {NEON, "vtbl4", "=w,w,w,w,w,w" TABLE_CLOBBERS,
     "vmov d0, $1; vmov d1, $2; vmov d2, $3; vmov d3, $4; vtbl.8 $0, {d0-d3}, $5", 0},
    {NEON, "vtbx1", "=w,0,w,w", "vtbx.8 $0, {$2}, $3", 0},
    {NEON, "vtbx2", "=w,0,w,w,w" TABLE_CLOBBERS, "vmov d0, $2; vmov d1, $3; vtbx.8 $0, {d0-d1}, $4", 0},
    {NEON, "vtbx3", "=w,0,w,w,w,w" TABLE_CLOBBERS, "vmov d0, $2; vmov d1, $3; vmov d2, $4; vtbx.8 $0, {d0-d2}, $5", 0},
    {NEON, "vtbx4", "=w,0,w,w,w,w,w" TABLE_CLOBBERS,
     "vmov d0, $2; vmov d1, $3; vmov d2, $4; vmov d3, $5; vtbx.8 $0, {d0-d3}, $6", 0},
    {0},
};
// clang-format on
